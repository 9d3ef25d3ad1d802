"""Labelled pages: reading them, and finding the blocks that their terms came from."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow.errors import IngaflowError
from ingaflow.japanese.encoding import decode
from ingaflow.terms import labels
from ingaflow.terms.blocks import Page, cut
from ingaflow.terms.domain import Domain
from ingaflow.terms.extract import html_files, page_text
from ingaflow.terms.markup import tidy
from ingaflow.terms.model import CONDITION, PRODUCT
from ingaflow.terms.pairing import CONDITION_SEPARATOR, Term
from ingaflow.terms.products import may_name
from ingaflow.training.scores import TIGHT_DICE, bare, dice

log = logging.getLogger(__name__)

PRACTICE = ""  # the site of generated pages


class Example(NamedTuple):
    """A page and all its terms. With none, it is a page about no product."""

    site: str
    page: Page
    terms: list[Term]


def read_examples(label_paths: Sequence[Path], corpus: Sequence[Path]) -> list[Example]:
    """`SITE_NAME.jsonl` labels `SITE_NAME.html`, which lies beside it or anywhere in the corpus."""
    files = [file for path in label_paths for file in _label_files(path)]
    if not files:
        raise IngaflowError("no labels of product terms were found: give --labels a folder of PAGE.jsonl files")
    folders = [*dict.fromkeys(file.parent for file in files), *corpus]
    pages = {page.stem: page for path in reversed(folders) for page in (html_files(path) if path.is_dir() else [path])}
    examples = []
    for file in files:
        if file.stem not in pages:
            raise IngaflowError(f"{file} labels {file.stem}.html, which is neither beside it nor in a --corpus folder")
        example = Example(file.stem.split("_")[0] or file.stem, read_page(pages[file.stem]), _read_terms(file))
        finder = _Finder(example.page)
        if lost := [term.value for term in example.terms if not finder.blocks(term.value)]:
            log.warning("%s: %d values are no whole block of the page, such as %r", file, len(lost), lost[0][:40])
        examples.append(example)
    return examples


def read_page(path: Path) -> Page:
    try:
        return cut(page_text(path.read_bytes()))
    except IngaflowError as error:
        raise IngaflowError(f"{path}: {error}") from error


def _label_files(path: Path) -> list[Path]:
    folder = path / "terms" if (path / "terms").is_dir() else path
    files = sorted(folder.glob("*.jsonl")) if folder.is_dir() else [path]
    return [file for file in files if file.name not in ("train.jsonl", "dev.jsonl")]  # those label sentences


def _read_terms(path: Path) -> list[Term]:
    terms = []
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise IngaflowError(f"{path}, line {number}: not JSON; labels are one JSON object a line") from error
        fields = [record.get(name) or None for name in Term._fields] if isinstance(record, dict) else [None] * 4
        product, attribute, condition, value = fields
        if not attribute or not value or not all(isinstance(field, str | None) for field in fields):
            raise IngaflowError(
                f"{path}, line {number}: a term needs an attribute and a value, and every field is text"
            )
        terms.append(Term(product, attribute.strip(), condition, value))
    return terms


def key(text: str) -> str:
    """The form in which a label is compared with a block: list marks and punctuation do not count."""
    return bare(labels.unmarked(tidy(text)))


def condition_keys(condition: str | None) -> list[str]:
    return [key(part) for part in condition.split(CONDITION_SEPARATOR)] if condition else []


class _Finder:
    def __init__(self, page: Page) -> None:
        self.keys = [key(block.text) for block in page.blocks]
        self.numbers: dict[str, list[int]] = defaultdict(list)
        for number, text in enumerate(self.keys):
            self.numbers[text].append(number)

    def blocks(self, value: str) -> list[int]:
        """The blocks with this text or, failing that, the closest that would be scored as right."""
        wanted = key(value)
        if wanted in self.numbers:
            return self.numbers[wanted]
        best = max(self.numbers, key=lambda text: dice(text, wanted), default="")
        return self.numbers[best] if best and dice(best, wanted) >= TIGHT_DICE else []


def targets(example: Example, domain: Domain) -> tuple[np.ndarray, np.ndarray]:
    """Each block's right answers, laid out like a model's scores, and which of them the labels decide."""
    blocks, finder = example.page.blocks, _Finder(example.page)
    columns = {attribute.name: column for column, attribute in enumerate(domain.attributes)}
    right = np.zeros((len(blocks), len(columns) + 2), dtype=bool)
    known = np.ones_like(right)
    known[:, CONDITION] = False  # only a block over a value is known to be a condition or not
    for term in example.terms:
        conditions = condition_keys(term.condition)
        fits = {
            number: (sum(finder.keys[other] in conditions for other in blocks[number].context), not blocks[number].link)
            for number in finder.blocks(term.value)
        }
        for number in (number for number, fit in fits.items() if fit == max(fits.values())):
            right[number, columns[term.attribute]] = True
            over = blocks[number].context
            matched = [other for other in over if finder.keys[other] in conditions]
            right[matched, CONDITION] = True
            # A label may give the nearest condition alone, so it says nothing of those further out.
            settled = over if example.site == PRACTICE or not conditions else _within(over, matched)
            known[settled, CONDITION] = True
    products = {key(term.product) for term in example.terms if term.product}
    right[:, PRODUCT] = [may_name(block) and _names_one(block.text, products) for block in blocks]
    return right, known


def _names_one(text: str, products: set[str]) -> bool:
    return key(text) in products or any(
        key(labels.product_name(line)) in products for line in (text, *text.split("\n"))
    )


def _within(context: Iterable[int], matched: list[int]) -> list[int]:
    return [number for number in context if matched and number >= min(matched)]
