"""Small lakes of stated pairs and factors, so that these tests do not depend on an extractor."""

from collections import defaultdict
from datetime import date

import pyarrow as pa

from ingaflow.lake import partitions
from ingaflow.lake.fingerprints import fingerprint
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, DOCUMENTS, FACTOR_SPANS, SENTENCES


def pair(name, day, cause, effect, company=None, **columns):
    """A document of one sentence. Its pair's id is its name."""
    text = f"{columns.get('subject', '')}{cause}により、{effect}。"
    row = _context(name, day, company) | {
        "pair_id": name,
        "cause": cause,
        "clue": "により",
        "effect": effect,
        "pattern": "A",
        "modality": "actual",
        "cause_key": cause,
        "effect_key": effect,
    }
    for part, words in (("cause", cause), ("effect", effect)):
        start = text.index(words)
        row |= {f"{part}_sentence_id": row["sentence_id"], f"{part}_start": start, f"{part}_end": start + len(words)}
    return text, CAUSAL_PAIRS, [row | columns]


def factors(name, day, company, *spans, **columns):
    """A document of one factor sentence. A span starts with + or -, or with = when it is a result."""
    rows, start = [], 0
    for span in spans:
        mark, text = span[0], span[1:]
        label = {"+": "positive", "-": "negative", "=": "result"}[mark]
        place = {"start_char": start, "end_char": (start := start + len(text)), "text": text, "text_key": text}
        said = {"label": label, "sign": mark.strip("="), "polarity": 0.0}
        rows.append(_context(name, day, company) | place | said | columns)
    return "".join(span[1:] for span in spans), FACTOR_SPANS, rows


def _context(name, day, company):
    return {
        "document_id": name,
        "sentence_id": f"{name}-0",
        "kind": "tanshin" if company else "news",
        "company_code": company,
        "company_name": company and f"架空{company}株式会社",
        "published_on": day and date.fromisoformat(day),
        "sign": "",
        "is_repeat": False,
        "method": "tagger",
        "model_version": "test",
    }


def publish(folder, *documents):
    """Publish the quarters of these documents, each with just these rows."""
    lake = Lake(folder).create()
    tables = defaultdict(lambda: defaultdict(list))
    for text, table, rows in documents:
        quarter = tables[partitions.quarter_of(rows[0]["published_on"])]
        quarter[table.name] += rows
        quarter[SENTENCES.name].append(rows[0] | {"position": 0, "text": text})
        quarter[DOCUMENTS.name].append(rows[0] | {"sha256": "0", "source": "test", "status": "ok"})
    for quarter, rows in tables.items():
        for table in (DOCUMENTS, SENTENCES, CAUSAL_PAIRS, FACTOR_SPANS):
            found = pa.Table.from_pylist(rows[table.name], table.schema)
            partitions.publish(lake, table, quarter, found, fingerprint(rows[table.name]))
    return lake


STORY = (
    pair("yen", "2015-01-10", "円安の進行", "原材料価格が上昇した"),
    pair("prices", "2015-04-10", "原料の値上がりや人手不足", "食品の値上げが相次いだ"),
    pair("thrift", "2015-05-10", "食料品の価格上昇", "節約志向が強まった"),
    pair("late", "2016-09-01", "買い控え", "衣料品の販売が落ち込みました", "1001"),
)
