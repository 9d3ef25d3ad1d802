"""A chain as a tree that grows where it is clicked. The address lists the nodes that were opened."""

from collections import Counter
from functools import partial
from itertools import dropwhile

import pyarrow as pa
from fastapi import APIRouter, Response

from ingaflow.query.chain import chain_table
from ingaflow.query.evidence import Row
from ingaflow.web.pages.topic import suggestions
from ingaflow.web.visit import TEMPLATES, Refusal, Visit, Visiting

router = APIRouter()
WIDTHS = ("6", "12", "24")
MOST_OPENED = 40
_GLIMPSE = 2
TEMPLATES.globals |= {"WIDTHS": WIDTHS}


@router.get("/chain")
def chain(visit: Visiting) -> Response:
    start = {"text": visit.text("q"), "pair": visit.text("pair"), "company": visit.text("company")}
    kind = next((kind for kind in start if start[kind]), None)
    if kind is None:
        return visit.page(suggestions=suggestions(visit))
    opened = list(dict.fromkeys(visit.query.getlist("open")))
    if len(opened) > MOST_OPENED:
        raise Refusal("many_opened", most=MOST_OPENED)
    walk = _walk(visit)
    first = walk(**{kind: start[kind]}, depth=2)
    links = _previewed(first.to_pylist())
    for pair_id in opened:
        links = _grown(links, pair_id, walk)
    if visit.wants_csv:
        return visit.csv("chain", pa.Table.from_pylist(links, first.schema))
    return visit.page(
        start=start[kind], kind=kind, links=links, tree=_tree(links), opened=opened, toward=_toward(visit)
    )


@router.get("/chain/branch")
def branch(visit: Visiting) -> Response:
    """The links of one node, which the page's script puts in its place."""
    links = _walk(visit)(pair=visit.text("node"), depth=1).to_pylist()
    return visit.page(tree=_tree(links), opened=[], toward=_toward(visit))


def _toward(visit: Visit) -> str:
    return "causes" if visit.text("toward") == "causes" else "effects"


def _walk(visit: Visit) -> "partial[pa.Table]":
    width = visit.text("width")
    return partial(
        chain_table,
        as_of=visit.day("as_of", last=True),
        since=visit.day("from"),
        width=int(width if width in WIDTHS else WIDTHS[0]),
        data=visit.lake.address,
        toward=_toward(visit),
    )


def _previewed(links: list[Row]) -> list[Row]:
    """The first round whole, and a glimpse of the second, so that one busy node does not push the others off screen."""
    shown: Counter[str] = Counter()
    kept = []
    for link in links:
        shown[link["parent_pair_id"]] += 1
        if link["depth"] == 1 or shown[link["parent_pair_id"]] <= _GLIMPSE:
            kept.append(link)
    return kept


def _grown(links: list[Row], pair_id: str, walk: "partial[pa.Table]") -> list[Row]:
    """The links, depth first, with a whole round below one node in place of what was there."""
    place = next((place for place, link in enumerate(links) if link["pair_id"] == pair_id), None)
    if place is None:  # the lake has changed since the address was made
        return links
    depth = links[place]["depth"]
    below = [row | {"depth": depth + 1} for row in walk(pair=pair_id, depth=1).to_pylist()]
    return [*links[: place + 1], *below, *dropwhile(lambda row: row["depth"] > depth, links[place + 1 :])]


def _tree(links: list[Row]) -> list[Row]:
    """Depth-first rows, nested under `children`."""
    levels: list[list[Row]] = [[]]
    for link in links:
        node: Row = link | {"children": []}
        del levels[link["depth"] :]
        levels[-1].append(node)
        levels.append(node["children"])
    return levels[0]
