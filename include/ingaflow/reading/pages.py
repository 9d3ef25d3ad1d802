"""HTML pages: a tanshin's attachment (qualitative.htm), a news article, or any other."""

import re
from dataclasses import replace
from itertools import islice

from ingaflow.japanese.normalize import normalize, tight
from ingaflow.reading.articles import is_article, read_article
from ingaflow.reading.covers import read_cover, read_running_header, with_period
from ingaflow.reading.markup import blocks_of, parse
from ingaflow.reading.narrative import narrative, prose
from ingaflow.records import Document, Kind

_ATTACHMENT = re.compile(
    "添付資料の?目次|定性的情報|経営成績等の概況|経営成績に関する(?:説明|分析)|財務諸表及び主な注記"
    "|上場会社名.{0,100}コード番号"  # a whole tanshin, as company sites once showed it
)
_OWN_PERIOD = re.compile(r"当(第.四半期|中間)?(?:連結)?(?:累計期間|会計年度|事業年度|会計期間)(\(自?[^()]{16,40}\))")


def read_page(document: Document, text: str, kind: Kind | None) -> Document:
    """`document` with what a page says, read as `kind` or else as what it looks like."""
    if kind in (None, "tanshin", "correction") and (kind or _is_attachment(text)):
        return replace(read_attachment(document, text), kind=kind or "tanshin")
    if kind == "news" or (not kind and is_article(text)):
        return read_article(document, text)
    tree = parse(text)
    title = tree.css_first("title") or tree.css_first("h1")
    document = replace(document, kind=kind or "other", title=normalize(title.text()[:300]) or None if title else None)
    if kind == "product_page":
        return document
    blocks = blocks_of(tree.body)
    if kind in (None, "other"):
        return replace(document, sentences=tuple(prose(blocks)))
    return replace(
        document, sentences=tuple(narrative(blocks, "outlook" if kind == "forecast_revision" else "results"))
    )


def read_attachment(document: Document, text: str) -> Document:
    """`document` with the narrative of a tanshin's attachment. It has no cover, but may have a running header."""
    body = parse(text).body
    head = [block.text for block in islice(blocks_of(body), 60)]
    if not document.title and (covered := read_cover(document, head)).kind == "tanshin" and covered.company_code:
        document = covered
    document = read_running_header(document, head)
    periods = _OWN_PERIOD.finditer(tight(body.text()) if body and not document.period_start else "")
    if period := max(periods, key=lambda found: found[2].startswith("(自"), default=None):  # best, a statement's own
        dated = with_period(replace(document, title=f"{period[1] or ''}決算短信"), period[2])
        document = replace(dated, title=document.title) if dated.period_start else document
    kind = "tanshin" if document.kind == "other" else document.kind
    return replace(document, kind=kind, sentences=tuple(narrative(blocks_of(body))))


def _is_attachment(text: str) -> bool:
    """A company's own web page may use the same headings, but it has links to other pages."""
    return len(re.findall(r"<a\s[^<>]*href=[\"'](?!#)", text)) < 10 and bool(
        _ATTACHMENT.search(normalize(re.sub("<[^<>]*>", "", text[:150_000])))
    )
