"""Which sentences are worth the network's time, judged from their characters alone.

Every character gets the sum of the weights of the n-grams that end at it, and a sentence the score of its best
character. Weights are integers, so the answer is exact.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

ORDERS = 5
BUCKETS = 1 << 18
TABLES = PAIRS, PAIRS_OR_FACTORS = range(2)  # one table of weights for news, one for filings
_MULTIPLIER = np.uint32(0x9E3779B1)
_CHUNK = 1000  # sentences; keeps the arrays in the processor's cache


def encode(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The characters of the texts, each after enough padding that no n-gram joins two, and where each one starts."""
    padding = "\0" * (ORDERS - 1)
    joined = padding + padding.join(texts) + padding
    characters = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype=np.uint32).copy()
    characters[characters - np.uint32(ord("0")) < 10] = ord("0")
    characters[characters == ord(",")] = ord("、")
    characters[characters == ord(".")] = ord("。")
    lengths = np.fromiter(map(len, texts), np.int64, len(texts)) + len(padding)
    return characters, lengths.cumsum() - lengths


def buckets(characters: np.ndarray) -> Iterator[np.ndarray]:
    """For each order, the bucket of the n-gram that ends at each character after the first padding."""
    hashes = np.ones(len(characters) - ORDERS + 1, dtype=np.uint32)
    for back in range(ORDERS):
        hashes = (hashes ^ characters[ORDERS - 1 - back : len(characters) - back]) * _MULTIPLIER
        yield hashes >> np.uint32(33 - BUCKETS.bit_length())


def scores(weights: np.ndarray, texts: Sequence[str]) -> np.ndarray:
    best = [np.zeros(0, dtype=np.int16)]
    for start in range(0, len(texts), _CHUNK):
        characters, starts = encode(texts[start : start + _CHUNK])
        total = np.zeros(len(characters) - ORDERS + 1, dtype=np.int16)
        for numbers in buckets(characters):
            total += weights.take(numbers)
        best.append(np.maximum.reduceat(total, starts))
    return np.concatenate(best)


class SentenceFilter:
    def __init__(self, folder: Path) -> None:
        with np.load(folder / "filter.npz") as saved:
            self._weights, self._thresholds = saved["weights"], saved["thresholds"]

    def keeps(self, texts: Sequence[str], table: int) -> list[bool]:
        return (scores(self._weights[table], texts) >= self._thresholds[table]).tolist()
