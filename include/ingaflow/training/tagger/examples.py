"""Labelled sentences as arrays: for each phrase and each pair, what the network should say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from ingaflow.causal import results
from ingaflow.causal.factors import change_size
from ingaflow.causal.sign import effect_sign
from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.extractor import LONGEST, passage
from ingaflow.causal.tagger.phrases import POINTS, Chunker, Passage, Phrases
from ingaflow.records import Factor, Pair, Span
from ingaflow.training.labels import Labelled, Origin

UNLABELLED = -100  # PyTorch's ignore_index
ORIGINS = get_args(Origin)
_CHUNK = 2000
_OUTWEIGHED = 0.1  # the size of a factor that the result went against

# Columns of Examples.pairs.
ANCHOR, CAUSE_START, CLUE_END, EFFECT_START, EFFECT_END, SUBJECT_START, SUBJECT_END = range(7)
SIGN, SIGN_IS_SURE, OUTLOOK = range(7, 10)


@dataclass(frozen=True)
class Examples:
    phrases: Phrases
    anchors: np.ndarray  # [phrase, POINTS]
    tags: np.ndarray  # [phrase]: an index of network.FACTOR_TAGS
    cuts: np.ndarray  # [phrase]: whether a factor span starts here
    sizes: np.ndarray  # [phrase]: the size of the change that its sentence states
    is_factor: np.ndarray  # [sentence]
    origins: np.ndarray  # [sentence]: an index of ORIGINS
    pairs: list[np.ndarray]  # for each sentence, [pair, column]


def cut(chunker: Chunker, passages: Sequence[Passage]) -> Phrases:
    """As `Chunker.cut`, a few thousand sentences at a time: its strings take ten times the memory of its result."""
    parts = [chunker.cut(passages[start : start + _CHUNK]) for start in range(0, len(passages), _CHUNK)]
    names = "features", "starts", "points", "commas", "lengths"
    features, starts, points, commas, lengths = (
        np.concatenate([getattr(one, name) for one in parts]) for name in names
    )
    return Phrases(features, starts, points, commas, np.append(0, lengths.cumsum()))


def build(documents: Sequence[Labelled], chunker: Chunker) -> Examples:
    places = [(each, position) for each in documents for position in _usable(each)]
    phrases = cut(chunker, [passage(each.sentences, position) for each, position in places])
    count = len(phrases.starts)
    tags, cuts, sizes = np.full(count, UNLABELLED), np.full(count, UNLABELLED), np.full(count, float(UNLABELLED))
    anchors = np.where(phrases.points >= 0, net.NO_ANCHOR, UNLABELLED)
    origins = np.array([ORIGINS.index(each.origin) for each, _ in places])
    examples = Examples(phrases, anchors, tags, cuts, sizes, np.full(len(places), UNLABELLED), origins, [])
    for sentence, (each, position) in enumerate(places):
        own = factors_at(each.factors, position)
        rows = [_pair_row(examples, sentence, each, pair, own) for pair in each.pairs if pair.position == position]
        examples.pairs.append(np.array(rows, dtype=np.int64).reshape(-1, OUTLOOK + 1))
        if each.is_filing:
            examples.is_factor[sentence] = bool(own)
            _mark_factors(examples, sentence, each.sentences[position].text, own)
    return examples


def factors_at(factors: Sequence[Factor], position: int) -> list[Factor]:
    return [factor for factor in factors if factor.span.position == position]


def clause_signs(passages: Sequence[Passage], phrases: Phrases) -> np.ndarray:
    """At the last phrase of each clause, the sign that the rule gives the clause."""
    signs = np.full(len(phrases.starts), UNLABELLED)
    ends_clause = np.diff(phrases.commas, append=0) != 0
    ends_clause[phrases.first[1:] - 1] = True
    for sentence, first, stop in zip(passages, phrases.first[:-1], phrases.first[1:], strict=True):
        start = 0
        for phrase in first + np.flatnonzero(ends_clause[first:stop]):
            end = phrases.points[phrase, -1]
            if not sentence.text.endswith("は", 0, end):  # a topic belongs to the clause after it
                signs[phrase], start = net.SIGNS.index(effect_sign(sentence.text[start:end])), end
    return signs


def _usable(document: Labelled) -> Iterator[int]:
    for position, sentence in enumerate(document.sentences):
        if sentence.text.strip() and len(sentence.text) <= LONGEST and position not in document.fragments:
            yield position


def _start(phrases: Phrases, sentence: int, offset: int) -> int:
    """The phrase whose start is nearest to an offset."""
    return 1 + int(np.abs(phrases.starts[phrases.first[sentence] + 1 : phrases.first[sentence + 1]] - offset).argmin())


def _point(phrases: Phrases, sentence: int, offset: int) -> int:
    points = phrases.points[phrases.first[sentence] + 1 : phrases.first[sentence + 1]].ravel()
    return POINTS + int(np.where(points < 0, np.inf, np.abs(points - offset)).argmin())


def _pair_row(examples: Examples, sentence: int, document: Labelled, pair: Pair, factors: list[Factor]) -> list[int]:
    phrases = examples.phrases

    def ends(span: Span | None) -> tuple[int, int]:
        if span is None or span.position != pair.position:
            return 0, POINTS - 1
        return _start(phrases, sentence, span.start), _point(phrases, sentence, span.end)

    (cause, anchor), (clue, clue_end), effect, (subject, subject_end) = map(
        ends, (pair.cause, pair.clue, pair.effect, pair.subject)
    )
    examples.anchors[phrases.first[sentence] + anchor // POINTS, anchor % POINTS] = (
        net.STATED if pair.clue else net.IMPLICIT
    )
    return [
        *(anchor, cause or clue, clue_end if pair.clue else UNLABELLED, *effect),
        *(subject, subject_end if subject else UNLABELLED, *_sign(document, pair, factors), pair.modality == "outlook"),
    ]


def _sign(document: Labelled, pair: Pair, factors: list[Factor]) -> tuple[int, bool]:
    """The labelled sign or else the rule's, which is sure only where the factor span around the effect agrees."""
    if pair.effect.position != pair.position:
        return UNLABELLED, False
    if document.signed:
        return net.SIGNS.index(pair.sign), True
    text = document.sentences[pair.position].text
    sign = effect_sign("".join(text[span.start : span.end] for span in (pair.subject, pair.effect) if span))
    for factor in factors:
        if factor.span.start < pair.effect.end <= factor.span.end:
            return (net.SIGNS.index(sign) if net.FACTOR_TAGS[_tag(factor)][1] == sign else UNLABELLED), True
    return net.SIGNS.index(sign), False


