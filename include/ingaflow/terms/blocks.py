"""A page as blocks of text, each with its tag, its depth, and the headings and table headers over it."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple

from ingaflow.terms.markup import HEADING_TAGS, Element, Markup, parse
from ingaflow.terms.tables import Headers, cell_headers

MAX_HEADINGS = 8  # the nearest are kept
Role = Literal["text", "heading", "header"]

_TITLE_TAGS = ("dt", "summary", "caption", "legend", "figcaption")
_TITLE_NAME = re.compile(r"title|ttl|tit\b|head(?!er)|midashi|caption|label|question|\bh[1-6]\b|[-_]q\b|name|trigger")
_TITLE_TEXT = re.compile(r"[■□◆◇▼▽◎★]|【[^】]*】$|<[^>]*>$|〈[^〉]*〉$|《[^》]*》$|\[[^]]*\]$|Q\d*[.: ]|[^。]*\?$")
_REGIONS = {
    "nav": re.compile(r"nav|menu|breadcrumb|pankuzu|topicpath|\btoc\b"),
    "footer": re.compile(r"^footer|\bfooter\b"),
    "aside": re.compile(r"^aside|side(?:bar|\b)|related|widget"),
    "header": re.compile(r"^header|(?<![-_])\bheader\b"),
}
_WALLS = ("td", "th", "li", "dd", "section", "article", "aside", "nav", "footer", "details", "table")


@dataclass(frozen=True, slots=True)
class Block:
    """One run of text. `headings`, `rows` and `columns` are numbers of other blocks, outermost first."""

    text: str
    tag: str
    depth: int
    role: Role
    link: bool
    region: str  # nav, footer, aside, header, or empty in the body of the page
    headings: tuple[int, ...]
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    list_start: int | None  # the first block of the list that it is in

    @property
    def context(self) -> list[int]:
        """Every block that it stands under, nearest first."""
        return sorted({*self.headings, *self.rows, *self.columns}, reverse=True)


class Page(NamedTuple):
    title: str
    blocks: list[Block]


class _Place(NamedTuple):
    """What an element passes on to all that is inside it."""

    region: str = ""
    cell: Headers = Headers()
    cell_start: int | None = None
    outer: tuple[int, ...] = ()  # the headers of the cells that hold its table
    list_start: int | None = None


class _Heading(NamedTuple):
    number: int
    end: int  # the first block that it does not reach
    level: int  # 1 to 6, or 0 where only its look makes it a heading
    look: tuple[object, ...]
    parent: Element | None


def cut(html: str) -> Page:
    """The blocks of a page, in order."""
    markup = parse(html)
    offsets = [0, *accumulate(len(run.text) for run in markup.runs)]
    places = _places(markup, offsets)
    blocks: list[Block] = []
    headings: list[_Heading] = []
    for number, run in enumerate(markup.runs):
        place = places.get(run.element, _Place())
        headings = [heading for heading in headings if heading.end > number]
        is_header = place.cell.is_header and place.cell_start == number
        heading = None if is_header else _heading(markup, number, offsets)
        if heading:
            headings = _above(heading, headings)
        rows = place.cell.rows
        if place.cell.is_header and not is_header and place.cell_start is not None:
            rows = (*rows, place.cell_start)
        over = sorted({*place.outer, *(heading.number for heading in headings)})[-MAX_HEADINGS:]
        role: Role = "header" if is_header else "heading" if heading else "text"
        element = run.element.heading or run.element
        position = (tuple(over), rows, place.cell.columns, place.list_start)
        blocks.append(Block(run.text, element.tag, element.depth, role, run.link, place.region, *position))
        if heading:
            headings = [*headings, heading][-MAX_HEADINGS:]
    return Page(markup.title, blocks)


def _places(markup: Markup, offsets: list[int]) -> dict[Element | None, _Place]:
    headers = cell_headers(markup)
    places: dict[Element | None, _Place] = {}
    for element in markup.elements:
        if element.first == element.end:
            continue
        place = places.get(element.parent, _Place())
        if element.tag in ("td", "th"):
            outer = (*place.outer, *place.cell.rows, *place.cell.columns)[-MAX_HEADINGS:]
            place = _Place(place.region, headers.get(element, Headers()), element.first, outer)
        elif element.tag in ("ul", "ol"):
            place = place._replace(list_start=element.first)
        # <div class="with-sidebar"> around the whole page is no sidebar.
        if not place.region and 2 * (offsets[element.end] - offsets[element.first]) < offsets[-1]:
            name = f"{element.tag} {element.names}"
            if region := next((region for region, pattern in _REGIONS.items() if pattern.search(name)), ""):
                place = place._replace(region=region)
        places[element] = place
    return places


def _heading(markup: Markup, number: int, offsets: list[int]) -> _Heading | None:
    """The block as a heading, if its tag, class, look or place makes it one."""
    run = markup.runs[number]
    element = run.element.heading or run.element
    level = HEADING_TAGS.index(element.tag) + 1 if element.tag in HEADING_TAGS else 0
    if len(run.text) > (120 if level or element.tag in _TITLE_TAGS or run.text.endswith("?") else 45):
        return None
    outermost = element  # the largest element that holds this block alone
    tags, names = [element.tag], [run.names, element.names]
    while (parent := outermost.parent) and parent.end - parent.first == 1 and outermost.tag not in _WALLS:
        outermost = parent
        tags.append(parent.tag)
        names.append(parent.names)
    holder = outermost if outermost.end > number + 1 or outermost.tag in _WALLS else outermost.parent
    if holder is None:
        return None
    if level:
        holder = _section(holder, level, number, offsets)
        return _Heading(number, len(markup.runs) if level == 1 else holder.end, level, (), outermost.parent)
    marked = _TITLE_TEXT.match(run.text)
    if not any(tag in _TITLE_TAGS for tag in tags):
        if outermost.tag == "li" and holder is outermost and marked and run.text[0] in "【<〈《[":
            holder = outermost.parent or holder  # <li>【夫婦コース】</li> and then its text
        if run.text.endswith("。") and not run.text.startswith("Q") or run.text.startswith(("※", "*", "・")):
            return None
        if not (marked or run.bold or _TITLE_NAME.search(" ".join(names)) or _opens(holder, markup, number)):
            return None
    if holder.end <= number + 1:
        return None
    look = (element.tag, element.depth, run.bold, run.text[0] if marked and not run.text[0].isalnum() else "")
    return _Heading(number, holder.end, 0, look, outermost.parent)


def _section(holder: Element, level: int, number: int, offsets: list[int]) -> Element:
    """The element that a heading tag reaches through: a box with only a subtitle beside it is too small."""
    least = 60 if level <= 2 else 1
    while holder.parent and holder.parent.tag:
        following = offsets[holder.end] - offsets[min(number + 1, holder.end)]
        is_banner = holder.tag in ("header", "hgroup") or _TITLE_NAME.search(holder.names)
        if following >= (1 if holder.tag in _WALLS else 200 if is_banner else least):
            break
        holder = holder.parent
    return holder


def _opens(holder: Element, markup: Markup, number: int) -> bool:
    """Whether a short line with no markup of its own starts a card, or introduces a list or a table."""
    run = markup.runs[number]
    if len(run.text) > 30 or run.link or holder.end <= number + 1 or re.search(r"\d[万千億]?円|[、:]|\d-\d", run.text):
        return False
    following = markup.runs[number + 1].element
    if following.first == number + 1 and following.tag in ("li", "th", "td", "dt") and run.element.tag != following.tag:
        return run.element.tag not in ("td", "dd") or holder is run.element
    return holder.first == number and holder.tag not in ("ul", "ol", "tr", "body", "td", "th", "dd")


def _above(heading: _Heading, headings: list[_Heading]) -> list[_Heading]:
    """The open headings that stay over a new one."""
    for position, other in enumerate(headings):
        if heading.level:
            closes = other.level >= heading.level or (not other.level and other.parent is heading.parent)
        else:
            closes = other.look == heading.look
        if closes:
            return headings[:position]
    return headings
