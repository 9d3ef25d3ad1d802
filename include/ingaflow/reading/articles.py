"""News articles: the body through trafilatura, and only the date that the page states as its own."""

import re
import warnings
from dataclasses import replace
from datetime import datetime

from selectolax.lexbor import LexborHTMLParser

from ingaflow.japanese.dates import parse_date, parse_moment
from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.sentences import split
from ingaflow.reading.markup import parse
from ingaflow.records import Document, Sentence

_ARTICLE = re.compile(r"""(?:")@type"\s*:\s*\[?\s*"\w*NewsArticle"|(?:property|name)=["']article:published_time""")
_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATE_TAGS = (
    'meta[property="article:published_time"], meta[name="article:published_time"], [itemprop="datePublished"], '
    'meta[name="pubdate"], time[pubdate], article header time'
)
# trafilatura cuts a paragraph at ruby, so a reading goes into brackets, as a browser without ruby shows it.
_RUBY = re.compile(r"<rt\b[^<>]*>([^<]*)(?:</rt>)?|<rp\b[^<>]*>[^<]*(?:</rp>)?|</?(?:ruby|rb)\b[^<>]*>")
_SITE_NAME = re.compile(r"\s*(?:[|｜]|\s[-–]\s|[:：](?=[^:：]*(?:新聞|ニュース)))[^|｜]*$")


def is_article(text: str) -> bool:
    """Whether a page declares itself a news article."""
    return bool(_ARTICLE.search(text))


def read_article(document: Document, text: str) -> Document:
    """`document` with a news page's headline, date and sentences."""
    with warnings.catch_warnings(action="ignore"):  # its import warns of proxy support that reading does not use
        import trafilatura

    tree = parse(text)
    plain = _RUBY.sub(lambda ruby: f"({ruby[1]})" if ruby[1] else "", text)
    article = trafilatura.bare_extraction(plain, include_comments=False, include_tables=False, favor_precision=True)
    lines = (getattr(article, "text", None) or "").splitlines()
    # Any other date on the page may be a neighbouring story's.
    tags = (
        node.attributes.get("content") or node.attributes.get("datetime") or node.text()
        for node in tree.css(_DATE_TAGS)
    )
    stated = [*_PUBLISHED.findall(text)[:1], *tags, *(line for line in lines[:3] if not line.isdecimal())]
    day = next(filter(parse_date, stated), "")
    moment = parse_moment(day)
    return replace(
        document,
        kind="news",
        title=_headline(tree),
        published_on=parse_date(day),
        published_at=moment if isinstance(moment, datetime) else None,
        date_source="page" if moment else None,
        sentences=tuple(
            Sentence(sentence) for line in lines if re.search("[。．]|^「.*」$", line) for sentence in split(line)
        ),
    )


def _headline(tree: LexborHTMLParser) -> str | None:
    shared, shown = tree.css_first('meta[property="og:title"]'), tree.css_first("title") or tree.css_first("h1")
    title = (shared.attributes.get("content") if shared else None) or (shown.text() if shown else "")
    return normalize(_SITE_NAME.sub("", title[:300])) or None
