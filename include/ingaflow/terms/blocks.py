"""A page as blocks of text, each with its tag, its depth, and the headings and table headers over it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ingaflow.terms.grids import retag_grids
from ingaflow.terms.headings import Heading, Outline
from ingaflow.terms.markup import Element, Markup, parse
from ingaflow.terms.tables import Headers, cell_headers

MAX_HEADINGS = 8  # the nearest are kept
Role = Literal["text", "heading", "header"]

_REGIONS = {
    "nav": re.compile(r"nav|menu|breadcrumb|pankuzu|topic.?path|\btoc\b"),
    "footer": re.compile(r"^footer|\bfooter\b"),
    "aside": re.compile(r"^aside|side(?:bar|\b)|related|widget"),
    "header": re.compile(r"^header|(?<![-_])\bheader\b"),
}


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
    div_end: int | None  # the first block after its nearest <div>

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
    div_end: int | None = None


def cut(html: str) -> Page:
    """The blocks of a page, in order."""
    markup = parse(html)
    retag_grids(markup)
    outline = Outline(markup)
    places = _places(markup, outline.offsets)
    # Where most of a page is cards that are links as a whole, they are its content and not its menu.
    has_cards = 2 * sum(len(run.text) for run in markup.runs if run.element.link) > outline.offsets[-1]
    blocks: list[Block] = []
    headings: list[Heading] = []
    for number, run in enumerate(markup.runs):
        place = places.get(run.element, _Place())
        headings = [heading for heading in headings if heading.end > number]
        is_header = place.cell.is_header and place.cell_start == number
        heading = None if is_header else outline.heading(number)
        if heading:
            headings = heading.above(headings)
        rows = place.cell.rows
        if place.cell.is_header and not is_header and place.cell_start is not None:
            rows = (*rows, place.cell_start)
        over = sorted({*place.outer, *(heading.number for heading in headings)})[-MAX_HEADINGS:]
        role: Role = "header" if is_header else "heading" if heading else "text"
        element = run.element.heading or run.element
        position = (tuple(over), rows, place.cell.columns, place.list_start, place.div_end)
        link = run.link and not (has_cards and run.element.link)
        tag = "img" if run.image and not run.element.heading else element.tag
        blocks.append(Block(run.text, tag, element.depth, role, link, place.region, *position))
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
            place = _Place(place.region, headers.get(element, Headers()), element.first, outer, None, place.div_end)
        elif element.tag in ("ul", "ol"):
            place = place._replace(list_start=element.first)
        elif element.tag == "div":
            place = place._replace(div_end=element.end)
        # <div class="with-sidebar"> around the whole page is no sidebar.
        if not place.region and 2 * (offsets[element.end] - offsets[element.first]) < offsets[-1]:
            name = f"{element.tag} {element.names}"
            if region := next((region for region, pattern in _REGIONS.items() if pattern.search(name)), ""):
                place = place._replace(region=region)
        places[element] = place
    return places
