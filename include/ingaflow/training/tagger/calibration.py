"""Making `confidence` the chance that a pair is right, and measuring whether it is."""

from collections.abc import Sequence

import numpy as np

from ingaflow.causal.tagger import TaggerExtractor, decoding
from ingaflow.records import Pair, Span
from ingaflow.training.labels import Labelled
from ingaflow.training.scores import TIGHT_DICE, bare, dice

UNCALIBRATED = [1.0, 0, 0, 0, 0, 0, 0]  # the network's own chance that all parts are right
_ENOUGH = 100  # pairs of each outcome
_BINS = 10


def matching(document: Labelled, pair: Pair) -> Pair | None:
    """The labelled pair that an extracted one matches tightly."""

    def same(one: Span, other: Span) -> bool:
        texts = (bare(document.sentences[span.position].text[span.start : span.end]) for span in (one, other))
        return dice(*texts) >= TIGHT_DICE

    for gold in document.pairs:
        if gold.position == pair.position and same(gold.cause, pair.cause) and same(gold.effect, pair.effect):
            return gold
    return None


def fit(tagger: TaggerExtractor, documents: Sequence[Labelled]) -> list[float]:
    """The weights of a logistic regression on the tagger's candidates in documents that it was not trained on."""
    from sklearn.linear_model import LogisticRegression

    chunks = tagger.read(documents, [[True] * len(each.sentences) for each in documents])
    rows = [(evidence, bool(matching(documents[n], pair))) for each in chunks for n, pair, evidence in each.candidates]
    right = [is_right for _, is_right in rows]
    if min(right.count(True), right.count(False)) < _ENOUGH:
        return UNCALIBRATED
    model = LogisticRegression().fit(decoding.features(np.array([evidence for evidence, _ in rows])), right)
    return np.append(model.coef_[0], model.intercept_).round(4).tolist()


def error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """Expected calibration error: the gap between confidence and the share that is right, averaged over ten bins."""
    bins = np.minimum(np.multiply(confidences, _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(right))
