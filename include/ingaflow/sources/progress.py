"""What the sources remember between passes, saved in an order that a kill cannot spoil."""

import threading
from typing import Any

from ingaflow.lake.raw import RawStore
from ingaflow.lake.store import Lake
from ingaflow.sources import outcomes
from ingaflow.sources.outcomes import Outcome

FOLDER = "catalogue/sources"


class Progress:
    """Threads post their state here, and one thread saves it, after the arrivals that it speaks of."""

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self.raw = RawStore(lake)
        self._states: dict[str, Any] = {}
        self._outcomes: list[Outcome] = []
        self._lock = threading.Lock()

    def load(self, name: str) -> dict[str, Any]:
        """A state as last saved; empty when there is none."""
        return self.lake.read_json(f"{FOLDER}/{name}.json", {})

    def post(self, name: str, state: dict[str, Any]) -> None:
        """Offer a state for the next save. The caller must not change it afterwards."""
        with self._lock:
            self._states[name] = state

    def report(self, outcome: Outcome) -> None:
        with self._lock:
            self._outcomes.append(outcome)

    def save(self) -> None:
        with self._lock:
            states, self._states = self._states, {}
            reported, self._outcomes = self._outcomes, []
        self.raw.flush()
        for name, state in states.items():
            self.lake.write_json(f"{FOLDER}/{name}.json", state)
        if reported:
            outcomes.record(self.lake, reported)
