"""Older sites write a whole page in one cell, with <br> between its headings and paragraphs. This finds them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_LONG = 240  # characters; shorter text with no title is one value, whatever its line breaks
_TITLE = re.compile(r"[■◆▼◎★][^。:]{2,30}|(?:【[^】]+】|<[^>]+>|〈[^〉]+〉|《[^》]+》|\[[^]]+\])|Q\d*[.: ].*")
_FIGURE = re.compile(r"\d[,\d]*[万千億]?円|\d-\d|[。、]")
_FIELD = re.compile(r"[^\d:。、※][^:。、]{1,11}:.")
_ITEM = re.compile(r"[・●○※]|\(\d+\)|\d{1,2}\.(?!\d)")


class Line(NamedTuple):
    """`stressed` is bold, underlined, or the alt text of an image."""

    text: str
    stressed: bool
    link: bool


def block_starts(lines: Sequence[Line]) -> list[int]:
    """The lines that begin a block. A blank line has no text."""
    filled = [number for number, line in enumerate(lines) if line.text]
    following = dict(pairwise(filled))
    titles = {number for number, after in following.items() if _is_title(lines[number], lines[after])}
    fields = {number for number in filled if _FIELD.match(lines[number].text)}
    if not titles and len(fields) < 2 and sum(len(line.text) for line in lines) < _LONG:
        return [0]
    starts = [0]
    for before, number in following.items():
        line = lines[number]
        is_apart = number > before + 1 or line.link or lines[before].link
        if is_apart or before in titles or number in titles or number in fields or _ITEM.match(line.text):
            starts.append(number)
    return starts


def _is_title(line: Line, following: Line) -> bool:
    if _TITLE.fullmatch(line.text):
        return line.text[0] != following.text[0] or line.text[0] not in "■◆▼◎★"  # those are bullets, if repeated
    return line.stressed and not following.stressed and len(line.text) <= 30 and not _FIGURE.search(line.text)
