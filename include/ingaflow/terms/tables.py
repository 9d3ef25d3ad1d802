"""The row and column headers of table cells, through merged cells."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ingaflow.terms.markup import Element, Markup, Run

MAX_COLUMNS = 64  # cells further right get no headers
MAX_HEADERS = 4  # on each axis
_LONGEST_HEADER = 50
AMOUNT = re.compile(
    r"^¥? ?\d{1,3}(?:,\d{3})+$|¥ ?\d|\d ?[万千億]? ?円(?! ?(?:プラン|コース|タイプ|型|未満|以[上下]|超|の場合))"
)


class Headers(NamedTuple):
    """A cell's headers as run numbers, outermost first, and whether it is a header itself."""

    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()
    is_header: bool = False


@dataclass(frozen=True, slots=True)
class _Cell:
    element: Element
    left: int
    right: int
    bottom: int  # the first row below it
    text: str  # of its first run

    @property
    def marked(self) -> bool:
        row = self.element.parent
        return self.element.tag == "th" or bool(row and row.parent and row.parent.tag == "thead")

    @property
    def label(self) -> bool:
        return len(self.text) <= _LONGEST_HEADER and not self.text.endswith("。") and not AMOUNT.search(self.text)


def cell_headers(markup: Markup) -> dict[Element, Headers]:
    """The headers of every cell of a page."""
    tables: dict[Element, dict[Element, list[Element]]] = defaultdict(lambda: defaultdict(list))
    table_of: dict[Element | None, Element] = {}
    for element in markup.elements:
        if table := element if element.tag == "table" else table_of.get(element.parent):
            table_of[element] = table
            if element.tag == "tr":
                tables[table][element] = []
            elif element.tag in ("td", "th") and element.parent:
                tables[table][element.parent].append(element)
    headers: dict[Element, Headers] = {}
    for rows in tables.values():
        headers.update(_read(list(_grid(rows, markup.runs)), markup.runs))
    return headers


def _grid(rows: dict[Element, list[Element]], runs: Sequence[Run]) -> Iterator[list[_Cell]]:
    """Each row's cells from the left, with those that reach down into it. No span is ever expanded."""
    above: list[_Cell] = []
    group = None
    for number, (row, elements) in enumerate(rows.items()):
        hanging = {cell.left: cell for cell in above if cell.bottom > number and row.parent is group}
        cells, column, group = list(hanging.values()), 0, row.parent
        for element in elements:
            while column in hanging:
                column = hanging[column].right
            if column >= MAX_COLUMNS:
                break
            text = runs[element.first].text if element.end > element.first else ""
            right = min(column + element.colspan, MAX_COLUMNS)
            cells.append(_Cell(element, column, right, number + element.rowspan, text))
            column = right
        above = sorted(cells, key=lambda cell: cell.left)
        if elements:
            yield above


def _heads_columns(row: list[_Cell], below: list[_Cell], above: list[_Cell] | None, runs: Sequence[Run]) -> bool:
    """`above` is the header row over this one: empty at the top of the table, None under a row of values."""
    filled = [cell for cell in row if cell.text]
    if not filled or not below:
        return False
    if all(cell.marked for cell in filled):
        return row[0].marked or above is not None or len(filled) > 1
    if above is None or not all(cell.label for cell in row):
        return False
    if len(above) > 1:  # a second tier divides the merged cells of the first
        return len(row) > len(above) and (row[0] is above[0] or _holds_amounts(below))
    if all(runs[cell.element.first].bold for cell in filled) or not row[0].text:
        return True
    if any(cell.marked for cell in filled):
        return len(row) > 2 and not any(cell.marked for cell in row[1:]) and _holds_amounts(below)
    is_corner = row[0].element.rowspan > 1 and row[-1].element.colspan > 1
    return len(row) > 2 or is_corner or (_holds_amounts(below) and not any(map(str.isdigit, row[-1].text)))


def _holds_amounts(row: list[_Cell]) -> bool:
    return len(row) > 1 and bool(AMOUNT.search(row[-1].text))


def _read(grid: list[list[_Cell]], runs: Sequence[Run]) -> dict[Element, Headers]:
    headers: dict[Element, Headers] = {}
    columns: list[tuple[int, ...]] = [()] * MAX_COLUMNS
    band: tuple[int, ...] = ()  # a header across the whole table, between its rows
    above: list[_Cell] | None = []
    for row, below in pairwise([*grid, []]):
        if not _heads_columns(row, below, above, runs):
            above = None
            _read_row(row, band, columns, runs, headers)
            continue
        if len(row) == 1:
            band = (row[0].element.first,)
            headers.setdefault(row[0].element, Headers(is_header=True))
            continue
        if not above:
            columns = [()] * MAX_COLUMNS
        above = row
        for cell in row:
            if cell.element not in headers:
                headers[cell.element] = Headers(band, columns[cell.left], True)
                if cell.text:
                    stacked = (*columns[cell.left], cell.element.first)[-MAX_HEADERS:]
                    columns[cell.left : cell.right] = [stacked] * (cell.right - cell.left)
    return headers


def _read_row(
    row: list[_Cell],
    band: tuple[int, ...],
    columns: list[tuple[int, ...]],
    runs: Sequence[Run],
    headers: dict[Element, Headers],
) -> None:
    left: tuple[int, ...] = ()
    previous: _Cell | None = None  # the cell to the left, if it is a header
    for cell in row:
        known = headers.get(cell.element)
        if known:
            is_header = known.is_header
        elif cell is row[-1] or not cell.text:
            is_header = False
        elif cell.marked:
            is_header = True
        elif cell is row[0]:
            is_header = len(cell.text) <= _LONGEST_HEADER and not runs[cell.element.first].link
        else:  # a subdivision of the header to its left: 手術 | 入院中 | 10万円
            in_corner = columns[cell.left] == columns[0] != columns[row[-1].left]
            is_header = bool(previous and cell.label and (previous.element.rowspan > cell.element.rowspan or in_corner))
        if is_header and previous is None:
            left = ()  # th td th td: the second pair stands alone
        if not known:
            # A cell merged over several rows or columns belongs to none of them alone.
            own = left
            if cell.element.rowspan > 1:
                own = tuple(
                    c.element.first for c in row if c.element.first in left and c.bottom >= cell.bottom and c.text
                )
            over = tuple(run for run in columns[cell.left] if is_header or run in columns[cell.right - 1])
            headers[cell.element] = Headers((*band, *own), over, is_header)
        if is_header and cell.text:
            left = (*left, cell.element.first)[-MAX_HEADERS:]
        previous = cell if is_header else None
