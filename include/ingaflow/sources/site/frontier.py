"""The leads of one site, best first, with the limits that keep a trap from holding the crawl."""

import heapq
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ingaflow.sources.site.leads import Lead
from ingaflow.sources.site.relevance import ARCHIVE, OTHER_SITE, SURE

MAX_PENDING = 20_000


@dataclass(frozen=True)
class Limits:
    """For one company in one pass. What they cut off is taken up by the next pass."""

    pages: int = 300
    guesses: int = 30  # pages asked for with no word to recommend them
    barren: int = 12  # pages of one address pattern that list nothing new
    files: int = 1000
    megabytes: int = 2048
    seconds: float = 3600.0


class Frontier:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.satisfied = False  # the library has been found, so guessing ends
        self.spent: Counter[str] = Counter()
        self.seconds = 0.0
        self._heap: list[tuple[int, int, int, Lead]] = []
        self._order = itertools.count()
        self._best: dict[str, int] = {}
        self._done: set[str] = set()
        self._insisted: set[str] = set()
        self._barren: Counter[str] = Counter()

    def push(self, lead: Lead, insist: bool = False) -> None:
        """`insist` is for a lead that earlier passes have shown to matter, however poor it looks."""
        if insist:
            self._insisted.add(lead.key)
        if (key := lead.key) not in self._done and lead.priority > self._best.get(key, 0):
            self._best[key] = lead.priority
            heapq.heappush(self._heap, (-lead.priority, lead.depth, next(self._order), lead))

    def pass_over(self, keys: Iterable[str]) -> None:
        self._done.update(keys)

    def pop(self) -> Lead | None:
        while self._heap and not self.limit_reached:
            lead = heapq.heappop(self._heap)[-1]
            if lead.key not in self._done and self._is_worth(lead):
                self._done.add(lead.key)
                self.spent["guesses"] += lead.priority < SURE and lead.role == "page"
                self.spent["guessed lists"] += lead.role == "guess"
                return lead
        return None

    def learn(self, lead: Lead, fruitful: bool) -> None:
        """A calendar or a product catalogue is many addresses of one pattern, none of which lists anything new."""
        self._barren[_pattern(lead.url)] += -2 if fruitful else 1

    def remaining(self) -> list[Lead]:
        """What is still worth a request, best first. Mere guesses at pages are made again if they are needed."""
        entries = (entry for entry in self._heap if entry[-1].priority >= OTHER_SITE)
        leads = (entry[-1] for entry in sorted(entries))
        return [lead for lead in leads if lead.key not in self._done and self._is_worth(lead)][:MAX_PENDING]

    @property
    def limit_reached(self) -> str | None:
        spent = {**self.spent, "megabytes": self.spent["bytes"] >> 20, "seconds": self.seconds}
        for name in ("pages", "files", "megabytes", "seconds"):
            if spent.get(name, 0) >= (limit := getattr(self.limits, name)):
                return f"{limit:g} {name}"
        return None

    def _is_worth(self, lead: Lead) -> bool:
        if lead.key in self._insisted:
            return True
        if lead.role == "guess" and lead.priority < SURE:
            # One list seldom has both tanshin and revisions, so all the guesses are tried or none.
            return not self.satisfied or self.spent["guessed lists"] > 0
        if lead.role != "page":
            return True
        if lead.priority < SURE and (self.satisfied or self.spent["guesses"] >= self.limits.guesses):
            return False
        patience = self.limits.barren * (1 if lead.priority <= ARCHIVE else 3)
        return self._barren[_pattern(lead.url)] < patience


def _pattern(url: str) -> str:
    """The address with its numbers and tokens blanked, and repeated folders taken once."""
    blanked = re.sub(r"[A-Za-z0-9]{16,}|\d+", "#", url.partition("://")[2].partition("/")[2])
    return "/".join(dict.fromkeys(blanked.split("/")))
