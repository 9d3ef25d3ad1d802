"""The paper's view of a span (its section 3.5): its three rarest words, and the sums of its words' fastText vectors."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from xxhash import xxh32_intdigest

from ingaflow.errors import IngaflowError
from ingaflow.japanese.tokens import tokenize

ALGORITHMS = ("cbow", "skipgram")
NGRAMS = (2, 3)
_TOP_WORDS = 3
_COLUMNS = 1 << 22  # words are hashed to these, so that spans encoded apart can be compared


def content_words(text: str) -> list[str]:
    """Nouns, verbs and adjectives, in their dictionary forms."""
    wanted = ("名詞", "動詞", "形容詞", "形状詞")
    return [token.base.casefold() for token in tokenize(text) if token.pos in wanted and token.pos2 != "数詞"]


@dataclass(frozen=True)
class Encoded:
    """Spans as unit vectors: `dense` is CBOW beside skip-gram, so that one product gives both cosines."""

    rare: sparse.csr_array
    dense: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> "Encoded":
        return Encoded(self.rare[rows], self.dense[rows])

    def similarity(self, other: "Encoded") -> np.ndarray:
        """The mean of the three cosines, each moved to 0-1 (equation 2), for every two spans."""
        cosines = self.dense @ other.dense.T
        shared = (self.rare @ other.rare.T).tocoo()
        cosines[shared.row, shared.col] += shared.data
        return np.round((cosines + 3) / 6, 3)


class Vectors:
    def __init__(self, folder: Path) -> None:
        try:
            known = json.loads((folder / "words.json").read_text(encoding="utf-8"))
            with np.load(folder / "vectors.npz") as stored:
                tables = [stored[name] * stored[f"{name}_scale"][:, None] for name in ALGORITHMS]
        except (OSError, KeyError, ValueError) as error:
            raise IngaflowError(f"{folder} holds no vectors ({error}): run `ingaflow train --task vectors`") from None
        self._rows = {word: row for row, word in enumerate(known["words"])}
        self._table = np.hstack(tables).astype(np.float32)  # the words, and then the buckets of character n-grams
        self._spans, self._counts = known["spans"], known["counts"]

    def encode(self, spans: Sequence[Sequence[str]]) -> Encoded:
        """Each span is its `content_words`."""
        words = sorted({word for span in spans for word in span})
        column = {word: place for place, word in enumerate(words)}
        ends = np.cumsum([0, *map(len, spans)])
        columns = [column[word] for span in spans for word in span]
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(spans), len(words)))
        table = np.array([self._vector(word) for word in words], np.float32).reshape(len(words), self._table.shape[1])
        dense = np.hstack([_unit(half) for half in np.hsplit(counts @ table, len(ALGORITHMS))])

        idf = {word: math.log((1 + self._spans) / (1 + self._counts.get(word, 0))) for word in words}
        rarest = [sorted(set(span), key=lambda word: (-idf[word], word))[:_TOP_WORDS] for span in spans]
        lengths = [math.hypot(*(idf[word] for word in span)) or 1 for span in rarest]
        weights = [idf[word] / length for span, length in zip(rarest, lengths, strict=True) for word in span]
        hashed = [xxh32_intdigest(word.encode()) % _COLUMNS for span in rarest for word in span]
        parts = np.array(weights, np.float32), hashed, np.cumsum([0, *map(len, rarest)])
        return Encoded(sparse.csr_array(parts, (len(spans), _COLUMNS)), dense)

    def _vector(self, word: str) -> np.ndarray:
        """A word that training did not see is the mean of its n-grams, as in fastText."""
        if word in self._rows:
            return self._table[self._rows[word]]
        from gensim.models.fasttext import ft_ngram_hashes

        buckets = self._table[len(self._rows) :]
        return buckets[ft_ngram_hashes(word, *NGRAMS, len(buckets))].mean(axis=0)


@cache
def load(folder: Path) -> Vectors:
    return Vectors(folder)


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
