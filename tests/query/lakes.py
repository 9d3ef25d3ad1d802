"""Small lakes whose every row is known, published without a model. The companies are fictional."""

import hashlib
import re
from collections import defaultdict
from datetime import date

import pyarrow as pa

from ingaflow.japanese.normalize import fold
from ingaflow.lake import partitions
from ingaflow.lake.raw import raw_file
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import TABLES
from ingaflow.sample.pdf import Filing, render

_PARTS = {"c": "cause", "k": "clue", "e": "effect", "s": "subject"}
_LABELS = {"+": "positive", "-": "negative"}
HOSTILE = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


def said(marked, sign="", **columns):
    """A sentence with its pair marked: 〔c猛暑〕〔kにより〕〔e伸びた〕。 With a sign, it is a factor span too."""
    return {"marked": marked, "sign": sign, **columns}


def document(document_id, day, code, name, *sentences, **columns):
    news = code is None and name is None
    return {
        "document_id": document_id,
        "published_on": day and date.fromisoformat(day),
        "company_code": code,
        "company_name": name,
        "kind": "news" if news else "tanshin",
        "format": "record" if news else "pdf",
        "source": "local",
        "status": "ok",
        "sentences": sentences,
        **columns,
    }


def publish(path, documents, companies=(), product_terms=()):
    lake = Lake(path).create()
    rows = defaultdict(list)
    for each in documents:
        original = each.get("original") or each["document_id"].encode()
        each = {**each, "sha256": hashlib.sha256(original).hexdigest()}
        lake.write_bytes(raw_file(each["sha256"]), original)
        for table, row in _rows(each):
            rows[table, partitions.quarter_of(each["published_on"])].append(row)
    rows["companies", None] = list(companies)
    rows["product_terms", "undated"] = [{"position": place, **term} for place, term in enumerate(product_terms)]
    for quarter in {quarter for table, quarter in rows if table == "documents"}:
        for table in ("sentences", "causal_pairs", "factor_spans"):
            rows.setdefault((table, quarter), [])
    for (table, quarter), found in rows.items():
        partitions.publish(lake, TABLES[table], quarter, pa.Table.from_pylist(found, TABLES[table].schema), "test")
    return path


def _rows(document):
    yield "documents", document
    for position, sentence in enumerate(document["sentences"]):
        sentence_id, text, pair = f"{document['document_id']}-{position}", "", {}
        for part, inside, outside in re.findall("〔(.)(.*?)〕|([^〔]+)", sentence["marked"]):
            if name := _PARTS.get(part):
                pair |= {name: inside, f"{name}_sentence_id": sentence_id}
                pair |= {f"{name}_start": len(text), f"{name}_end": len(text) + len(inside)}
            text += inside or outside
        row = {**document, "sentence_id": sentence_id, "position": position, "text": text}
        row |= {"is_repeat": False, "method": "tagger", "model_version": "test", "modality": "actual", "pattern": "A"}
        row |= {} if document["kind"] == "news" else {"section": "results", "page": 2}
        row |= sentence
        yield "sentences", row
        if pair:
            keys = {"cause_key": fold(pair["cause"]), "effect_key": fold(pair.get("subject", "") + pair["effect"])}
            yield "causal_pairs", {**row, **pair, **keys, "pair_id": f"{sentence_id}-0"}
        if row["sign"]:
            span = {"start_char": 0, "end_char": len(text), "text": text}
            span |= {"label": _LABELS[row["sign"]], "polarity": float(f"{row['sign']}0.95")}
            yield "factor_spans", {**row, **span, "text_key": fold(span["text"])}


def period(year_end, quarter):
    return {"fiscal_year_end": date(year_end, 3, 31), "fiscal_quarter": quarter}


