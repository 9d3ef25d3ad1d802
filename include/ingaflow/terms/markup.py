"""HTML into elements and the runs of text between block-level tags, in one pass."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from lxml import etree

from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import mend
from ingaflow.terms.lines import Line, block_starts

MAX_DEPTH = 1_000
MAX_ELEMENTS = 300_000
MAX_RUNS = 30_000

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = re.compile(
    "a|abbr|b|bdi|big|br|cite|code|data|del|em|font|i|img|ins|kbd|label|mark|nobr|picture|q|rb|ruby|s|small|source|"
    "span|strike|strong|sub|sup|time|tt|u|var|wbr"
)
_UNSEEN = re.compile("script|style|template|noscript|svg|iframe|select|textarea|rt|rp|title")
# NFKC would turn ①500万円 into 1500万円.
_CIRCLED = {
    code: f"({number})" for first in (0x2460, 0x2776) for number, code in enumerate(range(first, first + 10), 1)
}
_CIRCLED |= {0x2460 + number - 1: f"({number})" for number in range(11, 21)}
# Alt text that may be a heading: short, Japanese, and no description of a picture.
_WORDING = re.compile(r"(?!.*(?:イメージ|写真|画像|イラスト|アイコン|ロゴ|バナー|矢印|様子|図$))(?=.*[ぁ-鿿]).{2,30}")
_BREAK = "\u2028"
_BREAKS = re.compile(f" ?{_BREAK}[ {_BREAK}]*")
_SPACES = re.compile(rf"[^\S{_BREAK}]+")


@dataclass(slots=True, eq=False)
class Element:
    """One tag. It holds the runs [first, end)."""

    tag: str
    names: str = ""  # class and id
    parent: "Element | None" = None
    depth: int = 0
    first: int = 0
    end: int = 0
    rowspan: int = 1
    colspan: int = 1
    link: bool = False  # these four hold for all that is inside
    bold: bool = False
    unseen: bool = False
    heading: "Element | None" = None


@dataclass(frozen=True, slots=True)
class Run:
    """Text that no block-level tag interrupts. A <br> is a newline; `link` and `bold` describe most of it."""

    text: str
    element: Element
    link: bool
    bold: bool
    names: str  # the class and id of the inline element that holds all of it
    image: bool  # it is alt text


@dataclass(slots=True)
class Markup:
    title: str = ""
    elements: list[Element] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)


_Piece = tuple[str, Element]  # text, and the innermost tag around it


def tidy(text: str) -> str:
    """NFKC with single spaces."""
    return _BREAKS.sub("\n", _SPACES.sub(" ", mend(text.translate(_CIRCLED)))).strip()


def parse(html: str) -> Markup:
    """Cut a page. Parser events, unlike an HTML5 tree, come in linear time however the tags nest."""
    parser = etree.HTMLParser(target=_Cutter(), encoding="utf-8", huge_tree=True)
    parser.feed(html.encode(errors="replace") or b" ")
    return parser.close()


def _span(text: str | None, zero: int) -> int:
    digits = (text or "").strip()[:6]
    return (int(digits) or zero) if digits.isdecimal() else 1


def _seen(pieces: list[_Piece]) -> list[_Piece]:
    """Alt text stands in only for no text."""
    has_text = any(owner.tag != "img" and text.strip() for text, owner in pieces)
    return [piece for piece in pieces if piece[1].tag != "img"] if has_text else pieces


def _run(pieces: list[_Piece], element: Element) -> Run:
    pieces = _seen(pieces)
    sizes = [(size, owner) for text, owner in pieces if (size := len(text.strip()))]
    most = 0.8 * sum(size for size, _ in sizes)
    return Run(
        tidy("".join(text for text, _ in pieces)),
        element,
        link=sum(size for size, owner in sizes if owner.link) > most,
        bold=sum(size for size, owner in sizes if owner.bold) > most,
        names=sizes[0][1].names if len(sizes) == 1 else "",
        image=bool(sizes) and sizes[0][1].tag == "img",
    )


def _parts(pieces: list[_Piece], element: Element) -> list[list[_Piece]]:
    """The text between two block-level tags, divided where its line breaks stand for such tags."""
    breaks = [number + 1 for number, (text, _) in enumerate(pieces) if text == _BREAK]
    if not breaks or element.heading or element.tag in ("th", "dt"):
        return [pieces]
    edges = [0, *breaks, len(pieces)]
    runs = [_run(pieces[start:end], element) for start, end in pairwise(edges)]
    starts = block_starts([Line(run.text, run.bold or run.image, run.link) for run in runs])
    return [pieces[edges[start] : edges[end]] for start, end in pairwise([*starts, len(runs)])]


class _Cutter:
    """An lxml parser target."""

    def __init__(self) -> None:
        self.markup = Markup()
        self.open = Element("")
        self.blocks = [self.open]
        self.pieces: list[_Piece] = []
        self.title: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        parent = self.open
        if parent.depth >= MAX_DEPTH:
            raise IngaflowError(f"tags are nested more than {MAX_DEPTH:,} deep")
        if len(self.markup.elements) >= MAX_ELEMENTS:
            raise IngaflowError(f"the page has more than {MAX_ELEMENTS:,} tags")
        is_unseen = bool(_UNSEEN.fullmatch(tag))
        is_block = not is_unseen and not _INLINE.fullmatch(tag)
        if is_block:
            self._cut()
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}"[:200].strip().lower()
        if tag == "td" and "bgcolor" in attributes:
            names += " shaded"
        element = self.open = Element(tag, names, parent, parent.depth + 1, len(self.markup.runs))
        self.markup.elements.append(element)
        element.link = parent.link or (tag == "a" and "href" in attributes)
        element.bold = parent.bold or tag in ("b", "strong", "u")
        element.unseen = parent.unseen or is_unseen
        element.heading = element if tag in HEADING_TAGS else parent.heading
        if is_block:
            self.blocks.append(element)
        if tag in ("td", "th"):
            element.rowspan = _span(attributes.get("rowspan"), MAX_ELEMENTS)
            element.colspan = _span(attributes.get("colspan"), 1)
        elif tag == "br":
            self.data(_BREAK)
        elif tag == "img" and not element.unseen:
            alt = attributes.get("alt", "")
            if element.heading or (not element.link and _WORDING.fullmatch(alt)):
                self.pieces.append((alt, element))

    def data(self, text: str) -> None:
        if not self.open.unseen:
            self.pieces.append((text, self.open))
        elif self.open.tag == "title" and not self.markup.runs and self.open.depth <= 3:
            self.title.append(text)

    def end(self, tag: str) -> None:
        element = self.open
        if element.parent is None:
            return
        if element is self.blocks[-1]:
            self._cut()
            self.blocks.pop()
        element.end = len(self.markup.runs)
        self.open = element.parent

    def close(self) -> Markup:
        self.markup.title = tidy("".join(self.title))
        return self.markup

    def _cut(self) -> None:
        pieces, self.pieces = self.pieces, []
        if not any(text.strip() for text, _ in pieces):
            return
        runs = (_run(part, self.blocks[-1]) for part in _parts(pieces, self.blocks[-1]))
        self.markup.runs += [run for run in runs if run.text]
        if len(self.markup.runs) > MAX_RUNS:
            raise IngaflowError(f"the page has more than {MAX_RUNS:,} blocks of text")
