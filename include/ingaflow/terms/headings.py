"""Which blocks are headings, and how far each one reaches. Many sites use no heading tags at all."""

import re
from itertools import accumulate
from typing import NamedTuple

from ingaflow.terms.markup import HEADING_TAGS, Element, Markup, Run
from ingaflow.terms.tables import AMOUNT

_TITLE_TAGS = ("dt", "summary", "caption", "legend", "figcaption")
_TITLE_NAME = re.compile(
    r"title|ttl|tit\b|head(?!er)|midashi|caption|label|question|\bh[1-6]\b|[-_]q\b|name|bold|shaded"
)
_TITLE_TEXT = re.compile(r"[■□◆◇▼▽◎★]|【[^】]*】$|<[^>]*>$|〈[^〉]*〉$|《[^》]*》$|\[[^]]*\]$|Q\d*[.: ]|[^。]*\?$")
_NO_TITLE = re.compile(rf"{AMOUNT.pattern}|[、:]|\d-\d")
_NUMBERED = re.compile(r"\d{1,2}\.(?!\d)")
_CELLS = ("td", "th", "dd")
_WALLS = (*_CELLS, "li", "section", "article", "aside", "nav", "footer", "details", "table")


class Heading(NamedTuple):
    number: int
    end: int  # the first block that it does not reach
    level: int  # 1 to 6, or 0 where only its look makes it a heading
    look: tuple[object, ...]
    parent: Element | None

    def above(self, headings: list["Heading"]) -> list["Heading"]:
        """Those of the open headings that stay over this one."""
        for position, other in enumerate(headings):
            if self.level:
                closes = other.level >= self.level or (not other.level and other.parent is self.parent)
            else:
                closes = other.look == self.look
            if closes:
                return headings[:position]
        return headings


def _level(run: Run) -> int:
    return HEADING_TAGS.index(run.element.heading.tag) + 1 if run.element.heading else 0


def _title_class(names: str) -> str:
    """`ttl-large` and `ttl-small` are two ranks of heading, but `ttl01` and `ttl02` may be one."""
    return next((name.rstrip("0123456789") for name in names.split() if _TITLE_NAME.search(name)), "")


def _are_icons(runs: list[Run]) -> bool:
    """Three words that look alike, such as 火災, 落雷 and 盗難: the first does not head the others."""
    are_words = all(len(run.text) <= 8 and not any(map(str.isdigit, run.text)) for run in runs)
    return len(runs) == 3 and are_words and len({(run.element.tag, run.element.names) for run in runs}) == 1