def _tag(factor: Factor) -> int:
    signs = {"positive": "+", "negative": "-"}
    return net.FACTOR_TAGS.index((factor.label, signs.get(factor.label, factor.sign)))


def stated_change(text: str, factors: Sequence[Factor]) -> float | None:
    """The year-on-year change of a sentence's first result that states one, positive where that is better."""
    for factor in factors:
        if factor.label == "result" and factor.sign:
            change = results.parse(text[factor.span.start : factor.span.end]).change_pct
            if change is not None:
                return abs(change) if factor.sign == "+" else -abs(change)
    return None


def _mark_factors(examples: Examples, sentence: int, text: str, factors: list[Factor]) -> None:
    first, stop = examples.phrases.first[sentence : sentence + 2]
    change = stated_change(text, factors)
    for number, factor in enumerate(sorted(factors, key=lambda factor: factor.span)):
        start = first + _start(examples.phrases, sentence, factor.span.start)
        examples.tags[start:stop], examples.cuts[start:stop] = _tag(factor), 0
        examples.cuts[start] = 1 if number else UNLABELLED
        if change is not None:
            agrees = (net.FACTOR_TAGS[_tag(factor)][1] == "+") == (change > 0)
            examples.sizes[start:stop] = change_size(change) if agrees else _OUTWEIGHED
