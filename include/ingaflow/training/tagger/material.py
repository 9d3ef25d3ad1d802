"""What the tagger is trained on, and what is kept back to calibrate it."""

import gzip
import heapq
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh64_intdigest

from ingaflow.causal.tagger.extractor import passage
from ingaflow.causal.tagger.phrases import Passage
from ingaflow.training import added_labels, corpus, labels
from ingaflow.training.labels import Labelled
from ingaflow.training.tagger import drills

CHABSA = "chabsa:"
_WRITTEN = Path(__file__).with_name("written.jsonl.gz")
_CHABSA_HELD_OUT = 30
_HELD_OUT_SHARE = 8  # one document in this many
_LONGEST = 400  # characters; beyond that an unlabelled sentence is mostly table cells


class Split(NamedTuple):
    training: list[Labelled]
    held_out: list[Labelled]


class Unlabelled(NamedTuple):
    filings: list[Passage]
    news: list[Passage]


def _lot(name: str) -> int:
    return xxh64_intdigest(name.encode("utf-8", "replace"))


def held_out_reports(names: Iterable[str]) -> set[str]:
    reports = sorted({name for name in names if name.startswith(CHABSA)}, key=_lot)
    return set(reports[:_CHABSA_HELD_OUT]) if len(reports) >= 2 * _CHABSA_HELD_OUT else set()


def split(documents: Sequence[Labelled]) -> Split:
    """By name, whatever the seed: 30 chABSA reports and an eighth of the comments and news are held out.

    Labelled tanshin are scarce, so other filings are held out only where those reports are missing.
    """
    chosen = held_out_reports(each.name for each in documents)
    held = [
        each.name in chosen if chosen and each.is_filing else _lot(each.name) % _HELD_OUT_SHARE == 0
        for each in documents
    ]
    return Split(*([each for each, out in zip(documents, held, strict=True) if out == side] for side in (False, True)))


def added(folders: Iterable[Path]) -> list[Labelled]:
    """Our own labels on the documents of the research corpus, where that is among the folders."""
    records = (record for folder in folders for record in added_labels.resolve(folder))
    return [replace(labels.document(record), origin="added") for record in records]


def written(most: int) -> list[Labelled]:
    """Our own labelled filings and articles about fictional companies: all, or a share of about `most` sentences."""
    with gzip.open(_WRITTEN, "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    step = sum(len(record["sentences"]) for record in records) // (most + 1) + 1
    return [replace(labels.document(record), origin="written") for record in records[step - 1 :: step]]


def ours(labelled: Sequence[Labelled], seed: int) -> list[Labelled]:
    """Written documents and drills to go with these labels: few enough that a small set of labels is not drowned."""
    count = sum(len(each.sentences) for each in labelled)
    return written(count) + drills.draw(seed, count // 10)


def passages(documents: Iterable[Labelled]) -> list[Passage]:
    return [passage(each.sentences, position) for each in documents for position in range(len(each.sentences))]


def unlabelled(folders: Sequence[Path], most: int, without: Iterable[Labelled]) -> Unlabelled:
    """At most `most` distinct sentences of filings and as many of news, none of them from the documents `without`."""
    barred = {sentence.text for each in without for sentence in each.sentences}
    pools: tuple[dict[str, Passage], ...] = ({}, {})

    def draw(pool: dict[str, Passage]) -> list[Passage]:
        return [pool[text] for text in heapq.nsmallest(most, pool, key=_lot)]

    for document in corpus.documents(folders, (corpus.ANNUAL_REPORTS, corpus.COMMENTS)):
        pool = pools[document.kind == "news"]
        for position, sentence in enumerate(document.sentences):
            if len(sentence.text) <= _LONGEST and sentence.text.replace(" ", "") not in barred:
                pool.setdefault(sentence.text, passage(document.sentences, position))
        if len(pool) > 3 * most:
            drawn = draw(pool)
            pool.clear()
            pool.update((each.text, each) for each in drawn)
    return Unlabelled(*map(draw, pools))


def splice(sources: Sequence[Passage], count: int, generator: np.random.Generator) -> list[Passage]:
    """New sentences for teachers to label: one's opening clauses, then another's closing ones."""
    cut = [(each, each.text.split("、")) for each in sources if "、" in each.text and len(each.text) <= _LONGEST]
    spliced = []
    for one, other in generator.integers(len(cut), size=(count, 2)).tolist() if cut else ():
        (source, opening), (_, closing) = cut[one], cut[other]
        clauses = opening[: generator.integers(1, len(opening))] + closing[generator.integers(1, len(closing)) :]
        spliced.append(source._replace(text="、".join(clauses)))
    return spliced
