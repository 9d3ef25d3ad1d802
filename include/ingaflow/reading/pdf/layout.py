"""A page's lines as paragraphs in reading order, without running headers and page numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from ingaflow.japanese.normalize import tight
from ingaflow.reading.blocks import NOTE, Block, breaks_off, glue, has_ended, is_terse, starts_item
from ingaflow.reading.pdf.pages import Line, Page, in_rows, join_row

_MARGIN = 0.11  # of the page's height, at the top and at the bottom
_HEAD = 0.06  # above this, a first row that is only a company's name is a header
_FOOT = 0.94  # below this, a short last row is a footer
_PAGE_NUMBER = re.compile(
    r"[-―‐−–—ー─(<]*(?:P\.?|添付|添付資料|連|ページ)?[-―]?\d{1,3}(?:/\d{1,3})?(?:ページ|頁)?[-―‐−–—ー─)>]*"
)
_RUNNING = re.compile(
    r"決算短信|財務・業績の概況|^EDINET提出書類$|\(E\d{5}\)$|(?:半期|有価証券)報告書$|(?:株|会社).*\(\d\w\d\w\)"
)
_PUNCTUATED = re.compile("[、。，､｡]")
_TITLE = re.compile("[^、。，]*(?:お知らせ|について|ご案内|の(?:状況|概況|分析)|に関する説明|与えた事象)")
_BULLET = re.compile("・(?!フロー)|[●■◆]")
_COMPANY = re.compile(r"[^ぁ-ん、。<【\[(]{0,20}(?:株式会社|\(株\))[^ぁ-ん、。]{0,20}")
_KANA = re.compile("[ぁ-ん]")
_FIGURE = re.compile(r"(?:^|\s)[△▲+＋－-]?\s?\d[\d,.]*\s?(?:%|％|[百千億]?万?円)?(?=\s[^年月日期]|$)")


@dataclass(slots=True)
class _Paragraph:
    lines: list[Line]
    cell: bool


class Layout:
    """Lays out the pages of one document. It remembers their margins, to know a running header when it returns."""

    def __init__(self) -> None:
        self._margins: set[tuple[str, int]] = set()

    def blocks(self, page: Page, number: int, summary: bool = False) -> Iterator[Block]:
        rows = self._body(page)
        for column in _columns(rows):
            for paragraph in _paragraphs(column):
                yield Block(reduce(glue, (line.text for line in paragraph.lines)), number, paragraph.cell, summary)

    def _body(self, page: Page) -> list[list[Line]]:
        rows = [join_row(row) if len(row) > 1 else row for row in in_rows(page.lines())]
        body = []
        for place, row in enumerate(rows):
            y = row[0].y
            outermost = place in (0, len(rows) - 1)
            if outermost or not _MARGIN < y / page.height < 1 - _MARGIN:
                text = tight("".join(line.text for line in row))
                key = (re.sub(r"\d+", "0", text), round(y / 4))
                repeated = key in self._margins and (place < 2 or place > len(rows) - 3) and len(text) < 70
                self._margins.add(key)
                named = _RUNNING.search(text) and not _PUNCTUATED.search(text) and len(text) < 90
                header = not place and y < _HEAD * page.height and _COMPANY.fullmatch(text)
                footer = (
                    outermost
                    and y > _FOOT * page.height
                    and len(text) < 40
                    and not _is_prose(text)
                    and not starts_item(text)
                )
                if (repeated and "。" not in text) or header or footer or named or _PAGE_NUMBER.fullmatch(text):
                    continue
            body.append(row)
        return body


def rows_of(page: Page) -> list[str]:
    """The text of each row of a page."""
    return [" ".join(line.text for line in join_row(row)) for row in in_rows(page.lines())]


def _is_prose(text: str) -> bool:
    return bool(_PUNCTUATED.search(text)) or len(_KANA.findall(text)) * 4 > len(text) > 8


def _columns(rows: list[list[Line]]) -> list[list[list[Line]]]:
    """The rows as they are; or, where prose runs in two columns, each column of each band between full-width rows."""
    pairs = [row for row in rows if len(row) == 2 and all(len(line.text) > 12 and _is_prose(line.text) for line in row)]
    lines = [line for row in rows for line in row]
    if len(pairs) >= 3:
        gutter = sorted(row[1].left for row in pairs)[len(pairs) // 4] - pairs[0][1].size
    else:
        wordy = [line for line in lines if len(line.text) > 12 and _is_prose(line.text)]
        gutter = (min(line.left for line in wordy) + max(line.right for line in wordy)) / 2 if wordy else 0
        if min(sum(line.right < gutter for line in wordy), sum(line.left > gutter for line in wordy)) < 5:
            return [rows]
    columns: list[list[list[Line]]] = []
    wide = None
    for row in rows:
        crosses = any(line.left < gutter - line.size and line.right > gutter + line.size for line in row)
        if crosses != wide:
            columns += [[], []]
            wide = crosses
        left = row if crosses else [line for line in row if line.left < gutter - line.size]
        for column, part in ((columns[-2], left), (columns[-1], row[len(left) :])):
            if part:
                column.append(part)
    return columns


def _paragraphs(rows: Sequence[list[Line]]) -> list[_Paragraph]:
    """Each line joins the paragraph just above it if that one wraps; a label beside a paragraph goes before it."""
    edges = sorted(line.right for row in rows for line in row if len(line.text) > 15 and _is_prose(line.text))
    edge = edges[len(edges) * 3 // 4] if edges else float("inf")
    paragraphs: list[_Paragraph] = []
    for row in rows:
        above = paragraphs[-8:]
        for line in row:
            prose = _is_prose(line.text)
            figures = not prose and bool(_FIGURE.search(line.text))
            cell = not prose and (figures or (len(row) > 1 and "単位" not in row[-1].text))
            upper = next((p for p in reversed(above) if _is_above(p.lines[-1], line)), None)
            if upper and not upper.cell and _wraps(upper.lines, line, edge, figures):
                upper.lines.append(line)
                continue
            beside = (p for p in above if not prose and len(p.lines[-1].text) > 15 and _is_beside(line, p))
            if (neighbour := next(beside, None)) and not has_ended(neighbour.lines[-1].text):
                place = next(i for i in range(len(paragraphs) - 1, -1, -1) if paragraphs[i] is neighbour)
                paragraphs.insert(place, _Paragraph([line], cell=True))
            else:
                paragraphs.append(_Paragraph([line], cell))
    return paragraphs


def _is_above(upper: Line, line: Line) -> bool:
    return (
        0.4 * line.size < line.y - upper.y < 3 * upper.size
        and upper.left < line.right + 3 * line.size
        and line.left < upper.right
    )


def _is_beside(line: Line, paragraph: _Paragraph) -> bool:
    last = paragraph.lines[-1]
    return (
        (line.right < last.left or line.left > last.right)
        and line.y - last.y < 2.2 * last.size
        and _is_prose(last.text)
    )


def _wraps(lines: Sequence[Line], line: Line, edge: float, figures: bool) -> bool:
    """Whether `line` carries on the paragraph of `lines`."""
    last = lines[-1]
    slack = 2.5 * last.size
    wordy = len(lines) > 1 or _is_prose(last.text)
    if len(lines) > 1:
        full = last.right > max(lines[-2].right, min(line.right, edge)) - slack
    else:
        full = last.right > edge - slack or (
            last.right > line.right - slack and len(last.text) > 14 and not starts_item(last.text)
        )
    if has_ended(last.text):
        indented = line.left > last.left + 0.5 * line.size or (
            len(lines) == 1 and line.left > last.left - 0.5 * line.size
        )
        runs_on = _PUNCTUATED.search(line.text) or (_is_prose(line.text) and line.right > edge - slack)
        return last.right > edge - last.size and not indented and bool(runs_on) and not starts_item(line.text)
    if len(lines) == 1 and _TITLE.fullmatch(last.text) and not _KANA.match(line.text):
        return False
    if _BULLET.match(line.text) or (is_terse(last.text) and starts_item(line.text)):
        return False
    if not full:
        return not figures and breaks_off(last.text, line.text)
    if not wordy:
        return _is_prose(line.text) and not starts_item(line.text) and last.right > edge - slack and len(last.text) > 25
    if len(lines) == 1 and starts_item(line.text) and (NOTE.match(line.text) or starts_item(last.text)):
        return last.right > edge - last.size and not NOTE.match(line.text)
    return line.left < last.left + 6 * line.size or _is_prose(line.text)
