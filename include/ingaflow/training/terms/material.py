"""What a model is trained on besides the labelled pages: its attributes, practice pages and pages about no product."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ingaflow.errors import IngaflowError
from ingaflow.japanese.encoding import decode
from ingaflow.terms.blocks import cut
from ingaflow.terms.domain import Domain, parse_domain
from ingaflow.terms.extract import html_files
from ingaflow.terms.pairing import Term
from ingaflow.training.terms.examples import Example, read_page
from ingaflow.training.terms.practice.pages import other_pages, product_pages

INSURANCE = Path(__file__).parent / "insurance.toml"
WRITTEN = Path(__file__).parent / "written_pages.jsonl"
PRACTICE_PAGES = 400
OTHER_PAGES = 40
_UNRELATED = (
    ("ir_pages", 25),
    ("news_pages", 2),
    ("tanshin_html", 8),
)  # of these corpus folders, every nth page is trained on
_UNRELATED_BLOCKS = 150
_TOPIC_WORDS = 5
_PIECE = re.compile("(?=([一-鿿]{2}|[ァ-ー]{3}))")


class Material(NamedTuple):
    domain: Domain
    extra: list[Example]


def gather(examples: Sequence[Example], attributes: Path | None, corpus: Sequence[Path], seed: int) -> Material:
    """No labels, or labels mostly of insurance, get its attributes and our own pages. Others stand alone."""
    labelled = [term.attribute for example in examples for term in example.terms]
    if not labelled and (examples or attributes):
        raise IngaflowError("the labels hold no term")
    insurance, extra = _read_toml(INSURANCE), other_pages(OTHER_PAGES, seed)
    if attributes:
        source = _read_toml(attributes)
        listed = {attribute.name for attribute in parse_domain(source).attributes}
        if unknown := sorted(set(labelled) - listed):
            raise IngaflowError(f"the labels use attributes that {attributes} lacks: {', '.join(unknown)}")
    else:
        is_insurance = 2 * sum(name in insurance["attributes"] for name in labelled) >= len(labelled)
        source = insurance if is_insurance else {"attributes": {}, "topic": _topic(examples, extra)}
        source = {**source, "attributes": {name: {} for name in labelled} | source["attributes"]}
    if insurance["attributes"].keys() <= source["attributes"].keys():
        extra += [*product_pages(PRACTICE_PAGES, seed), *written_pages()]
        for path in unrelated_pages(corpus)[0]:
            page = read_page(path)
            extra.append(Example(path.parent.name, page._replace(blocks=page.blocks[:_UNRELATED_BLOCKS]), []))
    return Material(parse_domain(source), extra)


def written_pages() -> list[Example]:
    """Model-written and model-labelled pages of fictional insurers, each in another site's manner."""
    records = map(json.loads, WRITTEN.read_text(encoding="utf-8").splitlines())
    return [Example(each["site"], cut(each["html"]), [Term(*term) for term in each["terms"]]) for each in records]


def unrelated_pages(corpus: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The corpus's company and news pages: those to train on, and the rest."""
    trained, rest = [], []
    for folder in corpus:
        for name, step in _UNRELATED:
            pages = html_files(folder / name)
            trained += pages[::step]
            rest += [page for number, page in enumerate(pages) if number % step]
    return trained, rest


def _topic(examples: Sequence[Example], others: Sequence[Example]) -> list[str]:
    """The commonest pieces of words (優待, 株主) that most labelled pages use, and pages about no product do not."""

    def pieces(example: Example) -> list[str]:
        return [piece for block in example.page.blocks for piece in _PIECE.findall(block.text)]

    pages = [pieces(example) for example in examples if example.terms]
    ordinary = {piece for example in (*examples, *others) if not example.terms for piece in pieces(example)}
    spread = Counter(piece for page in pages for piece in set(page))
    counts = Counter(piece for page in pages for piece in page if 3 * spread[piece] >= 2 * len(pages))
    return [piece for piece, _ in counts.most_common() if piece not in ordinary][:_TOPIC_WORDS]


def _read_toml(path: Path) -> dict:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise IngaflowError(
            f'{path} is not TOML (Japanese keys need quotes: [attributes."権利確定月"]): {error}'
        ) from error
