"""The weights and thresholds of the sentence filter."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow.causal.tagger import sentence_filter
from ingaflow.training.labels import Labelled

_SCALE = 16  # weights are stored as 8-bit multiples of 1/16
_LOSS = 0.005  # of held-out sentences; half of what is allowed, since new text loses more
_ENOUGH = 200
_BIAS = -6.0
_BATCH, _EPOCHS, _RATE = 64, 3, 0.15


class Table(NamedTuple):
    weights: np.ndarray
    threshold: int


OPEN = Table(np.zeros(sentence_filter.BUCKETS, dtype=np.int8), 0)  # lets everything through


def save(tables: Sequence[Table], folder: Path) -> None:
    weights, thresholds = zip(*tables, strict=True)
    np.savez_compressed(folder / "filter.npz", weights=np.stack(weights), thresholds=thresholds)


def fit_table(training: Sequence[Labelled], held_out: Sequence[Labelled], table: int, seed: int) -> Table:
    """With too few held-out sentences to say what a threshold would lose, the table lets everything through."""
    wanted = [text for text, holds in _sentences(held_out, table) if holds]
    rows = list(_sentences(training, table))
    if len(wanted) < _ENOUGH or not rows:
        return OPEN
    texts, holds = zip(*rows, strict=True)
    weights = _fit(texts, np.array(holds, dtype=float), seed)
    return Table(weights, int(np.quantile(sentence_filter.scores(weights, wanted), _LOSS, method="lower")))


def _sentences(documents: Sequence[Labelled], table: int) -> Iterator[tuple[str, bool]]:
    for document in documents:
        holding = {pair.position for pair in document.pairs}
        if table == sentence_filter.PAIRS_OR_FACTORS:
            if not document.is_filing:
                continue
            holding.update(factor.span.position for factor in document.factors)
        for position, sentence in enumerate(document.sentences):
            if position not in document.fragments:
                yield sentence.text, position in holding


def _fit(texts: Sequence[str], chances: np.ndarray, seed: int) -> np.ndarray:
    """Weights under which a sentence's odds of holding something are the sum of its characters' odds (AdaGrad)."""
    generator = np.random.default_rng(seed)
    weights, squares = np.zeros(sentence_filter.BUCKETS), np.full(sentence_filter.BUCKETS, 0.05)
    for _ in range(_EPOCHS):
        order = generator.permutation(len(texts))
        for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
            characters, starts = sentence_filter.encode([texts[index] for index in batch])
            buckets = np.stack(list(sentence_filter.buckets(characters)))
            odds = np.exp(np.minimum(weights[buckets].sum(axis=0) + _BIAS, 30))
            totals = np.add.reduceat(odds, starts)
            # Only the sentences that hold something matter near the threshold, so they weigh more.
            errors = (1 - chances[batch]) * totals / (1 + totals) - 3 * chances[batch] / (1 + totals)
            shares = odds * np.repeat(errors / totals, np.diff(starts, append=len(odds)))
            touched, inverse = np.unique(buckets, return_inverse=True)
            gradient = np.bincount(inverse.ravel(), np.tile(shares, sentence_filter.ORDERS))
            squares[touched] += gradient**2
            weights[touched] -= _RATE * gradient / np.sqrt(squares[touched])
    return np.clip(np.round(weights * _SCALE), -127, 127).astype(np.int8)
