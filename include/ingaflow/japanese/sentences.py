"""Cutting text into sentences."""

import re
from collections.abc import Iterator

from ingaflow.japanese.normalize import mend, squeeze

MAX_SENTENCE = 1500  # characters; what is longer is a table or a list, and would stall the tokeniser
_MAX_BRACKETED = 400  # a bracket that closes later than this was never closed

_OPENER = {")": "(", "」": "「", "』": "『", "]": "[", "〕": "〔", "】": "【", "”": "“"}
# 2) at the start of a sentence is a list mark, and closes nothing.
_MARK = re.compile(r"[(「『\[〔【“」』\]〕】”]|(?<!。\d)(?<!。\s\d)\)")
# A period ends a sentence after kana, kanji or a bracket (ました.), never in 12.5 or Inc.; ! and ? need a space too.
_STOP = re.compile(r"。+|\.(?<=[ぁ-ん]\.)(?!\.)|\.(?<=[ァ-ー一-龥)」]\.)(?![.0-9A-Za-z])|[!?](?<=[ぁ-龥].)[!?]*(?=\s)")
_CONTINUES = re.compile(r"[ぁ-ん、,。)」』]")
_UNFINISHED = ("、", ",", "は", "が", "を", "に", "の", "と", "で", "り", "し", "て", "や", "ら")
_LAST_GAP = re.compile(r".*\s", re.DOTALL)


def split(text: str) -> list[str]:
    """The normalised sentences of `text`. A stop inside a closed bracket or quotation ends nothing."""
    text = mend(text)
    if len(text) <= MAX_SENTENCE and "\n" not in text and not _STOP.search(text, 0, len(text) - 1):
        return [sentence] if (sentence := squeeze(text)) else []
    pieces = (paragraph[start:end] for paragraph in _paragraphs(text) for start, end in spans(paragraph))
    return [sentence for piece in pieces if (sentence := squeeze(piece))]


def spans(paragraph: str) -> Iterator[tuple[int, int]]:
    """Where the sentences of one mended paragraph start and end."""
    start = 0
    for end in (*_ends(paragraph), len(paragraph)):
        if end - start > MAX_SENTENCE:  # keep the sentence that may follow the table
            gap = _LAST_GAP.match(paragraph, end - MAX_SENTENCE, end)
            start = gap.end() if gap and _STOP.match(paragraph, end - 1) else end
        if end > start:
            yield start, end
        start = end


def _ends(text: str) -> Iterator[int]:
    brackets = _bracketed(text)
    start = 0
    for stop in _STOP.finditer(text):
        end = stop.end()
        while brackets and brackets[-1][1] <= stop.start():
            brackets.pop()
        if brackets and brackets[-1][0] < end:
            opened, closed = brackets[-1]
            # A bracket that holds whole sentences, (なお、…です。), is one sentence itself.
            if closed != end + 1 or _CONTINUES.match(text, closed) or not _blank(text, start, opened):
                continue
            end = closed
        elif text[end : end + 1] in _OPENER:
            end += 1
        yield end
        start = end


def _blank(text: str, start: int, end: int) -> bool:
    return end - start < 4 and not text[start:end].strip()


def _bracketed(text: str) -> list[tuple[int, int]]:
    """The outermost closed brackets, last first."""
    waiting: dict[str, list[int]] = {}
    closed: list[tuple[int, int]] = []
    for mark in _MARK.finditer(text):
        if mark[0] not in _OPENER:
            waiting.setdefault(mark[0], []).append(mark.start())
        elif opened := waiting.get(_OPENER[mark[0]]):
            start = opened.pop()
            if mark.end() - start <= _MAX_BRACKETED:
                while closed and closed[-1][0] > start:
                    closed.pop()
                closed.append((start, mark.end()))
    return closed[::-1]


def _paragraphs(text: str) -> Iterator[str]:
    """Lines, with those joined that were only wrapped: they fill the width, or break off in mid-clause."""
    lines = text.splitlines()
    width = max(map(len, lines), default=0)
    held: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        held.append(line)
        full = 15 <= width <= 120 and len(line) >= 0.8 * width and not following.startswith(" ")
        if not (following.strip() and (full or line.rstrip().endswith(_UNFINISHED))):
            yield " ".join(held)
            held = []
