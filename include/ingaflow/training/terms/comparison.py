"""Our version of the paper's table 3: each method, scored on one site at a time after training on the others."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ingaflow.errors import IngaflowError
from ingaflow.terms.blocks import Page
from ingaflow.terms.extract import read_terms
from ingaflow.terms.model import Model
from ingaflow.terms.pairing import Term
from ingaflow.training.terms.examples import Example
from ingaflow.training.terms.fit import train
from ingaflow.training.terms.material import Material
from ingaflow.training.terms.scores import TermScores

log = logging.getLogger(__name__)

ALL_SITES = "all"
Table = dict[tuple[str, str], TermScores]  # by method and site
Reader = Callable[[Page], list[Term]]


def leave_sites_out(examples: Sequence[Example], material: Material, seed: int, paper: bool) -> Table:
    sites = sorted({example.site for example in examples})
    if len(sites) < 2:
        raise IngaflowError("leaving a site out takes two sites or more: name the label files SITE_PAGE.jsonl")
    table: Table = defaultdict(TermScores)
    for site in sites:
        log.info("leaving out %s", site)
        rest = [*(example for example in examples if example.site != site), *material.extra]
        for method, read in _methods(rest, material, seed, paper):
            _score(table, method, read, [example for example in examples if example.site == site])
    return table


def score_model(examples: Sequence[Example], model: Model) -> Table:
    table: Table = defaultdict(TermScores)
    _score(table, "model", partial(read_terms, model=model), examples)
    return table


def _score(table: Table, method: str, read: Reader, examples: Sequence[Example]) -> None:
    for example in examples:
        found = read(example.page) if example.page.blocks else []
        for site in (example.site, ALL_SITES):
            table[method, site].add(found, example.terms)


def _methods(examples: Sequence[Example], material: Material, seed: int, paper: bool) -> Iterator[tuple[str, Reader]]:
    domain = material.domain
    if paper:
        from ingaflow.training.terms.paper import label_terms, train_methods

        for method, labeller in train_methods(examples, domain, seed):
            yield method, partial(label_terms, labeller=labeller, domain=domain)
    yield "default", partial(read_terms, model=train(examples, domain, seed))
