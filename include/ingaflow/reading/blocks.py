"""Blocks of text, as every format hands them to the narrative, and the list marks that start them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ingaflow.japanese.normalize import mend


class Block(NamedTuple):
    """A paragraph, a heading or a table cell, not yet normalised."""

    text: str
    page: int | None = None
    cell: bool = False
    summary: bool = False  # on the summary pages of a tanshin, which are figures and notes unless a heading says not


class Mark(NamedTuple):
    """A list mark. Headings whose marks have one style stand at one level."""

    style: str = ""
    number: int | None = None


_ITEM = r"\d{1,2}(?:-\d)?|[a-lA-H]|[ivxIVX]{1,4}|[アイウエオカキクケコロハニホヘトチリヌ一二三四五六七八九十]"
_MARK = re.compile(
    rf"\s*(?:\(\s*(?P<round>{_ITEM})\s*\)\.?|\[(?P<square>\d{{1,2}})\]|(?P<half>{_ITEM})\s?\)"
    rf"|(?P<dot>{_ITEM})\s?\.(?!\d{{1,3}}(?:\D|$)|[A-Za-z]\.)|第\s?(?P<part>\d)\s*(?=【)"
    r"|(?P<bare>\d(?:-\d)?|[a-h]|[IV]{1,3})(?:\s*(?=【)|\s+(?=[^\s!-~年月日期株円億万千百兆名件店社つヵヶカか四倍位号点割ポ]))"
    r"|(?P<bullet>・(?!フロー)|[●○〇■□◆◇▼▽◎★☆▶►•➢➤✓\uf06c\uf06e\uf075\uf0b7\uf0d8\uf0fc]|-(?=\s?\D)))\s*"
)
_ENCLOSED = re.compile(r"\s*([①-⑳❶-❿➀-➓ⓐ-ⓩ㋐-㋾])(?![はのをがにでとも~～、及])\s*[.．]?\s*")
_WORD_FIRST = re.compile(r"\s*(?![注第])[ぁ-んァ-ヶ一-龥][^\s.．)）]|\s*[\d０-９]{3}")
_KANA = re.compile("[ぁ-ん]")
_ENDED = re.compile(r"(?:[。｡]|[ぁ-ん][.．])\s*(?:[)）」』]|[(（][^。]{0,60}[)）]|[※*＊注]\s?\w{0,2})?\s*$")
_CLAUSE = re.compile(r"[はがを]|によ[りる]|[,，、].*\d|\d.*[，、]")
_TOPIC = re.compile("(?:[はが]|により)[、，]")
_PAUSE = re.compile("[ぁ-ん][、，]")
_CONNECTS = re.compile("(?:[はがをのと]|により|(?<!見[通直])し)$")
_TABLE_ROW = re.compile(r"[^、。，はがを]*")
_FIGURE = re.compile(r"\d[\d,.]*\s*[%％]?\s*$")
_MAX_RUN = 60  # blocks in one paragraph
_MAX_TABLE = 200  # rows and cells that may interrupt a sentence
_OUTCOME = re.compile(
    r"(?:[増減][益収加少]|改善|悪化|を計上|を更新|を達成|に推移|[黒赤]字化|[はがも](?:拡大|縮小|伸長|上昇|低下|回復|[好堅低]調))"
    r"\s*(?:[(（][^()（）]*[)）])?\s*$"
)
_NAME = re.compile(r"\s*[^\sぁ-ん。、\d]{2,12}\s*")
_GROUNDS = re.compile("により|主因に|に伴い|を受け|ことから|た結果")
_OPENS_SENTENCE = re.compile(
    r"\s*(?:こ[のれう]|そ[のれうしこ]|ま[たず]|なお|さらに|わが|しかし|ただし|したがって|いわ|かかる|つ[ぎづ]|あわせ|お(?![りるけいよ]))"
)
_CONTINUES = re.compile(r"\s*[ぁ-ん、，。)）」%％]")
BRACKETS = {"(": ")", "<": ">", "[": "]", "【": "】", "〔": "〕", "〈": "〉", "《": "》", "≪": "≫", "«": "»"}
NOTE = re.compile(
    r"\s*(?:[(（\[［【<＜]\s*(?:注|※|[*＊])[^)）\]］】]{0,4}[)）\]］】>＞]|注\s?[\d０-９.．:：)）]|注\s|[※*＊])"
)


def split_mark(text: str) -> tuple[Mark, str]:
    """The list mark that starts `text`, and the rest, mended. NFKC alone would make a bare 1 of ①."""
    if enclosed := _ENCLOSED.match(text):
        number = unicodedata.numeric(enclosed[1], 0)
        return Mark("circle" if number else "circled letter", int(number) or None), mend(
            text[enclosed.end() :]
        ).rstrip()
    text = mend(text)
    match = _MARK.match(text)
    if not match or not match.lastgroup:
        return Mark(), text.strip()
    shape, item, rest = match.lastgroup, match[match.lastgroup], text[match.end() :].rstrip()
    shape = "dot" if shape == "bare" else shape
    if shape == "bullet":
        return Mark(item), rest
    if item.isdecimal():
        return Mark(f"{shape} 1", int(item)), rest
    return Mark(f"{shape} {'I' if item[0] in 'ivxIVX' else 'a' if item.isascii() else 'ア'}"), rest


def starts_item(text: str) -> bool:
    """Whether a line begins with a list mark or a note mark, or is a title in brackets."""
    if _WORD_FIRST.match(text):
        return False
    if NOTE.match(text):
        return True
    mark, rest = split_mark(text[:80])
    if mark.style:
        return True
    return rest[:1] in BRACKETS and rest.endswith(BRACKETS[rest[0]]) and not re.search(r"[\d。]", rest)


def has_ended(text: str) -> bool:
    """Whether `text` stops at the end of a sentence."""
    return text.endswith("。") or bool(_ENDED.search(text[-70:]))


def is_terse(text: str) -> bool:
    """Whether `text` is a whole statement in the style of a list, with no stop: 鉱山は、価格の上昇により増益."""
    return bool(_OUTCOME.search(text[-40:]) and _GROUNDS.search(text))


def breaks_off(text: str, following: str) -> bool:
    """Whether the wording alone shows that `text` stops in the middle of a sentence that `following` carries on."""
    text = text.rstrip()
    if has_ended(text) or not following.strip() or starts_item(following):
        return False
    if _CONTINUES.match(following) and not _OPENS_SENTENCE.match(following):
        return len(text) > 12 and bool(_CLAUSE.search(text) or not starts_item(text))
    if is_terse(text) or _NAME.fullmatch(following):
        return False
    if "。" in text or text.endswith(("、", "，")):
        return True
    if starts_item(text) and len(text) < 60:
        return False
    if _TOPIC.search(text) or _CONNECTS.search(text[-3:]):
        return len(text) > 8
    return len(text) >= 28 and bool(_CLAUSE.search(text)) and bool(_KANA.search(text)) and text[-2:] != "いて"


def glue(text: str, following: str) -> str:
    """Two lines of one paragraph as one text. Latin words that meet stay apart; a number that wrapped does not."""
    text, following = text.rstrip(), following.lstrip()
    apart = text[-1:].isascii() and text[-1:].isalpha() and following[:1].isascii() and following[:1].isupper()
    return text + " " + following if apart and text[-1].islower() else text + following


def rejoined(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Runs of blocks that make one paragraph: a page break, or a filer's own line breaks, had cut a sentence."""
    run: list[Block] = []
    for block in _tables_deferred(blocks):
        if run and not (block.cell == run[-1].cell and len(run) < _MAX_RUN and breaks_off(run[-1].text, block.text)):
            yield run
            run = []
        run.append(block)
    if run:
        yield run


def _tables_deferred(blocks: Iterable[Block]) -> Iterator[Block]:
    """A table at the top of a page goes after the rest of the sentence that the page before broke off."""
    last = Block("")
    table: list[Block] = []
    for block in blocks:
        if (
            block.page != last.page
            and len(table) < _MAX_TABLE
            and _TABLE_ROW.fullmatch(block.text)
            and (table or _is_cut(last))
        ):
            table.append(block)
            continue
        if table and _interrupts(table) and not block.cell and breaks_off(last.text, block.text):
            yield from (block, *table)
        else:
            yield from (*table, block)
        last, table = block, []
    yield from table


def _is_cut(block: Block) -> bool:
    text = block.text.rstrip()
    return len(text) > 30 and bool(_PAUSE.search(text)) and not (has_ended(text) or text.endswith(("とおり", "通り")))


def _interrupts(rows: list[Block]) -> bool:
    """Whether these are rows of figures, with no numbered heading among them to start something new."""
    figures = sum(bool(_FIGURE.search(row.text[-20:])) for row in rows)
    return figures > 1 and not any(split_mark(row.text)[0].number for row in rows)
