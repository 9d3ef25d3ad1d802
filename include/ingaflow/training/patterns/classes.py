"""Word classes induced from text. They stand in for the paper's ontology."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ingaflow.causal.patterns.model import Weights
from ingaflow.japanese.bunsetsu import chunk
from ingaflow.japanese.tokens import tokenize

_CLASSES = 80
_DIMENSIONS = 50
_LEAST_COUNT = 5


def induce(sentences: Iterable[str], seed: int) -> Weights:
    """Cluster the head words of bunsetsu by their neighbours: positive PMI, SVD, k-means."""
    contexts: dict[str, Counter[str]] = {}
    counts: Counter[str] = Counter()
    for text in sentences:
        phrases = chunk(tokenize(text))
        counts.update(phrase.word for phrase in phrases)
        for one, other in pairwise(phrases):
            contexts.setdefault(one.word, Counter()).update((one.ending, f"{one.marker}>{other.word}"))
            contexts.setdefault(other.word, Counter()).update((f"<{one.ending}", f"{one.word}<{one.marker}"))
    words = sorted(word for word in contexts if counts[word] >= _LEAST_COUNT)
    if len(words) < 2 * _CLASSES:
        return Weights()
    matrix = DictVectorizer().fit_transform(contexts[word] for word in words).tocoo()
    by_word, by_context = (np.asarray(matrix.sum(axis)).ravel() for axis in (1, 0))
    smoothed = by_context**0.75
    matrix.data = np.log(matrix.data * smoothed.sum() / (by_word[matrix.row] * smoothed[matrix.col])).clip(0)
    vectors = normalize(randomized_svd(normalize(matrix.tocsr()), _DIMENSIONS, random_state=seed)[0])
    classes = KMeans(_CLASSES, n_init=1, random_state=seed).fit_predict(vectors)
    return Weights(zip(words, map(float, classes), strict=True))
