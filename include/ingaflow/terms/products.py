"""Which product each block of a page is about."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ingaflow.japanese.normalize import fold
from ingaflow.terms.blocks import Block, Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.labels import LONGEST_LABEL, product_name, title_parts
from ingaflow.terms.markup import HEADING_TAGS

_SURE = 0.5
_POSSIBLE = 0.02


def block_products(page: Page, scores: np.ndarray, domain: Domain) -> Iterator[str | None]:
    """Each block's product: the nearest that it stands under, else the last one named, else the page's."""
    possible = {n: block for n, block in enumerate(page.blocks) if scores[n] >= _POSSIBLE and may_name(block)}
    sure = [number for number in possible if scores[number] >= _SURE]
    # Among headings that name products, one with an unfamiliar name does too.
    looks = Counter(_look(possible[number]) for number in sure if possible[number].role != "text")
    names = {
        number: product_name(block.text)
        for number, block in enumerate(page.blocks)
        if (number in possible and scores[number] >= _SURE)
        or (looks[_look(block)] > 1 and may_name(block) and (number in possible or _is_unfamiliar(block, domain)))
    }
    latest = next(iter(names.values()), None) or _page_product(page, possible, scores, domain)
    for number, block in enumerate(page.blocks):
        if number in names and block.role != "header":
            latest = names[number]
        yield next((names[other] for other in (number, *block.context) if other in names), latest)


def may_name(block: Block) -> bool:
    """A link in a menu names another page's product, and a slogan names none."""
    is_menu = block.region not in ("", "header") or (block.link and block.tag not in HEADING_TAGS)
    return len(block.text) <= LONGEST_LABEL and not is_menu and not block.text.endswith(("。", "!", "?"))


def _is_unfamiliar(block: Block, domain: Domain) -> bool:
    text = fold(block.text)
    return not domain.named(text) and not domain.marked(text)


def _look(block: Block) -> tuple[str, str, int]:
    return block.role, block.tag, block.depth


def _page_product(page: Page, possible: dict[int, Block], scores: np.ndarray, domain: Domain) -> str | None:
    """Where no block is surely a product's name: the likeliest that is on topic, or else the start of the title."""
    fitting = [
        n for n, block in possible.items() if block.tag == "h1" or (domain.topic and domain.topic.search(block.text))
    ]
    texts = [possible[max(fitting, key=scores.item)].text] if fitting else title_parts(page.title)
    return product_name(texts[0]) if texts else None
