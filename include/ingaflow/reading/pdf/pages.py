"""What either PDF reader hands to the layout: pages of placed lines."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

CELL_GAP = 2.2  # ems of white between two characters that put them in different cells or columns


class Line(NamedTuple):
    """Text on one baseline, or a single character. `y` is its middle, from 0 at the top of the upright page."""

    y: float
    left: float
    right: float
    size: float  # the width of a full-width character
    text: str


Box = tuple[float, float, float, float]  # left, top, right, bottom in PDF space, where y grows upward


class View(NamedTuple):
    """A page turned so that its text is upright."""

    frame: Box
    turns: int  # quarter turns clockwise of the text in PDF space

    @property
    def height(self) -> float:
        left, top, right, bottom = self.frame
        return right - left if self.turns % 2 else top - bottom

    def place(self, box: Box, character: str) -> Line:
        left, top, right, bottom = box
        frame, turns = self
        if turns == 0:
            y, height = frame[1] - (top + bottom) / 2, top - bottom
        elif turns == 1:
            y, height, left, right = frame[2] - (left + right) / 2, right - left, -top, -bottom
        elif turns == 2:
            y, height, left, right = (top + bottom) / 2 - frame[3], top - bottom, -right, -left
        else:
            y, height, left, right = (left + right) / 2 - frame[0], right - left, bottom, top
        return Line(y, left, right, max(min(height, 2 * (right - left)), 1.0), character)


class Page(Protocol):
    """One page. Its text, in the order drawn, costs less than its lines."""

    text: str
    height: float

    def lines(self) -> list[Line]: ...


class Pages(Protocol):
    """The pages of an open PDF, each read when it is first asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int) -> Page: ...


def in_rows(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that stand side by side, from top to bottom and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines):
        if rows and line.y - rows[-1][0].y < 0.45 * max(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) if len(row) > 1 else row for row in rows]


def join_row(row: Sequence[Line]) -> list[Line]:
    """The pieces of one row, joined where they touch. What is overprinted to look bold is kept once."""
    lines: list[Line] = []
    recent: list[Line] = []
    for piece in row:
        if any(seen.text == piece.text and piece.left - seen.left < 0.4 * (seen.right - seen.left) for seen in recent):
            continue
        recent = [*recent[-3:], piece]
        last = lines[-1] if lines else None
        if last and piece.left - last.right < CELL_GAP * (size := max(last.size, piece.size)):
            space = " " if piece.left - last.right > 0.18 * size else ""
            lines[-1] = Line(last.y, last.left, max(last.right, piece.right), size, last.text + space + piece.text)
        else:
            lines.append(piece)
    return lines


def lines_of(characters: Iterable[Line]) -> list[Line]:
    """Single characters as lines."""
    return [line for row in in_rows(characters) for line in join_row(row)]
