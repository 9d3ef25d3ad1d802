"""A document's sentences with what was found in each, for a stored document and a dropped one alike."""

from collections import defaultdict
from collections.abc import Mapping

import pyarrow as pa

from ingaflow.query.evidence import Row
from ingaflow.web.highlight import pieces

FINDINGS = ("causal_pairs", "factor_spans")


def passages(tables: Mapping[str, pa.Table]) -> list[Row]:
    """Each sentence in reading order, with its `pairs`, its `factors` and its text in `pieces` by factor."""
    pairs, factors = (_by_sentence(tables[name]) for name in FINDINGS)
    found = []
    for sentence in tables["sentences"].to_pylist():
        own = factors[sentence["sentence_id"]]
        cut = pieces(sentence["text"], [(span["start_char"], span["end_char"], span["label"]) for span in own])
        found.append({**sentence, "pairs": pairs[sentence["sentence_id"]], "factors": own, "pieces": cut})
    return found


def _by_sentence(rows: pa.Table) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows.to_pylist():
        grouped[row["sentence_id"]].append(row)
    return grouped
