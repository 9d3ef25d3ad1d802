"""Which product each block of a page is about."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ingaflow.japanese.normalize import fold
from ingaflow.terms.blocks import Block, Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.labels import LONGEST_LABEL, product_name, title_names, title_parts, titled_name
from ingaflow.terms.markup import HEADING_TAGS

SURE = 0.5
_POSSIBLE = 0.01


def block_products(page: Page, scores: np.ndarray, domain: Domain) -> Iterator[str | None]:
    """Each block's product: the nearest that it stands under, else the last one named, else the page's."""
    possible = {n: block for n, block in enumerate(page.blocks) if scores[n] >= _POSSIBLE and may_name(block)}
    sure = [number for number in possible if scores[number] >= SURE]
    # Among headings that name products, one with an unfamiliar name does too.
    looks = Counter(_look(possible[number]) for number in sure if possible[number].role != "text")
    names = {
        number: product_name(block.text)
        for number, block in enumerate(page.blocks)
        if (number in possible and scores[number] >= SURE)
        or (looks[_look(block)] > 1 and may_name(block) and (number in possible or _is_unfamiliar(block, domain)))
    }
    titled = title_names(page.title)
    subjects = [
        (number, name)
        for number, block in possible.items()
        if (name := titled_name(block.text, titled)) and (number in names or _is_unfamiliar(block, domain))
    ]
    if subjects:  # The title and the body agree, so other names are of its parts, unless they are a series of its rank.
        subject = subjects[0][0]
        has_parts = subject in sure  # 取扱商品 is in the title too, and what stands under it is products
        names = {
            number: name
            for number, name in names.items()
            if looks[_look(block := page.blocks[number])] > 1 and not (has_parts and _is_part(block, subject))
        }
        names = dict(sorted((names | dict(subjects[:1])).items()))
    names = _without_aliases(names, page)
    latest = next(iter(names.values()), None) or _page_product(page, possible, scores, domain)
    for number, block in enumerate(page.blocks):
        if number in names and block.role != "header":
            latest = names[number]
        yield next((names[other] for other in (number, *block.context) if other in names), latest)


def _is_part(block: Block, subject: int) -> bool:
    """It stands in a section of the subject: 自動車保険 > 補償内容 > 車両保険."""
    return subject in block.headings[:-1]


def _without_aliases(names: dict[int, str], page: Page) -> dict[int, str]:
    """A name on the line under another is its subtitle, and one that holds a shorter name is a slogan about it."""
    kept = {
        number: name
        for number, name in names.items()
        if number - 1 not in names or page.blocks[number].role == "header" or page.blocks[number].tag in HEADING_TAGS
    }
    known = set(kept.values())
    return {
        number: next((name[:end] for end in range(4, len(name)) if name[:end] in known and _is_prose(name[end:])), name)
        for number, name in kept.items()
    }


def _is_prose(text: str) -> bool:
    return any(particle in text for particle in "はがをにでの")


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
    parts = title_parts(page.title)
    quoted = [part for part in parts if "「" in part]
    texts = quoted or ([possible[max(fitting, key=scores.item)].text] if fitting else parts)
    return product_name(texts[0]) if texts else None
