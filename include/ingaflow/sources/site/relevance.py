"""What a link's words promise: a filing, a dated release, or a step toward the library."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

from ingaflow.japanese.dates import DATE, YEAR, parse_date
from ingaflow.japanese.normalize import fold
from ingaflow.sources.site.page import Link
from ingaflow.sources.site.words import says
from ingaflow.sources.web.urls import host_of

# Priorities. Links below SURE are followed only until the first filing is found.
FILE, LIST, ARCHIVE, STRONG, SURE = 100, 95, 75, 70, 40
GUESSED_LIST, OTHER_SITE, GUESS = 39, 35, 30
_MENUS = {"results": 90, "library": 80, "investors": STRONG, "disclosure": 60, "news": 45}
_MENU_LENGTH = 30  # characters; a longer label is a headline
_MENU_LINKS = 2**16  # remembered, since every page of a site repeats them

_INDEX = re.compile(r"/(?:(?:index|default|top)(?:[-_]?j[ap]?)?\.\w+)?$")
_PDF = re.compile(r"\.pdf(?![a-z])|\.ashx", re.IGNORECASE)
_NO_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|css|js|zip|lzh|xbrl|xls[xm]?|docx?|pptx?|csv|txt|mp[34]|mov|wmv|wma|asx|swf|exe|ics)$"
)
_YEAR = re.compile(YEAR)
_DATE = re.compile(rf"(?<![\d~〜])({DATE})(?![\d期~〜]|まで|現在|時点|に?終了)")


def is_file(link: Link) -> bool:
    return _PDF.search(link.url) is not None or "pdf" in link.label.lower()


def promise(link: Link) -> Literal["filing", "other", "unsaid"]:
    """What a file is by its own words or, where they say only "PDF" or a period, by the nearest words that say more.

    The cover has the last word, so a doubt goes to "filing": it costs one download.
    """
    label = fold(link.label)
    if says("foreign", label) or _NO_PAGE.search(_path(link.url)):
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
    if not _YEAR.search(link.row + link.label):
        return False
    is_headline = len(_DATE.sub("", link.label).strip()) >= 6 and not is_archive(link)
    return is_headline and listed_date(link) is not None and _is_japanese_page(link.url, fold(link.label))


def is_archive(link: Link) -> bool:
    return _is_archive(link.label)


@lru_cache(maxsize=_MENU_LINKS)
def _is_archive(words: str) -> bool:
    label = fold(words)
    return len(label) <= _MENU_LENGTH and says("archive", label) and not says("other", label)


def names_list(script: Link) -> bool:
    """Whether a script's file name suggests that it writes the list of filings."""
    return says("results_path", _tail(script.url)) or says("library_path", _tail(script.url))


def priority(link: Link, from_list: bool) -> int:
    """How soon to follow a link to a page; 0 is never. On a list of filings, years and page numbers lead to more."""
    found = _priority(link.url, link.label, from_list)
    return 0 if 0 < found <= STRONG and is_release(link) else found


@lru_cache(maxsize=_MENU_LINKS)
def _priority(url: str, words: str, from_list: bool) -> int:
    label, tail = fold(words), _tail(url)
    if not _is_japanese_page(url, label):
        return 0
    if says("filing", label):
        return _MENUS["results"]
    if says("elsewhere", label) or says("elsewhere_path", tail) or len(label) > _MENU_LENGTH:
        return 0
    if from_list and _is_archive(words):
        return ARCHIVE
    if says("other", label) and not says("news", label):
        return 10
    # The words outrank the address, which the whole of an IR section may share.
    by_label = next((value for menu, value in _MENUS.items() if says(menu, label)), 0)
    by_path = next((value - 5 for menu, value in _MENUS.items() if says(f"{menu}_path", tail)), 0)
    if best := max(by_label, by_path):
        return best
    if says("investors_path", _path(url)):
        return GUESS
    return 20 if says("company", label) or says("company", tail) else 5


def _is_japanese_page(url: str, label: str) -> bool:
    return not (says("foreign", label) or says("foreign_path", url.lower()) or _NO_PAGE.search(_path(url)))


def _path(url: str) -> str:
    return url.partition("?")[0].partition("://")[2].removeprefix(host_of(url)).lower()


def _tail(url: str) -> str:
    """The part of an address that names this page: /ir/library/index.html → /library. A home page has its host."""
    path = _INDEX.sub("", unquote(_path(url)))
    return f"/{path.rpartition('/')[2]}?{url.partition('?')[2].lower()}" if path else host_of(url).partition(".")[0]
