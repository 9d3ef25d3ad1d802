"""How well extracted pairs and factor spans agree with labels. docs/evaluation.md defines the scores."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from ingaflow.records import Factor, FactorLabel, Findings, Pair, Sentence, Span
from ingaflow.training.labels import Labelled

TIGHT_DICE = 0.8


@dataclass(slots=True)
class Tally:
    """How many items were right, of those found and of those labelled."""

    right: int = 0
    found: int = 0
    labelled: int = 0

    def add(self, right: int, found: int, labelled: int) -> None:
        self.right += right
        self.found += found
        self.labelled += labelled

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.labelled if self.labelled else 0.0

    @property
    def f(self) -> float:
        return 2 * self.right / (self.found + self.labelled) if self.right else 0.0


@dataclass(slots=True)
class Scores:
    """The scores of a group of documents. Of the two implicit tallies only the recall has a meaning."""

    contains: Tally = field(default_factory=Tally)
    tight: Tally = field(default_factory=Tally)
    implicit_contains: Tally = field(default_factory=Tally)
    implicit_tight: Tally = field(default_factory=Tally)
    factor_sentences: Tally = field(default_factory=Tally)
    factor_spans: dict[str, Tally] = field(default_factory=lambda: {label: Tally() for label in get_args(FactorLabel)})

    @property
    def factor_span_f(self) -> float:
        """The mean F1 of the labels that occur."""
        scores = [tally.f for tally in self.factor_spans.values() if tally.found or tally.labelled]
        return sum(scores) / len(scores) if scores else 0.0


class Reading(NamedTuple):
    """A labelled document as a reader gave it. `positions` takes a labelled sentence to the same one in `sentences`."""

    sentences: Sequence[Sentence]
    positions: Mapping[int, int]


class _Wording(NamedTuple):
    cause: str
    effect: str
    overlaps: bool


def bare(text: str) -> str:
    """The form in which texts are compared: NFKC without white space and punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c)[0] not in "PZC")


def dice(one: str, other: str) -> float:
    """The share of their characters that two texts have in common."""
    return 2 * (Counter(one) & Counter(other)).total() / (len(one) + len(other)) if one or other else 1.0


def score(
    documents: Sequence[Labelled], findings: Sequence[Findings], readings: Sequence[Reading] | None = None
) -> dict[str, Scores]:
    """Scores by genre, and under "filings" for tanshin and statutory reports together.

    The findings index the labelled sentences themselves or, where `readings` are given, the sentences of those.
    """
    if readings is None:
        readings = [Reading(each.sentences, {i: i for i in range(len(each.sentences))}) for each in documents]
    groups: dict[str, Scores] = defaultdict(Scores)
    for document, found, reading in zip(documents, findings, readings, strict=True):
        for group in ("filings", document.genre) if document.is_filing else (document.genre,):
            _score_pairs(groups[group], document, found.pairs, reading)
            if document.is_filing:
                _score_factors(groups[group], document, found.factors, reading)
    return dict(groups)


def _contains(found: _Wording, labelled: _Wording) -> bool:
    return labelled.cause in found.cause and labelled.effect in found.effect and not found.overlaps


def _tight(found: _Wording, labelled: _Wording) -> bool:
    return dice(found.cause, labelled.cause) >= TIGHT_DICE and dice(found.effect, labelled.effect) >= TIGHT_DICE


def _score_pairs(scores: Scores, document: Labelled, pairs: Iterable[Pair], reading: Reading) -> None:
    extracted, explicit, implicit = (defaultdict[int, list[_Wording]](list) for _ in range(3))
    for pair in pairs:
        extracted[pair.position].append(_wording(pair, reading.sentences))
    for pair in document.pairs:
        (explicit if pair.clue else implicit)[pair.position].append(_wording(pair, document.sentences))
    for position in range(len(document.sentences)):
        found = extracted[reading.positions.get(position, -1)]
        stated, unstated = explicit[position], implicit[position]
        for rule, tally, apart in (
            (_contains, scores.contains, scores.implicit_contains),
            (_tight, scores.tight, scores.implicit_tight),
        ):
            right = _matches(found, stated, rule)
            excused = _matches(found, stated + unstated, rule) - right if unstated else 0
            tally.add(right, len(found) - excused, len(stated))
            apart.add(excused, excused, len(unstated))


def _matches(found: list[_Wording], labelled: list[_Wording], rule: Callable[[_Wording, _Wording], bool]) -> int:
    """The size of the largest one-to-one matching, so that the order of the pairs cannot matter."""
    fits = [[index for index, pair in enumerate(found) if rule(pair, gold)] for gold in labelled]
    taken: dict[int, int] = {}

    def place(gold: int, tried: set[int]) -> bool:
        for index in fits[gold]:
            if index not in tried:
                tried.add(index)
                if index not in taken or place(taken[index], tried):
                    taken[index] = gold
                    return True
        return False

    return sum(place(gold, set()) for gold in range(len(labelled)))


def _wording(pair: Pair, sentences: Sequence[Sentence]) -> _Wording:
    cause, effect = pair.cause, pair.effect
    overlaps = cause.position == effect.position and cause.start < effect.end and effect.start < cause.end
    return _Wording(_text(cause, sentences), _text(effect, sentences), overlaps)


def _text(span: Span, sentences: Sequence[Sentence]) -> str:
    return bare(sentences[span.position].text[span.start : span.end])


def _score_factors(scores: Scores, document: Labelled, factors: Iterable[Factor], reading: Reading) -> None:
    extracted, labelled = _cuts(factors, reading.sentences), _cuts(document.factors, document.sentences)
    for position in range(len(document.sentences)):
        found, gold = extracted[reading.positions.get(position, -1)], labelled[position]
        scores.factor_sentences.add(bool(found and gold), bool(found), bool(gold))
        if gold:
            for label, tally in scores.factor_spans.items():
                ours, theirs = ({cut for cut in cuts if cut[0] == label} for cuts in (found, gold))
                tally.add(len(ours & theirs), len(ours), len(theirs))


def _cuts(factors: Iterable[Factor], sentences: Sequence[Sentence]) -> dict[int, set[tuple[str, int, int]]]:
    """Each sentence's spans. Offsets count back from its end, which a list mark at its start does not move."""
    cuts = defaultdict(set)
    for factor in factors:
        position, start, end = factor.span
        text = sentences[position].text
        cuts[position].add((str(factor.label), len(bare(text[start:])) if start else -1, len(bare(text[end:]))))
    return cuts
