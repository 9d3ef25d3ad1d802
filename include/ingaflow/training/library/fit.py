"""Fits the recogniser's weights, and scores it."""

from collections.abc import Sequence

from ingaflow.errors import IngaflowError
from ingaflow.sources.site.library import Recogniser
from ingaflow.training.library.pages import Example
from ingaflow.training.scores import Tally


def fit(examples: Sequence[Example]) -> Recogniser:
    from sklearn.linear_model import LogisticRegression

    if len({example.is_library for example in examples}) < 2:
        raise IngaflowError("too few pages: the training part needs both library pages and others")
    names = sorted(examples[0].features)
    rows = [[example.features[name] for name in names] for example in examples]
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    model.fit(rows, [example.is_library for example in examples])
    weights = {name: round(float(weight), 3) for name, weight in zip(names, model.coef_[0], strict=True)}
    return Recogniser(round(float(model.intercept_[0]), 3), weights)


def score(recogniser: Recogniser, examples: Sequence[Example]) -> Tally:
    tally = Tally()
    for example in examples:
        accepted = recogniser.accepts(example.features)
        tally.add(accepted and example.is_library, accepted, example.is_library)
    return tally
