"""Training the default model: logistic regression for each attribute, with weights that the attributes share."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from ingaflow.terms.domain import Domain
from ingaflow.terms.features import Features, page_features
from ingaflow.terms.model import CONDITION, Model, feature_keys
from ingaflow.training.terms.examples import PRACTICE, Example, targets

MAX_FEATURES = 18_000
ROUNDS = 70
REAL_WEIGHT = 3.0  # of a labelled page, against a practice page
UNRELATED_WEIGHT = 0.3
OWN_PENALTY = 3.0
SHARED_PENALTY = 0.1
LABEL_PENALTY = 0.5  # "condition" and "product" share no weights, so their own are held back less
_WORDS = ("t:", "h:", "end:")
_CUES = ("cue/", "only cue", "agrees", "differs", "alone", "list=", "peers=")


class Rows(NamedTuple):
    """One page's blocks, ready to train on."""

    features: list[Features]
    right: np.ndarray
    weights: np.ndarray


def train(examples: Sequence[Example], domain: Domain, seed: int) -> Model:
    random = Random(seed)
    return _fit([_prepare(example, domain, random) for example in examples], domain)


def _prepare(example: Example, domain: Domain, random: Random) -> Rows:
    features = list(page_features(example.page, domain))
    if example.site == PRACTICE:
        # Practice pages repeat their phrases, and real ones will not: hide the wording from some of the blocks.
        hidden = random.choices([(), _WORDS, ("t:", "end:", *_CUES)], [5, 4, 1], k=len(features))
        features = [
            {name: value for name, value in block.items() if not name.startswith(kinds)}
            for block, kinds in zip(features, hidden, strict=True)
        ]
    right, known = targets(example, domain)
    weight = 1.0 if example.site == PRACTICE else REAL_WEIGHT if example.terms else UNRELATED_WEIGHT
    return Rows(features, right, known * np.float32(weight))


def _fit(pages: Sequence[Rows], domain: Domain) -> Model:
    blocks = [block for page in pages for block in page.features]
    counts = Counter(name for block in blocks for name in block)
    names = sorted(counts, key=lambda name: (name.startswith(_WORDS), -counts[name], name))[:MAX_FEATURES]
    keys, firsts = np.unique(feature_keys(names), return_index=True)
    names = [names[first] for first in firsts]
    inputs = _matrix(blocks, names)
    right = np.vstack([page.right for page in pages]).astype(np.float32)
    weights = np.vstack([page.weights for page in pages])
    tying = _tying(names, domain)
    shape = (len(names), right.shape[1])
    own = shape[0] * shape[1]
    # Scaling each weight by its feature's frequency lets L-BFGS converge in few rounds.
    curvature = np.asarray(inputs.power(2).sum(axis=0)).ravel() * 0.01
    penalties = np.r_[np.full(own, OWN_PENALTY), np.full(tying.shape[1], SHARED_PENALTY)].astype(np.float32)
    own_penalties = penalties[:own].reshape(shape)
    own_penalties[[not name.startswith(_WORDS) for name in names], CONDITION:] = LABEL_PENALTY
    own_penalties[names.index("bias")] = 0.01
    spread = np.repeat(curvature, shape[1])
    scale = (1 / np.sqrt(penalties + np.r_[spread, tying.T @ spread])).astype(np.float32)

    def combined(parameters: np.ndarray) -> np.ndarray:
        return (parameters[:own] + tying @ parameters[own:]).reshape(shape)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        parameters = scaled.astype(np.float32) * scale
        sums = inputs @ combined(parameters)
        slope = (inputs.T @ (weights * (special.expit(sums) - right))).ravel()
        value = (weights * (np.maximum(sums, 0) + np.log1p(np.exp(-np.abs(sums))) - right * sums)).sum(dtype=float)
        decay = penalties * parameters
        gradient = (np.r_[slope, tying.T @ slope] + decay) * scale
        return value + (decay * parameters).sum(dtype=float) / 2, gradient.astype(float)

    settings = {"maxiter": ROUNDS, "maxcor": 4}
    best = optimize.minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=settings).x
    return Model(domain, keys, combined(best.astype(np.float32) * scale))


def _matrix(blocks: Sequence[Features], names: Sequence[str]) -> sparse.csr_array:
    columns = {name: column for column, name in enumerate(names)}
    kept = [[(columns[name], value) for name, value in block.items() if name in columns] for block in blocks]
    indices, values = zip(*(entry for row in kept for entry in row), strict=True)
    starts = np.cumsum([0, *map(len, kept)])
    return sparse.csr_array((np.array(values, np.float32), indices, starts), shape=(len(blocks), len(names)))


def _tying(names: Sequence[str], domain: Domain) -> sparse.csr_array:
    """Maps the shared weights to the cells of the weight matrix that each one adds to.

    A feature `kind=attribute` adds its kind's weight to that attribute. Any feature that is no piece of a word also has
    one weight for all attributes, which says whether such a block is a value at all.
    """
    columns = {attribute.name: column for column, attribute in enumerate(domain.attributes)}
    width = len(columns) - CONDITION
    shared: dict[tuple[str, bool], int] = {}
    cells = []
    for row, name in enumerate(names):
        if name.startswith(_WORDS):
            continue
        kind, _, attribute = name.partition("=")
        everyone = shared.setdefault((kind, False), len(shared))
        cells += [(row * width + column, everyone) for column in columns.values()]
        if attribute in columns:
            cells.append((row * width + columns[attribute], shared.setdefault((kind, True), len(shared))))
    shape = (len(names) * width, len(shared))
    return sparse.csr_array((np.ones(len(cells), np.float32), tuple(np.transpose(cells))), shape=shape)
