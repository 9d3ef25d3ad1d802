"""From a filing's blocks to its narrative sentences, each with its page, section and segment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from ingaflow.japanese.normalize import mend, squeeze
from ingaflow.japanese.sentences import spans
from ingaflow.reading.blocks import NOTE, Block, Mark, glue, has_ended, is_terse, rejoined, split_mark, starts_item
from ingaflow.reading.headings import Heading, parse_heading
from ingaflow.reading.outline import Outline
from ingaflow.reading.run_in import MAX_TITLES, peel, without_cells
from ingaflow.reading.wording import wording
from ingaflow.records import Section, Sentence

CONTENTS_LINE = re.compile(r"(?:[…‥]{2}|[・･.．·]{5}|[-─―]{6})\s*(?:[PpＰ][.．]?\s*)?(?:\d{1,3}\s*(?:ページ|頁)?)?\s*$")
_PROSE = re.compile(r"[。｡]|[ぁ-ん][.．](?![.．])|(?:ました|ます|です)\s*$")
_KANA = re.compile("[ぁ-ん]")
_REASON = re.compile("によ[りる]|ため|ことから|受け|伴|結果")
_METHOD = re.compile("によ[りる].{0,12}(?:算出|算定|計算|表示|記載)|によるキャッシュ|ための|価格による")
_NOTE_NUMBER = re.compile(r"^\s*(?:\d\d?(?![\d,年月%]))?[.):]?\s*")
_PAST = re.compile("した[。.]")
_TRADING = re.compile("(?:売上|受注|販売|需要).*(?:増加|減少|[好堅低]調|[増減]収|[上下]回)")
_COLUMN_HEAD = re.compile(r"\d[,.]\d|\d[%円]|[百千億]万?円|活動による|前回|今回")
_TOTAL = re.compile("^(?:連結)?合?計|^連結")
_FORMULA = re.compile(r"(?:比率|レシオ|年数)\s*:.*[/÷]")  # notes on ratios follow
_PAGES_OF_STATEMENTS = 2  # read past the title of a statement, in case it only captioned a table


def narrative(blocks: Iterable[Block], section: Section = "results") -> list[Sentence]:
    """The narrative among `blocks`, which are taken no further than its end. `section` holds under no known heading."""
    reader = _Reader(section)
    for run in rejoined(blocks):
        if not reader.take(run):
            break
    return reader.sentences


def prose(blocks: Iterable[Block]) -> list[Sentence]:
    """Every sentence among the blocks of a document that has no sections."""
    sentences = []
    for run in rejoined(blocks):
        text = split_mark(reduce(glue, (block.text for block in run)))[1]
        sentences += [Sentence(sentence, page) for sentence, page in _sentences(text, run)]
    return sentences


class _Reader:
    def __init__(self, section: Section) -> None:
        self.sentences: list[Sentence] = []
        self._section = section
        self._outline = Outline(section)
        self._unmarked: list[tuple[Heading, bool]] = []  # lines that are headings only if prose follows, and if cells
        self._opened = False  # by a heading that only the narrative has
        self._on_summary = False
        self._in_notes = False
        self._statement: str | None = None  # the title of a statement that no prose has followed
        self._closed_on: int | None = None  # the page on which the statements began
        self._contents: list[Heading] = []

    def take(self, run: Sequence[Block]) -> bool:
        """Reads one paragraph. False when the narrative is over."""
        block = run[0]
        text = reduce(glue, (block.text for block in run))
        if self._on_summary != block.summary:
            self._on_summary = block.summary
            if not self._opened:
                self._outline = Outline(self._section)
        if CONTENTS_LINE.search(text[-30:]):
            self._take_contents(text)
            return True
        if note := NOTE.match(text):
            self._in_notes = True
            self._take_footnote(mend(text[note.end() :]), run)
            return True
        mark, text = split_mark(text)
        if not (_PROSE.search(text) or is_terse(text)):
            self._take_line(mark, text, block)
        elif self._closed_on is None:
            if block.summary and not self._opened:
                if len(_PAST.findall(text)) < (1 if _TRADING.search(text[:300]) else 2):
                    return True
                self._outline = Outline(self._section)
            self._take_paragraph(mark, text, run)
        return not self._is_over(block)

    def _take_contents(self, text: str) -> None:
        if heading := parse_heading(*split_mark(re.split("[…‥]|[・･.．·]{3}", text)[0])):
            self._contents.append(heading)
        if heading and heading.role and not self._opened:  # what came before the contents was front matter
            self.sentences.clear()
            self._outline = Outline(self._section)
        self._unmarked.clear()

    def _take_line(self, mark: Mark, text: str, block: Block) -> None:
        heading = parse_heading(mark, text)
        self._in_notes = self._in_notes or bool(_FORMULA.search(text))
        if not heading:
            return
        if self._contents and heading.title == self._contents[0].title and not self._opened:
            self.sentences.clear()  # a glossary, say, between the contents and the first chapter
        if heading.opening and not (block.summary and not _is_qualitative(heading)):
            self._opened, self._closed_on, self._statement = True, None, None
        elif self._closed_on is not None:
            return
        elif block.summary:
            # The summary's own numbered tables resume after a passage of narrative.
            self._opened = self._opened and heading.role != "skipped" and not _titles_table(heading)
            if not self._opened:
                return
        if heading.role in ("statements", "statement") or (heading.role == "skipped" and self._statement):
            if heading.role != "statement" or self._statement not in (None, heading.title):
                firm = heading.role == "statements" and bool(heading.mark.number or not block.cell)
                if firm or self._statement:
                    self._closed_on = (block.page or 0) - (_PAGES_OF_STATEMENTS + 1 if firm else 0)
            self._statement = heading.title
        elif heading.opening or (heading.mark.style and (not block.cell or (heading.mark.number and heading.role))):
            if not (self._in_notes and heading.mark.style == "dot 1" and not heading.role and not heading.is_segment):
                self._enter(heading)
        else:
            self._unmarked.append((heading, block.cell))

    def _enter(self, heading: Heading) -> None:
        self._settle(before_prose=False)
        self._outline.enter(heading)
        self._in_notes = False

    def _settle(self, before_prose: bool) -> None:
        """Enters those of the unmarked lines that head what follows, and are not the labels of a table."""
        unmarked, self._unmarked = self._unmarked, []
        cells = [place for place, (_, cell) in enumerate(unmarked) if cell]
        labels: list[Heading] = []  # of the table, that could name a segment
        named = False
        for place, (heading, cell) in enumerate(unmarked):
            if cell or (cells and cells[0] < place < cells[-1]):
                if self._outline.names_segment(heading):
                    labels.append(heading)
                elif _TOTAL.search(heading.title) and len(labels) > 1:
                    labels.clear()  # that was the table of all segments
            elif (heading.role and not _COLUMN_HEAD.search(heading.title)) or wording("by_segment").search(
                heading.title
            ):
                self._outline.enter(heading._replace(mark=Mark("plain")))
            elif self._outline.names_segment(heading):
                self._outline.enter(heading)
                named = True
        # Prose in or under a table that names one segment only is about that segment.
        if before_prose and not named and len({label.name for label in labels}) == 1:
            self._outline.enter(labels[0])

    def _take_paragraph(self, mark: Mark, text: str, run: Sequence[Block]) -> None:
        if self._in_notes and mark.style in ("dot 1", "half 1"):
            self._take_footnote(text, run)
            return
        for _ in range(MAX_TITLES):
            title, rest = peel(mark, text, self._names_segment)
            if not (heading := parse_heading(mark, title)):
                break
            if heading.mark.style or self._outline.names_segment(heading):
                self._take_line(mark, title, run[0]._replace(cell=False))
            mark, text = split_mark(rest)
        self._settle(before_prose=True)
        self._in_notes = False
        if self._outline.skipping or self._closed_on is not None or NOTE.match(text):
            return
        self._statement = None
        for place, (sentence, page) in enumerate(_sentences(text, run)):
            section, segment = self._outline.place(sentence, starts_paragraph=not place)
            if not _is_boilerplate(sentence):
                self.sentences.append(Sentence(sentence, page, section, segment))

    def _names_segment(self, label: str) -> bool:
        heading = parse_heading(Mark(), label)
        return bool(heading and self._outline.names_segment(heading))

    def _take_footnote(self, text: str, run: Sequence[Block]) -> None:
        """Of a footnote inside the narrative, only a sentence that gives a reason is kept."""
        outside = self._closed_on is not None or self._statement or self._outline.skipping or self._on_summary
        if self.sentences and not outside:
            for sentence, page in _sentences(_NOTE_NUMBER.sub("", text), run):
                if _REASON.search(_METHOD.sub("", sentence)) and not _is_boilerplate(sentence):
                    self.sentences.append(Sentence(sentence, page, "other"))

    def _is_over(self, block: Block) -> bool:
        if self._closed_on is None or (block.page or 0) <= self._closed_on + _PAGES_OF_STATEMENTS:
            return False
        if self._contents:
            roles = [heading.role == "statements" for heading in self._contents]
            later = self._contents[roles.index(True) :] if True in roles else []
            if any(heading.opening for heading in later):
                return False
        return any(sentence.section != "other" for sentence in self.sentences) or (
            bool(self._contents) and not any(heading.opening for heading in self._contents) and len(self._contents) > 3
        )


def _is_qualitative(heading: Heading) -> bool:
    """On a summary page 業績の概況 titles a table; these words title prose."""
    return bool(re.search("定性的|分析|説明$|見通し|経営成績(?:及び|および|等の)|当期の概況|事象$", heading.title))


def _titles_table(heading: Heading) -> bool:
    numbered = heading.mark.style in ("dot 1", "round 1") and not heading.name
    return numbered or heading.title.startswith(("[参考", "(参考"))


def _is_boilerplate(sentence: str) -> bool:
    match = wording("boilerplate").search(sentence)
    if match and re.search("とお|通り|お知らせ|参照|ご覧", match[0]):
        return not _REASON.search(sentence)  # 原料高により、予想を次のとおり修正します states a cause all the same
    return bool(match)


def _sentences(text: str, run: Sequence[Block]) -> Iterator[tuple[str, int | None]]:
    """The whole sentences of a mended paragraph, each with the page on which it starts."""
    turned = next((place for place, block in enumerate(run) if block.page != run[0].page), len(run))
    turn = len(text) - sum(len(mend(block.text).strip()) for block in run[turned:])
    for start, end in spans(text):
        piece = text[start:end]
        if start and (note := NOTE.match(piece)):
            piece = _NOTE_NUMBER.sub("", piece[note.end() :])
            if not _REASON.search(piece):
                continue
        sentence = squeeze(without_cells(split_mark(piece)[1] if start and starts_item(piece) else piece))
        if (
            len(sentence) > 4
            and _KANA.search(sentence)
            and (has_ended(sentence) or _PROSE.search(sentence[-4:]) or is_terse(sentence))
        ):
            yield sentence, run[0 if start < turn else min(turned, len(run) - 1)].page
