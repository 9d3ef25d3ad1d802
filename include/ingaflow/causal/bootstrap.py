"""Learning clues and prefix patterns from unlabelled filings: sections 5, 6 and 7.2 of Sakaji et al. (2015)."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from ingaflow.causal import lexicon
from ingaflow.causal.lexicon import Entry, Role
from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import with_japanese_stops

Algorithm = Literal["entropy", "espresso"]
# How often a sentence has this opening, up to its first は, and this ending, from its last clue. Either may be "".
Counts = Counter[tuple[str, str]]
_Table = Mapping[str, Mapping[str, int]]

ALPHA = 0.7  # α, section 7
ITERATIONS = 3  # T, section 7
# Section 5.1, and the two with もの: one quarter's text is too little for the bootstrap to start without them.
SUFFIXES = ("ます。", "あります。", "います。", "おります。", "です。", "ものです。", "ものであります。")
PREFIX_WORDS = re.compile("これは|因|増加|減少")  # algorithm 1, line 5
_ESPRESSO_TOP = 100  # N, section 7.2
_MIN_COUNT = 2  # sections 6.1 and 6.2
_LONGEST = 24  # characters of a candidate; anything longer belongs to one sentence
_OPENING = re.compile(rf"(?:(?:また|なお|一方)、)?([^は、。\d(]{{1,{_LONGEST}}}は)")


@cache
def seeds() -> tuple[Entry, ...]:
    """The paper's initial clues."""
    return lexicon.read(Path(__file__).with_name("seeds.tsv"))


def learn(
    sentences: Iterable[str], *, algorithm: Algorithm = "entropy", alpha: float = ALPHA, iterations: int = ITERATIONS
) -> list[Entry]:
    """The entries that these sentences add to the paper's initial clues, whatever their order."""
    return grow(count(sentences), algorithm=algorithm, alpha=alpha, iterations=iterations)


def count(sentences: Iterable[str]) -> Counts:
    """The one pass over the text: the regular expressions of the paper's figures 4 and 5."""
    stems = "|".join(_stems())
    holds_clue, last_clue = re.compile(stems).search, re.compile(rf".*((?:{stems})[^、\d()]*。)$").match
    counts: Counts = Counter()
    for text in sentences:
        tail = text[-_LONGEST:]
        if holds_clue(tail) and (ending := last_clue(with_japanese_stops(tail))):
            opening = _OPENING.match(with_japanese_stops(text), 0, len(text) - len(ending[1]))
            counts[opening[1] if opening else "", ending[1]] += 1
    return counts


def grow(
    counts: Counts, *, algorithm: Algorithm = "entropy", alpha: float = ALPHA, iterations: int = ITERATIONS
) -> list[Entry]:
    """Suffix clues, then algorithm 1, then `iterations` rounds of algorithm 2."""
    if algorithm not in ("entropy", "espresso"):
        raise IngaflowError(f"unknown bootstrap algorithm {algorithm!r}: choose entropy or espresso")
    if not 0 < alpha <= 1:
        raise IngaflowError(f"the bootstrap's alpha must be above 0 and at most 1, not {alpha}")
    by_clue: dict[str, dict[str, int]] = defaultdict(dict)
    by_prefix: dict[str, dict[str, int]] = defaultdict(dict)
    for (prefix, clue), times in sorted(counts.items()):
        if prefix:
            by_clue[clue][prefix] = by_prefix[prefix][clue] = times

    initial = {entry.text for entry in seeds()}
    suffixed = {stem + suffix for stem in _stems() for suffix in SUFFIXES} & {clue for _, clue in counts} - initial
    clues = dict.fromkeys(initial | suffixed, 1.0)
    prefixes = {
        prefix: 1.0 for prefix, seen in by_prefix.items() if PREFIX_WORDS.search(prefix) and clues.keys() & seen.keys()
    }
    entries = [Entry(text, "clue", "suffix") for text in sorted(suffixed)]
    entries += [Entry(text, "prefix", "prefix") for text in prefixes]

    choose = _by_entropy(alpha) if algorithm == "entropy" else _by_reliability(by_clue, by_prefix)
    steps: list[tuple[Role, _Table, dict[str, float], dict[str, float]]]
    steps = [("clue", by_clue, clues, prefixes), ("prefix", by_prefix, prefixes, clues)]
    for iteration in range(1, iterations + 1):
        for role, table, known, partners in steps:
            candidates = {
                text: met
                for text, seen in table.items()
                if sum((met := {other: n for other, n in seen.items() if other in partners}).values()) >= _MIN_COUNT
            }
            for text, score in choose(role, candidates, known, partners).items():
                known[text] = score
                entries.append(Entry(text, role, algorithm, iteration, score))
    return entries


_Chooser = Callable[[Role, _Table, Mapping[str, float], Mapping[str, float]], dict[str, float]]


def _by_entropy(alpha: float) -> _Chooser:
    """Equations 1 to 6: a good candidate occurs with many of the known entries of the other role."""

    def choose(_: Role, candidates: _Table, known: Mapping[str, float], __: Mapping[str, float]) -> dict[str, float]:
        scores = _scaled({text: _entropy(list(met.values())) for text, met in candidates.items()})
        return {text: score for text, score in scores.items() if score >= alpha and text not in known}

    return choose


def _by_reliability(by_clue: _Table, by_prefix: _Table) -> _Chooser:
    """Equations 7 to 9. Their divisors are the same for every candidate, so scaling by the best one replaces them."""
    totals = {
        role: {text: sum(seen.values()) for text, seen in table.items()}
        for role, table in (("clue", by_clue), ("prefix", by_prefix))
    }
    size = sum(totals["clue"].values())

    def pmi(together: int, one: int, other: int) -> float:
        rarer = min(one, other)
        return math.log(together * size / (one * other)) * together / (together + 1) * rarer / (rarer + 1)

    def choose(
        role: Role, candidates: _Table, known: Mapping[str, float], partners: Mapping[str, float]
    ) -> dict[str, float]:
        own, others = totals[role], totals["prefix" if role == "clue" else "clue"]
        scores = _scaled(
            {
                text: sum(pmi(n, own[text], others[other]) * partners[other] for other, n in met.items())
                for text, met in candidates.items()
            }
        )
        best = sorted((text for text in scores if text not in known), key=lambda text: (-scores[text], text))
        return {text: scores[text] for text in best[:_ESPRESSO_TOP]}

    return choose


def _entropy(counts: list[int]) -> float:
    total = sum(counts)
    return -sum(n / total * math.log2(n / total) for n in counts)


def _scaled(scores: Mapping[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=0.0)
    return {text: round(score / best, 4) for text, score in scores.items() if score > 0}


def _stems() -> list[str]:
    """The initial clues without punctuation. Bare で and から end too many sentences to mark anything."""
    return sorted({entry.text.rstrip("、。」") for entry in seeds()} - {"で", "から"})
