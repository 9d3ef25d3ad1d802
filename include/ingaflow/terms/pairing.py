"""Scored blocks into terms: each value with its product and its conditions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ingaflow.terms.blocks import Block, Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.labels import bare, product_name, unmarked
from ingaflow.terms.model import CONDITION, PRODUCT

CONDITION_SEPARATOR = " / "
THRESHOLD = 0.35  # below a half, since the best threshold for F is about half the F that is reached
_LONGEST_LABEL = 120
_TITLE_PARTS = re.compile(r"\||│| [-–—] |:")


class Term(NamedTuple):
    """One row. Several conditions are joined by ` / `, outermost first."""

    product: str | None
    attribute: str
    condition: str | None
    value: str


def pair(page: Page, scores: np.ndarray, domain: Domain) -> list[Term]:
    """The terms of a page in its order, each once."""
    products = list(_products(page, scores[:, PRODUCT], domain))
    values = [(int(number), int(column)) for number, column in np.argwhere(scores[:, :CONDITION] >= THRESHOLD)]
    chains = {number: _conditions(page, number, scores, products[number]) for number, _ in values}
    # An outer condition is added only where the inner ones recur under another: 30歳 under 男性 and under 女性.
    outers: dict[tuple[object, ...], set[tuple[str, ...]]] = defaultdict(set)
    for number, column in values:
        inner, every = chains[number]
        outers[products[number], column, inner].add(every)
    terms = []
    for number, column in values:
        inner, every = chains[number]
        rivals = outers[products[number], column, inner]
        conditions = [label for label in every if label in inner or not all(label in other for other in rivals)]
        value = unmarked(page.blocks[number].text).replace("\n", " ")
        attribute = domain.attributes[column].name
        terms.append(Term(products[number], attribute, CONDITION_SEPARATOR.join(conditions) or None, value))
    return list(dict.fromkeys(terms))


def _conditions(
    page: Page, number: int, scores: np.ndarray, product: str | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The innermost conditions over a block (one on each axis of a table), and all of them."""
    block = page.blocks[number]
    labels = {
        other: bare(page.blocks[other].text)
        for other in block.context
        if scores[other, CONDITION] >= 0.5 and len(page.blocks[other].text) <= _LONGEST_LABEL
    }
    found = [other for other, label in labels.items() if label != product]
    axes = [[other for other in found if other in axis][:1] for axis in (block.rows, block.columns)]
    inner = {*found[:1], *axes[0], *axes[1]}
    order = sorted(found, key=lambda other: (other not in block.headings, other in block.columns, other))
    every = tuple(dict.fromkeys(labels[other] for other in order))
    return tuple(dict.fromkeys(labels[other] for other in order if other in inner)), every


def _products(page: Page, scores: np.ndarray, domain: Domain) -> Iterator[str | None]:
    """Each block's product: the nearest that it stands under, else the last one named, else the page's."""
    names = {
        number: product_name(block.text)
        for number, block in enumerate(page.blocks)
        if scores[number] >= 0.5 and may_name(block)
    }
    latest = next(iter(names.values()), None) or _likeliest(page, scores, domain)
    for number, block in enumerate(page.blocks):
        if number in names and block.role != "header":
            latest = names[number]
        yield next((names[other] for other in (number, *block.context) if other in names), latest)


def may_name(block: Block) -> bool:
    return (
        len(block.text) <= _LONGEST_LABEL
        and block.region in ("", "header")
        and (block.role != "text" or not block.link)
    )


def _likeliest(page: Page, scores: np.ndarray, domain: Domain) -> str | None:
    """Where no block is surely a product's name: a likely one, or else the part of the title that is on topic."""
    best = max((number for number, block in enumerate(page.blocks) if may_name(block)), key=scores.item, default=None)
    if best is not None and scores[best] >= 0.1:
        return product_name(page.blocks[best].text)
    parts = [part.strip() for part in _TITLE_PARTS.split(page.title[:_LONGEST_LABEL]) if part.strip()]
    parts = [part for part in parts if domain.topic and domain.topic.search(part)] or parts
    return product_name(parts[0]) if parts else None
