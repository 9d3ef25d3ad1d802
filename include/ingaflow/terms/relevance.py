"""Whether a page describes a product at all: three tests, the cheapest first."""

import re

import numpy as np

from ingaflow.terms.blocks import Block, Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.model import CONDITION

TOPIC_DENSITY = 0.003  # topic words for each character of the body
MOST_AGAINST = 0.5  # of the body's characters
LEAST_STATED = 0.12  # likewise
LEAST_VALUES = 2
_ESCAPED = re.compile(r"&#\w{5};&#")  # Japanese saved as character references hides its words


def mentions_topic(html: str, domain: Domain) -> bool:
    """Before parsing."""
    return domain.topic is None or bool(domain.topic.search(html) or _ESCAPED.search(html))


def on_topic(page: Page, domain: Domain) -> bool:
    """Before scoring: the body keeps to the topic, and is no report about it."""
    body = [block for block in page.blocks if _in_body(block)]
    prose = sum(len(block.text) for block in body if not block.columns)  # a long table of rates is all figures
    if domain.topic and sum(len(domain.topic.findall(block.text)) for block in body) <= TOPIC_DENSITY * prose:
        return False
    against = sum(len(block.text) for block in body if domain.against.search(block.text))
    return against < MOST_AGAINST * sum(len(block.text) for block in body)


def states_terms(page: Page, scores: np.ndarray, domain: Domain) -> bool:
    """After scoring: a fair part of the body states terms, beyond the telephone number and sales talk of any page."""
    telling = scores[:, :CONDITION][:, [not attribute.common for attribute in domain.attributes]]
    sizes = np.array([len(block.text) * _in_body(block) for block in page.blocks])
    stated = sizes[(telling >= 0.5).any(axis=1)]
    return bool(np.count_nonzero(stated) >= LEAST_VALUES and stated.sum() >= LEAST_STATED * sizes.sum())


def _in_body(block: Block) -> bool:
    return not block.link and not block.region
