"""Headings and table cells that have run into the prose, as in text that has lost its layout."""

import html
import re
from collections.abc import Callable, Iterator

from ingaflow.reading.blocks import BRACKETS, NOTE, Block, Mark, split_mark

MAX_TITLES = 5  # in a row at the start of one paragraph
_NUMBERED = r"[(（][0-9０-９a-hａ-ｈ]{1,2}[)）]|[①-⑳]"
_ANY_MARK = rf"{_NUMBERED}|[a-hａ-ｈイロハニ][.．]|[0-9０-９]{{1,2}}[)）.．](?![0-9０-９])|[＜<【［〔■●◆]"
_BREAK = re.compile(
    rf"[\r\n]+|(?<=。)(?![)）」』])(?:\s+|(?={_ANY_MARK}|[(（※・*＊]))|(?<=。[)）])\s+"
    rf"|(?<=[^\s、，ぁ-ん])\s+(?={_ANY_MARK})|(?=[(（]注[)）]?\s?[1１][.．]?[^)）])|(?<=[0-9%％])(?=[(（]注[)）]|{_NUMBERED})"
)
_SPACED = re.compile(
    r"([^\s、。]{1,40}?[^\s\dA-Za-z、。ぁ-ん,:]|[^\s。]{2,40}(?:について|状況|分析|実績|見通し))(?:\s*:\s*|\s+(?![\d(]))"
)
_LABEL = re.compile(r"([^\s、。:.]{2,20}?)\s*(?::|\.{3,}|・{3,})\s*")
_DOUBLED = re.compile(r"([^\s、。]{2,30}?)(?:事業|部門|セグメント)?(?=\s*「?\1)")
_NOUNS = (
    "状況|概況|分析|概要|実績|業績|成績|状態|内容|情報|活動|課題|方針|戦略|"
    "見積り|仮定|要因|見通し|フロー|について|流動性"
)
_TITLES = (
    re.compile(rf"[^。]{{2,60}}?(?:{_NOUNS}|等)(?={_ANY_MARK}|[(（][^)）\d]{{2,24}}[)）]|\s)"),
    re.compile(
        r"[^。はがを]{2,50}?(?<![のる、・(たに])"
        r"(?=当(?:第|連結|期|事業|中間|四半期|社|セグメント|年度|グループ|部門)|文中|わが国|我が国)"
    ),
    re.compile(rf"[^。はがを]{{0,50}}(?:{_NOUNS})(?![ぁ-ん、・及並等(])"),
    re.compile(r"[^。、ぁ-ん]{1,30}?(?:事業|部門|セグメント)(?![ぁ-ん、・及並(年])|その他の?(?:事業)?(?![ぁ-ん])"),
)
_UNFINISHED = re.compile(r"「[^」]*$|[はがを]、\D*$")
_CHAPTER = re.compile(r"\s*\d{0,2}[.．]?\s*【[^】]+】")
_LEADING_MARK = re.compile(rf"\s*(?:{_NUMBERED}|\w{{1,2}}[)）.．]|[a-hａ-ｈ](?=\s)|[■●◆])\s*")
_PARTICLE = re.compile(r"\s*(?:[はのをがにでとも、。]|及び|等)")
# Figures that no sentence has: 1,2345,678 and 1.23.4 and 5%6, or three in a row with only spaces between.
_CELLS = re.compile(
    r"[\d%:](?:(?<=単位:)|,\d{4}|\.\d+[,.]\d|[△▲―]\d|%\d|(?:\s+[△▲]?\d[\d,.]*%?(?=\s)){2}|\s{3,}[△▲]?\d)"
)
_LONE_FIGURE = re.compile(r"^\s*[\d,億兆]+[百千億]万?円\s*\([^()]*\)\s*(?=[一-龥]|これ)")  # left over from a heading
_LAST_CELL = re.compile(
    r"[^ぁ-ん、。]*(?:\s(?=[^\s\d年月百千億万円])|[\d%―-](?=[^\d\s,.%年月日四百千億万兆円期ぁ-ん、。A-Za-z])|[%円増減少加]\)(?=[^ぁ-ん、。]))"
)


def flat_blocks(text: str) -> Iterator[Block]:
    """The paragraphs of a filing that is one run of text."""
    for piece in _pieces(html.unescape(text) if "&" in text else text):
        for _ in range(MAX_TITLES):
            if NOTE.match(piece) or not (cut := _title_end(piece)):
                break
            yield Block(piece[:cut])
            piece = piece[cut:]
        if piece.strip():
            yield Block(piece)


def peel(mark: Mark, text: str, names_segment: Callable[[str], bool]) -> tuple[str, str]:
    """A mended paragraph as the heading that it starts with, (資産) or 飲料事業 and a space, and the rest."""
    closer = BRACKETS.get(text[:1])
    end = text.find(closer, 0, 45) + 1 if closer else 0
    if end > 2 and "。" not in text[:end] and text[:end] != "(株)" and not _PARTICLE.match(text, end):
        return text[:end], text[end:].lstrip(" :")
    if (label := _LABEL.match(text)) and names_segment(label[1]) and not _PARTICLE.match(text, label.end()):
        return label[1], text[label.end() :]
    spaced = _SPACED.match(text)
    if not spaced or _PARTICLE.match(text, spaced.end()):
        return "", text
    if spaced[1].endswith(("事業", "部門")) or (mark.number if ":" in spaced[0] else mark.style):
        return spaced[1], text[spaced.end() :]
    return "", text


def without_cells(sentence: str) -> str:
    """A mended sentence less the table that stood before it."""
    sentence = _LONE_FIGURE.sub("", sentence)
    *_, last = None, *_CELLS.finditer(sentence)
    if not last:
        return sentence
    cell = _LAST_CELL.match(sentence, last.end() - 1)
    return sentence[cell.end() :] if cell else ""


def _pieces(text: str) -> Iterator[str]:
    """The text cut before its list marks, unless one stands inside a sentence: 製品は、①甲 ②乙で構成され."""
    start = 0
    for gap in _BREAK.finditer(text):
        clause = text[max(start, gap.start() - 80) : gap.start()].rpartition("。")[2]
        if gap[0].strip(" \u3000\xa0") or not _UNFINISHED.search(clause):
            yield text[start : gap.start()]
            start = gap.end()
    yield text[start:]


def _title_end(piece: str) -> int | None:
    """Where the numbered heading that starts `piece` ends."""
    head = piece[:120]
    if chapter := _CHAPTER.match(head):
        return chapter.end()
    mark = _LEADING_MARK.match(head)
    if not mark or not split_mark(head)[0].style or head[mark.end() : mark.end() + 1] in "（(＜<［[〔「【":
        return None
    start = mark.end()
    ends = [match.end() for pattern in (*_TITLES[:2], _DOUBLED) if (match := pattern.match(head, start))]
    if not ends:
        ends = [match.end() for pattern in _TITLES[2:] if (match := pattern.match(head, start))]
    return min(ends, default=None)
