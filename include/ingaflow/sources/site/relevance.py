"""What a link's words promise: a filing, a dated release, or a step toward the library."""

import re
from datetime import date
from typing import Literal
from urllib.parse import unquote, urlsplit

from ingaflow.japanese.dates import DATE, parse_date
from ingaflow.japanese.normalize import fold
from ingaflow.sources.site.page import Link
from ingaflow.sources.site.words import says

# Priorities. Links below SURE are followed only until the first filing is found.
FILE, LIST, ARCHIVE, STRONG, SURE = 100, 95, 75, 70, 40
GUESSED_LIST, OTHER_SITE, GUESS = 39, 35, 30
_MENUS = {"results": 90, "library": 80, "investors": STRONG, "disclosure": 60, "news": 45}
_MENU_LENGTH = 30  # characters; a longer label is a headline

_PDF = re.compile(r"\.pdf(?![a-z])|\.ashx", re.IGNORECASE)
_NO_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|css|js|zip|lzh|xbrl|xls[xm]?|docx?|pptx?|csv|txt|mp[34]|mov|wmv|wma|asx|swf|exe|ics)$"
)
_DATE = re.compile(rf"(?<![\d~〜])({DATE})(?![\d期~〜]|まで|現在|時点|に?終了)")


def is_file(link: Link) -> bool:
    return _PDF.search(link.url) is not None or "pdf" in fold(link.label)


def promise(link: Link) -> Literal["filing", "other", "unsaid"]:
    """What a file is by its own words or, where they say only "PDF" or a period, by the nearest words that say more.

    The cover has the last word, so a doubt goes to "filing": it costs one download.
    """
    label = fold(link.label)
    if says("foreign", label) or _NO_PAGE.search(urlsplit(link.url).path.lower()):
        return "other"
    for text in (label, fold(link.column), fold(link.row)):
        if says("filing", text):
            return "filing"
        if says("other", text):
            return "other"
    if says("filing", _tail(link.url)) or any(says("filing", fold(text)) for text in link.headings[:2]):
        return "filing"
    return "other" if link.headings and says("other", fold(link.headings[0])) else "unsaid"


def listed_date(link: Link) -> date | None:
    """The one date in a link's row. A date inside a headline, or one that ends a period, is not its publication."""
    beside = link.row.replace(link.label, " ") if link.label else link.row
    found = _DATE.findall(re.sub(r" (?=[年月日])|(?<=[年月]) ", "", beside))
    if not found:
        found = [match[1] for match in [_DATE.match(link.label)] if match]
    days = {parse_date(text) for text in found}
    return days.pop() if len(days) == 1 else None


def is_release(link: Link) -> bool:
    """Whether a link is a headline with its date."""
    words = _DATE.sub("", link.label).strip()
    return len(words) >= 6 and not is_archive(link) and listed_date(link) is not None and _is_japanese_page(link)


def is_archive(link: Link) -> bool:
    label = fold(link.label)
    return len(label) <= _MENU_LENGTH and says("archive", label) and not says("other", label)


def leads_to(menu: str, link: Link) -> bool:
    label = fold(link.label)
    return (len(label) <= _MENU_LENGTH and says(menu, label)) or says(f"{menu}_path", _tail(link.url))


def priority(link: Link, from_list: bool) -> int:
    """How soon to follow a link to a page; 0 is never. On a list of filings, years and page numbers lead to more."""
    label = fold(link.label)
    if not _is_japanese_page(link):
        return 0
    if says("filing", label):
        return _MENUS["results"]
    if says("elsewhere", label) or says("elsewhere_path", _tail(link.url)):
        return 0
    if from_list and is_archive(link):
        return ARCHIVE
    if len(label) > _MENU_LENGTH or is_release(link):
        return 0
    if says("other", label) and not says("news", label):
        return 10
    # The words outrank the address, which the whole of an IR section may share.
    by_label = max((value for menu, value in _MENUS.items() if says(menu, label)), default=0)
    by_path = max((value - 5 for menu, value in _MENUS.items() if says(f"{menu}_path", _tail(link.url))), default=0)
    if best := max(by_label, by_path):
        return best
    if says("investors_path", urlsplit(link.url).path.lower()):
        return GUESS
    return 20 if says("company", label) or says("company", _tail(link.url)) else 5


def _is_japanese_page(link: Link) -> bool:
    foreign = says("foreign", fold(link.label)) or says("foreign_path", link.url.lower())
    return not foreign and not _NO_PAGE.search(urlsplit(link.url).path.lower())


def _tail(url: str) -> str:
    """The part of an address that names this page: /ir/library/index.html → /library. A home page has its host."""
    parts = urlsplit(url)
    path = re.sub(r"/(?:(?:index|default|top)(?:[-_]?j[ap]?)?\.\w+)?$", "", unquote(parts.path).lower())
    return f"/{path.rpartition('/')[2]}?{parts.query.lower()}" if path else parts.netloc.partition(".")[0]