HEAT = "〔c猛暑〕〔kにより〕、〔e麦茶の販売が伸びました〕。"
DOCUMENTS = (
    document(
        "tea1", "2014-08-05", "9901", "株式会社青葉茶園",
        said(HEAT, "+", segment="飲料事業"),
        said("〔s営業利益は〕、〔c円安〕〔kにより〕〔e減少しました〕。", "-"),
        original=render(Filing(code="9901", name="株式会社青葉茶園", results="猛暑により、麦茶の販売が伸びました。")),
        url="https://aoba.example/ir/1.pdf", **period(2015, 1),
    ),
    document(
        "tea2", "2014-11-05", "9901", "アオバ飲料株式会社",
        said(HEAT, "+", segment="飲料事業", is_repeat=True),
        said("〔c長雨〕〔kにより〕、〔e茶葉の収穫が減りました〕。", "-", segment="農園事業"),
        said("〔c暖冬〕〔kにより〕、〔e減収を見込みます〕。", "-", section="outlook", modality="outlook"),
        **period(2015, 2),
    ),
    document(
        "gas1", "2014-08-07", "990A", "北斗株式会社",
        said("〔c記録的な猛暑〕〔kにより〕、〔eガスの販売量が減少しました〕。", "-"),
        said("〔cData Center向けの100%子会社A_1の'特需'〕〔kにより〕、〔e増収となりました〕。", "+"),
        **period(2015, 1),
    ),
    document("motor1", "2015-05-11", "9903", "北斗発動機株式会社",
             said("〔c円安〕〔kにより〕、〔e輸出の採算が改善しました〕。", "+"), **period(2015, 4)),
    document("nodate", None, None, "白樺製氷株式会社", said("〔c猛暑〕〔kにより〕、〔e氷の出荷が増えました〕。", "+")),
    document("news1", "2014-02-10", None, None, said("〔c円安〕〔kにより〕、〔e小麦の価格が上昇した〕。")),
    document("news2", "2014-04-10", None, None, said("〔c小麦の価格の上昇〕〔kにより〕、〔eパンの価格が上昇した〕。")),
    document("news3", "2014-06-10", None, None, said("〔cパンの価格の上昇〕〔kにより〕、〔e米の需要が増加した〕。")),
    document("news4", "2014-09-10", None, None, said("〔c米の需要の増加〕〔kにより〕、〔e炊飯器の販売が増加した〕。")),
    document(
        "hostile", "2013-05-10", "9909", HOSTILE,
        said(f"〔c={HOSTILE}罠〕〔kにより〕、〔e{HOSTILE}の販売が増えました〕。", "+", segment=HOSTILE),
        title=HOSTILE, url="javascript:document.title=1", format="html", file_name="ir/罠\r\n.html",
        original=f"<html>{HOSTILE}".encode(), **period(2013, 4),
    ),
    document("locked", None, None, None, kind="other", status="locked", reason="it needs a password",
             file_name="a.pdf"),
    document("page1", None, "9911", "若葉損保", kind="product_page", format="html"),
    document("page2", None, "9912", "港海上", kind="product_page", format="html"),
)  # fmt: skip
COMPANIES = (
    {
        "company_code": "9901",
        "company_name": "アオバ飲料株式会社",
        "former_names": ["株式会社青葉茶園"],
        "listed": False,
    },
    {"company_code": "990A", "company_name": "北斗株式会社", "sector": "電気・ガス業", "listed": True},
    {"company_code": "9903", "company_name": "北斗発動機株式会社", "sector": "輸送用機器", "listed": True},
    {"company_code": "9909", "company_name": HOSTILE, "url": "javascript:1", "sector": HOSTILE, "listed": True},
)
PRODUCT_TERMS = (
    {"document_id": "page1", "product": "旅の保険", "attribute": "保険料", "condition": "3日まで", "value": "800円"},
    {"document_id": "page1", "product": "旅の保険", "attribute": "保険料", "condition": "7日まで", "value": "1,500円"},
    {"document_id": "page1", "product": "旅の保険", "attribute": "保険期間", "value": "最長31日"},
    {"document_id": "page2", "product": "ドライブ保険", "attribute": "保険料", "value": "月額2,000円"},
    {"document_id": "page2", "product": None, "attribute": HOSTILE, "condition": HOSTILE, "value": HOSTILE},
)


def publish_story(path):
    return publish(path, DOCUMENTS, COMPANIES, PRODUCT_TERMS)
