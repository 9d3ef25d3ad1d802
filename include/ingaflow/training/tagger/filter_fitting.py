"""The weights and thresholds of the sentence filter."""

from collections.abc import Sequence

import numpy as np

from ingaflow.causal.tagger import sentence_filter

_SCALE = 16  # weights are stored as 8-bit multiples of 1/16
_BIAS = -6.0
_BATCH, _EPOCHS, _RATE = 64, 3, 0.15


def fit(texts: Sequence[str], chances: np.ndarray, seed: int) -> np.ndarray:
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


def threshold(weights: np.ndarray, texts: Sequence[str], loss: float) -> int:
    """The highest threshold that loses at most this share of the texts. With none to go by, all pass."""
    if not texts:
        return int(np.iinfo(np.int16).min)
    return int(np.quantile(sentence_filter.scores(weights, texts), loss, method="lower"))
