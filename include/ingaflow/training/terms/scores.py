"""How well extracted terms agree with labelled ones. docs/terms.md defines the scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from ingaflow.terms.pairing import Term
from ingaflow.training.scores import TIGHT_DICE, Tally, bare, dice
from ingaflow.training.terms.examples import condition_keys, key


@dataclass(slots=True)
class TermScores:
    """All but the first count right values: `unconditional` those labelled with no condition."""

    values: Tally = field(default_factory=Tally)
    conditions: Tally = field(default_factory=Tally)
    exact_conditions: Tally = field(default_factory=Tally)
    unconditional: Tally = field(default_factory=Tally)
    products: Tally = field(default_factory=Tally)

    def add(self, found: Sequence[Term], labelled: Sequence[Term]) -> None:
        """Count one page."""
        matches = match(found, labelled)
        self.values.add(len(matches), len(found), len(labelled))
        for term, label in matches:
            self.products.add(
                dice(key(term.product or ""), key(label.product or "")) >= TIGHT_DICE, bool(term.product), 1
            )
            if label.condition:
                self.conditions.add(_has_conditions(term, label), 1, 1)
                self.exact_conditions.add(_has_conditions(term, label) and _has_conditions(label, term), 1, 1)
            else:
                self.unconditional.add(not term.condition, 1, 1)

    def figures(self) -> dict[str, float | None]:
        values = self.values
        shares = {
            "condition": self.conditions,
            "exact_condition": self.exact_conditions,
            "no_condition": self.unconditional,
            "product": self.products,
        }
        return {
            "terms": values.labelled,
            "precision": round(values.precision, 3),
            "recall": round(values.recall, 3),
            "f": round(values.f, 3),
            **{name: round(tally.recall, 3) if tally.found else None for name, tally in shares.items()},
        }


def match(found: Sequence[Term], labelled: Sequence[Term]) -> list[tuple[Term, Term]]:
    """The largest one-to-one matching by attribute and value. Equal values are told apart by their conditions."""
    worth = np.zeros((len(found), len(labelled)))
    values = [bare(label.value) for label in labelled]
    for row, term in enumerate(found):
        value = bare(term.value)
        for column, label in enumerate(labelled):
            if term.attribute == label.attribute and dice(value, values[column]) >= TIGHT_DICE:
                agreement = _has_conditions(term, label) + (value == values[column])
                worth[row, column] = 2 * len(found) + agreement
    rows, columns = linear_sum_assignment(worth, maximize=True)
    return [(found[row], labelled[column]) for row, column in zip(rows, columns, strict=True) if worth[row, column]]


def _has_conditions(term: Term, label: Term) -> bool:
    """Whether each of the label's conditions is one of the term's."""
    given = condition_keys(term.condition)
    return all(any(dice(wanted, part) >= TIGHT_DICE for part in given) for wanted in condition_keys(label.condition))
