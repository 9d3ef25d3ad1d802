"""Which pages of a tanshin are opened. A page costs more to open than all its text costs to read."""

import re
from collections.abc import Iterator
from datetime import date

from ingaflow.japanese.normalize import tight
from ingaflow.reading.blocks import Block, starts_item
from ingaflow.reading.pdf.layout import Layout
from ingaflow.reading.pdf.pages import Page, Pages

SUMMARY_PAGES = 5  # at most
LEADER = re.compile(r"[…‥・･.．·](?:[…‥]{2}|[・･.．·]{7})")  # the dots of a contents line

_ATTACHMENTS_SINCE = date(2011, 3, 1)  # from then on: summary pages with no narrative, contents, then chapter 1
_SUMMARY = re.compile(r"発行済株式数|適切な利用|特記事項|個別業績の概要")
_UNITS = re.compile("円銭|百万円%百万円%")
_NARRATIVE = re.compile(
    r"定性的情報|経営成績(?:に関する|等の概況|及び財政状態|の概況)|当期の概況|業績の概況|経営方針|企業集団の状況|補足説明(?!資料)"
)
_FIRST_CHAPTER = re.compile(
    r"^\s*(?:[1１][.．]\s*(?:当.{1,4}決算に関する定性的情報|経営成績(?:・財政状態に関する分析)?)|(?:[1１][.．]\s*)?経営成績等の概況)\s*$",
    re.MULTILINE,
)
_PROSE = re.compile("[。｡]|[ぁ-ん][.．、，]")
_PAST = re.compile(r"し\s*た\s*[。｡．]")
_ENTRY = re.compile(r"(.+?)[…‥・･.．·\s]{3,}(\d{1,3})\s*$")


def tanshin_blocks(pages: Pages, cover: int, period_end: date | None) -> Iterator[Block]:
    """The blocks of the pages that can hold narrative, in order, each page opened only when it is reached."""
    layout = Layout()
    index = _first_chapter(pages, cover) if period_end and period_end >= _ATTACHMENTS_SINCE else cover
    summary = index == cover
    while index < len(pages):
        page, number = pages[index], index + 1
        early = index < cover + SUMMARY_PAGES
        if index < cover + SUMMARY_PAGES + 2 and _is_contents(page):
            entries = [line for line in page.text.splitlines() if LEADER.search(line)]
            yield from (Block(entry, number) for entry in entries)
            index += _pages_of_statements_first(entries)
            summary = False
        elif summary and (index == cover or (early and _is_summary(page))):
            if _tells(page, index == cover) or _NARRATIVE.search(re.sub("「.{0,60}?」", "", tight(page.text))):
                yield from layout.blocks(page, number, summary=True)
        elif _PROSE.search(page.text):
            summary = False
            yield from layout.blocks(page, number)
        else:  # only figures, whose headings need no layout
            lines = [line for line in page.text.splitlines() if line.strip()]
            yield from (Block(line, number) for row, line in enumerate(lines) if row < 4 or starts_item(line))
        index += 1


def _first_chapter(pages: Pages, cover: int) -> int:
    """The page on which chapter 1 starts, if it is where most filers have it; else the cover."""
    for index in (cover + 3, cover + 4):
        if index < len(pages) and _FIRST_CHAPTER.search(pages[index].text) and not _is_contents(pages[index]):
            return index
    return cover


def _is_summary(page: Page) -> bool:
    """A table in the narrative may have the summary's units."""
    text = tight(page.text)
    return bool(_SUMMARY.search(text) or (_UNITS.search(text) and not _PAST.search(text)))


def _tells(page: Page, is_cover: bool) -> bool:
    """Whether a page tells what happened. The notes of a summary seldom use the past tense, least of all on a cover."""
    return len(_PAST.findall(page.text)) > (0 if is_cover else 2)


def _is_contents(page: Page) -> bool:
    """Some filers draw leaders in the tables of their narrative too."""
    if page.text.count("。") >= 8 or (_PAST.search(page.text) and "目次" not in tight(page.text)):
        return False
    return sum(bool(LEADER.search(line)) for line in page.text.splitlines()) > 2


def _pages_of_statements_first(entries: list[str]) -> int:
    """How many pages the contents put before the narrative, where a filer starts with the statements."""
    listed = [(match[1], int(match[2])) for entry in entries if (match := _ENTRY.match(entry[:300]))]
    if not listed or "財務諸表" not in listed[0][0]:
        return 0
    starts = [page for title, page in listed if re.search("経営成績|定性的|業績|概況|見通し", title)]
    return max(starts[0] - listed[0][1], 0) if starts else 0
