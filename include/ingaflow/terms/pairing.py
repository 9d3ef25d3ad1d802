"""Scored blocks into terms: each value with its product and its conditions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ingaflow.japanese.normalize import fold
from ingaflow.terms.blocks import Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.labels import LONGEST_LABEL, bare, unmarked
from ingaflow.terms.model import CONDITION, PRODUCT
from ingaflow.terms.products import SURE, block_products
from ingaflow.terms.tables import AMOUNT

CONDITION_SEPARATOR = " / "
THRESHOLD = 0.3  # below a half, since the best threshold for F is about half the F that is reached
CONDITION_THRESHOLD = 0.35
_LONGEST_CARD_TITLE = 24


class Term(NamedTuple):
    """One row. Several conditions are joined by ` / `, outermost first."""

    product: str | None
    attribute: str
    condition: str | None
    value: str


class _Value(NamedTuple):
    number: int
    product: str | None
    attribute: str
    conditions: dict[int, str]  # by block, in the order in which they are printed
    inner: set[int]  # the nearest of them, and the nearest on each axis of a table


def pair(page: Page, scores: np.ndarray, domain: Domain) -> list[Term]:
    """The terms of a page in its order, each once."""
    products = list(block_products(page, scores[:, PRODUCT], domain))
    values = [
        _Value(number, products[number], domain.attributes[column].name, *_conditions(page, number, scores, products))
        for number, column in np.argwhere(scores[:, :CONDITION] >= THRESHOLD).tolist()
        if page.blocks[number].tag != "img"
    ]
    _add_card_titles(values, page, domain)
    outer = _telling(values)
    terms = []
    for value in values:
        labels = (label for number, label in value.conditions.items() if number in value.inner or number in outer)
        condition = CONDITION_SEPARATOR.join(dict.fromkeys(labels)) or None
        text = unmarked(page.blocks[value.number].text).replace("\n", " ")
        terms.append(Term(value.product, value.attribute, condition, text))
    return list(_new(terms))


def _add_card_titles(values: list[_Value], page: Page, domain: Domain) -> None:
    """Where like cards each give an amount for one attribute, their titles are conditions, whatever the words."""
    series: dict[tuple[object, ...], list[tuple[_Value, int, str]]] = defaultdict(list)
    for value in values:
        block = page.blocks[value.number]
        if value.inner or not block.context or not AMOUNT.search(block.text):
            continue
        title = page.blocks[number := block.context[0]]
        label = bare(title.text)
        is_free = len(label) <= _LONGEST_CARD_TITLE and not domain.named(fold(label)) and not label.endswith("?")
        if is_free and label != value.product:
            series[value.product, value.attribute, title.tag, title.depth].append((value, number, label))
    for cards in series.values():
        if len({label for _, _, label in cards}) > 1:
            for value, number, label in cards:
                value.conditions[number] = label
                value.inner.add(number)


def _telling(values: list[_Value]) -> set[int]:
    """The outer conditions that tell like values apart: 男性 and 女性, where each has a row 30歳."""
    alike: dict[tuple[object, ...], list[_Value]] = defaultdict(list)
    for value in values:
        if value.inner:
            alike[value.product, value.attribute, frozenset(value.conditions[n] for n in value.inner)].append(value)
    telling = set()
    for group in alike.values():
        shared = set.intersection(*(set(value.conditions.values()) for value in group))
        telling |= {number for value in group for number, label in value.conditions.items() if label not in shared}
    return telling


def _new(terms: list[Term]) -> Iterator[Term]:
    """Pages repeat themselves for narrow screens, often cut differently: `TEL 03 FAX 04`, then `TEL 03`."""
    said: dict[tuple[str | None, ...], set[str]] = defaultdict(set)
    for term in terms:
        words = set(term.value.split())
        if not words <= said[term[:3]]:
            said[term[:3]] |= words
            yield term


def _conditions(
    page: Page, number: int, scores: np.ndarray, products: list[str | None]
) -> tuple[dict[int, str], set[int]]:
    block, product = page.blocks[number], products[number] or ""

    def is_part(other: int) -> bool:
        """It reads like a product's name, but stands inside another product."""
        label = page.blocks[other]
        is_inside = bool(label.headings) and products[other] == product
        return is_inside and scores[other, PRODUCT] >= SURE and product not in bare(label.text)

    labels = {
        other: bare(page.blocks[other].text)
        for other in block.context
        if (scores[other, CONDITION] >= CONDITION_THRESHOLD or is_part(other))
        and len(page.blocks[other].text) <= LONGEST_LABEL
    }
    found = [other for other, label in labels.items() if label != product]
    axes = [[other for other in found if other in axis][:1] for axis in (block.rows, block.columns)]
    order = sorted(found, key=lambda other: (other not in block.headings, other in block.columns, other))
    return {other: labels[other] for other in order}, {*found[:1], *axes[0], *axes[1]}
