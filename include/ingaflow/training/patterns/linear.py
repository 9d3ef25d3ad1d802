"""Fitting linear models with scikit-learn, to plain weights."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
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


def ranker(choices: Sequence[tuple[list[list[str]], int]], cost: float) -> Weights:
    """A model that scores the right option of each choice above the others: softmax regression over the options."""
    names, matrix = _matrix([option for options, _ in choices for option in options], 3)
    if not names:
        return Weights()
    sizes = np.array([len(options) for options, _ in choices])
    firsts = np.cumsum(sizes) - sizes
    answers = firsts + [answer for _, answer in choices]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        logs = scores - np.repeat(np.logaddexp.reduceat(scores, firsts), sizes)
        errors = np.exp(logs)
        errors[answers] -= 1
        return weights @ weights / (2 * cost) - logs[answers].sum(), weights / cost + matrix.T @ errors

    return _weights(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-5).x)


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
    return _weights(names, machine.fit(matrix, answers).coef_[0])


def _weights(names: list[str], coefficients: np.ndarray) -> Weights:
    """Rounded as the file stores them, so that a model is the same before and after saving."""
    weights = coefficients.astype(np.float16).tolist()
    return Weights((name, weight) for name, weight in zip(names, weights, strict=True) if abs(weight) >= _NEGLIGIBLE)
