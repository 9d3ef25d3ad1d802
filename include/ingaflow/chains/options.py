"""How pairs are linked. An option wins over its INGAFLOW_CHAIN_* variable, which wins over the default."""

import os
from dataclasses import dataclass
from typing import Any

from ingaflow.errors import IngaflowError

METHODS = ("events", "paper")
# The paper's values are those of its figure 3: S is 52 weeks, n is 4, β is 5, and α is 0.65, 0.70 or 0.75.
THRESHOLDS = {"events": 0.6, "paper": 0.75}
DEPTHS = {"events": 2, "paper": 4}
WIDTH = 20
MOST_WEEKS = 5200
_READERS = {"method": str, "window_weeks": int, "threshold": float, "min_words": int, "links_per_pair": int}


@dataclass(frozen=True)
class LinkOptions:
    method: str = "events"
    window_weeks: int = 52
    threshold: float | None = None  # None is the method's own
    min_words: int = 5  # the paper's method only
    links_per_pair: int = 5  # in `chain_links` only

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise IngaflowError(f"the chain method is {self.method!r}: choose {' or '.join(METHODS)}")
        if not 1 <= self.window_weeks <= MOST_WEEKS:
            raise IngaflowError(f"the window is {self.window_weeks} weeks: give 1 to {MOST_WEEKS}")
        if not 0 <= self.least_score <= 1:
            raise IngaflowError(f"the threshold is {self.threshold}: give a score from 0 to 1")
        if self.min_words < 1 or self.links_per_pair < 1:
            raise IngaflowError("min_words and links_per_pair must be 1 or more")

    @property
    def least_score(self) -> float:
        return THRESHOLDS[self.method] if self.threshold is None else self.threshold

    @property
    def window_days(self) -> int:
        return 7 * self.window_weeks

    @classmethod
    def from_environment(cls, **options: Any) -> "LinkOptions":
        """Options from those that are not None, and from the environment for the rest."""
        values = {name: value for name, value in options.items() if value is not None}
        for name, read in _READERS.items():
            variable = f"INGAFLOW_CHAIN_{name.upper()}"
            if name not in values and (text := os.environ.get(variable)):
                try:
                    values[name] = read(text)
                except ValueError:
                    raise IngaflowError(f"{variable} is {text!r}: give a number") from None
        return cls(**values)
