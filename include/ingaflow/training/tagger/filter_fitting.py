"""The weights and thresholds of the sentence filter."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow.causal.tagger import sentence_filter
from ingaflow.training.labels import Labelled

_SCALE = 16  # weights are stored as 8-bit multiples of 1/16
_LOSS = 0.005  # of held-out sentences; under the 1% allowed, since text of another kind loses more
_ENOUGH = 200
_BIAS = -6.0
_BATCH, _EPOCHS, _RATE, _DAMPING = 64, 3, 0.3, 0.5


class Table(NamedTuple):
    weights: np.ndarray
    threshold: int


OPEN = Table(np.zeros(sentence_filter.BUCKETS, dtype=np.int8), 0)  # lets everything through


def save(tables: Sequence[Table], folder: Path) -> None:
    weights, thresholds = zip(*tables, strict=True)
    np.savez_compressed(folder / "filter.npz", weights=np.stack(weights), thresholds=thresholds)


class _Stretch(NamedTuple):
    """Characters of a sentence, of which at least one should score high or else none should."""

    text: str
    start: int
    end: int
    holds: bool


def fit_table(training: Sequence[Labelled], held_out: Sequence[Labelled], table: int, seed: int) -> Table:
    """With too few held-out sentences to say what a threshold would lose, the table lets everything through."""
    wanted = [each.text for each in _stretches(held_out, table) if each.holds]
    stretches = list(_stretches(training, table))
    if len(wanted) < _ENOUGH or not stretches:
        return OPEN
    weights = _fit(stretches, seed)
    return Table(weights, int(np.quantile(sentence_filter.scores(weights, wanted), _LOSS, method="lower")))


def _stretches(documents: Sequence[Labelled], table: int) -> Iterator[_Stretch]:
    """The clue of each pair, a factor sentence that has no pair, and every sentence that holds nothing.

    News has no factor labels, so it gives the table of filings only its clues; comments are too unlike filings.
    """
    with_factors = table == sentence_filter.PAIRS_OR_FACTORS
    for document in documents:
        if with_factors and document.genre == "comment":
            continue
        for position, sentence in enumerate(document.sentences):
            if position in document.fragments or not sentence.text:
                continue
            pairs = [pair for pair in document.pairs if pair.position == position]
            for pair in pairs:
                _, start, end = pair.clue or pair.cause._replace(start=pair.cause.end - 1)
                yield _Stretch(sentence.text, min(start, len(sentence.text) - 1), end + 1, True)
            if not pairs and (document.is_filing or not with_factors):
                is_factor = with_factors and any(factor.span.position == position for factor in document.factors)
                yield _Stretch(sentence.text, 0, len(sentence.text), is_factor)


def _fit(stretches: Sequence[_Stretch], seed: int) -> np.ndarray:
    """Weights under which a stretch's odds of holding something are the sum of its characters' odds (AdaGrad)."""
    generator = np.random.default_rng(seed)
    weights, squares = np.zeros(sentence_filter.BUCKETS), np.full(sentence_filter.BUCKETS, _DAMPING)
    for _ in range(_EPOCHS):
        order = generator.permutation(len(stretches))
        for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
            texts, *columns = zip(*(stretches[index] for index in batch), strict=True)
            starts, ends, holds = map(np.array, columns)
            characters, firsts = sentence_filter.encode(texts)
            buckets = np.stack(list(sentence_filter.buckets(characters)))
            owners = np.repeat(np.arange(len(batch)), np.diff(firsts, append=buckets.shape[1]))
            places = np.arange(len(owners)) - firsts[owners]
            inside = (starts[owners] <= places) & (places < ends[owners])
            buckets, owners = buckets[:, inside], owners[inside]
            odds = np.exp(np.minimum(weights[buckets].sum(axis=0) + _BIAS, 30))
            totals = np.bincount(owners, odds)
            errors = np.where(holds, -1, totals) / (1 + totals)
            touched, inverse = np.unique(buckets, return_inverse=True)
            gradient = np.bincount(inverse.ravel(), np.tile(odds * (errors / totals)[owners], sentence_filter.ORDERS))
            squares[touched] += gradient**2
            weights[touched] -= _RATE * gradient / np.sqrt(squares[touched])
    return np.clip(np.round(weights * _SCALE), -127, 127).astype(np.int8)
