"""HTML pages: a tanshin's attachment (qualitative.htm), a news article, or any other page."""

import re
from dataclasses import replace
from datetime import datetime
from itertools import islice

from ingaflow.japanese.dates import parse_date, parse_moment
from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.sentences import split
from ingaflow.reading.covers import read_cover, read_running_header
from ingaflow.reading.markup import blocks_of, parse
from ingaflow.reading.narrative import narrative, prose
from ingaflow.records import Document, Kind, Sentence

_ATTACHMENT = re.compile(
    "添付資料の?目次|定性的情報|経営成績等の概況|経営成績に関する(?:説明|分析)|財務諸表及び主な注記"
)
_ARTICLE = re.compile(r"\"@type\"\s*:\s*\[?\s*\"\w*(?:NewsArticle)\"|(?:property|name)=[\"']article:published_time")
_STATED_DATE = re.compile(r"\"datePublished\"\s*:\s*\"([^\"]{8,40})\"")
_DATE_TAGS = (
    'meta[property="article:published_time"], meta[name="article:published_time"], [itemprop="datePublished"], '
    'meta[name="pubdate"], time[pubdate], article time[datetime]'
)


def read_page(document: Document, text: str, kind: Kind | None) -> Document:
    """`document` with what a page says, read as `kind` or else as what it looks like."""
    if kind in (None, "tanshin", "correction") and (kind or _is_attachment(text)):
        return replace(read_attachment(document, text), kind=kind or "tanshin")
    if kind == "news" or (not kind and _ARTICLE.search(text)):
        return _read_article(document, text)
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
    kind = "tanshin" if document.kind == "other" else document.kind
    return replace(document, kind=kind, sentences=tuple(narrative(blocks_of(body))))


def _is_attachment(text: str) -> bool:
    """A company's own web page may use the same headings, but it has links to other pages."""
    return len(re.findall(r"<a\s[^<>]*href=[\"'](?!#)", text)) < 10 and bool(
        _ATTACHMENT.search(normalize(re.sub("<[^<>]*>", "", text[:150_000])))
    )


def _read_article(document: Document, text: str) -> Document:
    import trafilatura

    tree = parse(text)
    article = trafilatura.bare_extraction(text, include_comments=False, include_tables=False, favor_precision=True)
    body = getattr(article, "text", None) or ""
    headline = tree.css_first('meta[property="og:title"]')
    heading = tree.css_first("h1") or tree.css_first("title")
    title = (headline.attributes.get("content") if headline else None) or (heading.text() if heading else "")
    # Only a date that the page states as its own is taken: any other may be a neighbouring story's.
    stated = [*_STATED_DATE.findall(text)[:1]]
    stated += [
        node.attributes.get("content") or node.attributes.get("datetime") or node.text()
        for node in tree.css(_DATE_TAGS)
    ]
    day = next(filter(parse_date, stated), "")
    moment = parse_moment(day)
    sentences = (
        sentence for line in body.splitlines() for sentence in split(line) if re.search("[。」]$|。", sentence)
    )
    return replace(
        document,
        kind="news",
        title=normalize(title[:300]) or None,
        published_on=parse_date(day),
        published_at=moment if isinstance(moment, datetime) else None,
        date_source="page" if moment else None,
        sentences=tuple(map(Sentence, sentences)),
    )
