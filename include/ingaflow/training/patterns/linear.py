"""Fitting linear models with scikit-learn, to plain weights."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from ingaflow.causal.patterns.model import Weights

Example = tuple[list[str], bool]
_NEGLIGIBLE = 0.01


def svm(examples: Sequence[Example], cost: float, seed: int, least: int = 2) -> Weights:
    """A linear SVM. Features seen fewer than `least` times are left out."""
    names, matrix = _matrix([features for features, _ in examples], least)
    machine = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.01, random_state=seed)
    return _fit(machine, names, matrix, [answer for _, answer in examples])


def logistic(examples: Sequence[Example], cost: float, seed: int) -> Weights:
    """A model whose score is the logarithm of the odds."""
    names, matrix = _matrix([features for features, _ in examples], 2)
    machine = LogisticRegression(C=cost, fit_intercept=False, solver="liblinear", random_state=seed)
    return _fit(machine, names, matrix, [answer for _, answer in examples])


def ranker(choices: Sequence[tuple[list[list[str]], int]], cost: float, seed: int) -> Weights:
    """An SVM that scores the right option of each choice above the others."""
    names, matrix = _matrix([option for options, _ in choices for option in options], 3)
    right, wrong, offset = [], [], 0
    for options, answer in choices:
        wrong += [offset + index for index in range(len(options)) if index != answer]
        right += [offset + answer] * (len(options) - 1)
        offset += len(options)
    if not wrong:
        return Weights()
    signs = np.resize([1.0, -1.0], len(wrong))  # every other row is turned round, so that there are two classes
    differences = sparse.diags(signs) @ (matrix[right] - matrix[wrong])
    machine = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.01, random_state=seed)
    return _fit(machine, names, differences, list(signs > 0))


def _matrix(rows: Sequence[list[str]], least: int) -> tuple[list[str], Any]:
    names = sorted(name for name, times in Counter(chain.from_iterable(rows)).items() if times >= least)
    columns = {name: column for column, name in enumerate(names)}
    found = [[columns[name] for name in row if name in columns] for row in rows]
    indices = np.fromiter(chain.from_iterable(found), np.int32)
    pointers = np.cumsum([0, *map(len, found)])
    matrix = sparse.csr_matrix((np.ones(len(indices)), indices, pointers), shape=(len(rows), len(names)))
    matrix.sum_duplicates()
    return names, matrix


def _fit(machine: Any, names: list[str], matrix: Any, answers: list[bool]) -> Weights:
    if len(set(answers)) < 2 or not names:  # nothing to tell apart
        return Weights(bias=1.0 if any(answers) else -1.0)
    weights = machine.fit(matrix, answers).coef_[0].astype(np.float16).tolist()
    return Weights((name, weight) for name, weight in zip(names, weights, strict=True) if abs(weight) >= _NEGLIGIBLE)