class Outline:
    """The headings of one page."""

    def __init__(self, markup: Markup) -> None:
        self.runs = markup.runs
        self.offsets = [0, *accumulate(len(run.text) for run in self.runs)]
        levels = [_level(run) for run in self.runs]
        # For each level, the number of heading tags of that rank or higher before each run.
        self.counts = {top: [0, *accumulate(0 < level <= top for level in levels)] for top in set(levels)}

    def heading(self, number: int) -> Heading | None:
        """The block as a heading, if its tag, class, look or place makes it one."""
        run = self.runs[number]
        outermost = run.element.heading or run.element  # becomes the largest element that holds this block alone
        wrappers = [outermost]
        while (parent := outermost.parent) and parent.end - parent.first == 1 and outermost.tag != "dd":
            outermost = parent
            wrappers.append(parent)
        holder = outermost if outermost.end > number + 1 or outermost.tag in _WALLS else outermost.parent
        is_title = any(element.tag in _TITLE_TAGS for element in wrappers)
        level = _level(run)
        if holder is None or len(run.text) > (120 if level or is_title or run.text.endswith("?") else 45):
            return None
        if level:
            end = len(self.runs) if level == 1 else self._section(holder, level, number).end
            return Heading(number, end, level, (), outermost.parent)
        if outermost.tag == "li" and (whole := outermost.parent) and whole.end > number + 1:
            is_loose = self.runs[number + 1].element is whole  # <li>被保険者</li>, and then its text
            if (is_loose and len(run.text) <= 20) or (run.text[0], run.text[-1]) == ("【", "】"):
                holder, is_title = whole, True
        mark = self._mark(number)
        if mark and holder.tag == "p" and holder.first == number and holder.parent:
            holder = holder.parent  # <p>■補償<br>…</p> goes on in the next paragraph
        if mark == "?" and holder.end == number + 1 and holder.first == number - 1 and holder.parent:
            holder = holder.parent  # a box with a "Q" and the question, and then one with the answer
        if holder.end <= number + 1:
            return None
        names = " ".join([run.names, *(element.names for element in wrappers)])
        if is_title or self._looks_like_title(number, holder, bool(mark), names):
            look = (run.element.tag, run.element.depth, run.bold, mark, _title_class(names))
            return Heading(number, holder.end, 0, look, outermost.parent)
        following = self.runs[number + 1].text
        if len(run.text) <= 20 >= len(following) and AMOUNT.search(following) and not AMOUNT.search(run.text):
            return Heading(number, number + 2, 0, ("caption",), holder)  # 入院, and then 5,000円
        return None

    def _mark(self, number: int) -> str:
        """What sets the text itself apart: ■, 【, a question, or a number that its neighbours lack."""
        text = self.runs[number].text
        if self.runs[number].image:
            return "" if any(map(_level, self.runs[number + 1 : number + 2])) else "img"
        if _TITLE_TEXT.match(text):
            return "?" if text[0].isalnum() else text[0]
        numbered = [run for run in self.runs[max(number - 1, 0) : number + 2] if _NUMBERED.match(run.text)]
        return "1." if numbered == [self.runs[number]] else ""

    def _looks_like_title(self, number: int, holder: Element, marked: bool, names: str) -> bool:
        run, following = self.runs[number : number + 2]
        is_sentence = run.text.endswith("。") and not run.text.startswith("Q")
        if is_sentence or run.text.startswith(("※", "*", "・")) or not any(map(str.isalpha, run.text)):
            return False
        if marked or run.bold or _TITLE_NAME.search(names):
            return True
        if run.element.tag == "td" and holder is not run.element:
            return False  # a plain row of a table with one column
        # What is left is a short line with no markup of its own. Before a heading tag, it is a badge.
        if len(run.text) > 30 or run.link or _NO_TITLE.search(run.text) or _level(following):
            return False
        own, other = run.element, following.element
        is_noun = own.tag != "li" and not "ぁ" <= run.text[-1] <= "ん"
        stands_out = is_noun or (own.tag, own.names) != (other.tag, other.names)
        if stands_out and len(run.text) <= 20 and following.text.endswith("。"):
            return True
        if other.first == number + 1 and other.tag in ("li", "th", "td", "dt") and own.tag != other.tag:
            is_figure = any(map(str.isdigit, run.text))
            return not is_figure and (own.tag not in _CELLS or holder is own)  # it introduces a list or a table
        if _are_icons(self.runs[number : min(number + 3, holder.end)]):
            return False
        starts_card = self.offsets[number] - self.offsets[holder.first] <= 2  # after an icon or a number at most
        return starts_card and holder.tag not in ("ul", "ol", "tr", "body", *_CELLS)

    def _section(self, holder: Element, level: int, number: int) -> Element:
        """The element that a heading tag reaches through. A box with only a subtitle beside it is too small."""
        counts = self.counts[level]
        while (parent := holder.parent) and parent.tag:
            following = self.offsets[holder.end] - self.offsets[min(number + 1, holder.end)]
            is_banner = holder.tag in ("header", "hgroup") or _TITLE_NAME.search(holder.names)
            least = 200 if is_banner else 60 if level <= 2 else 1
            heads_parent = number - parent.first <= 2 and counts[parent.end] - counts[parent.first] == 1
            if following and (holder.tag in _WALLS or (following >= least and not heads_parent)):
                break
            holder = parent
        return holder
