"""From the network's scores to spans, under the constraints that every pair obeys."""

from typing import NamedTuple

import numpy as np

from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.phrases import POINTS, Phrases

_LEAST_ANCHOR = 0.2
_LEAST_FACTOR = -0.3  # log odds; a missed factor sentence costs more than an extra one
_MOST_ANCHORS = 24  # in one sentence; bounds the pair graph's work on text that is all clues
_NEAR = 0.25  # an end that moves by this share of a span's length leaves a Dice of about 0.8
_RIVALS = 4  # the likeliest places for an end, among which `safest` chooses
_SOFTEN = 1.5  # the network is too sure of its ends
_WORTH_EXACT, _WORTH_COVERING = 0.3, 0.75  # beside 1 for a span that is near the true one
_FAR_BEFORE = -9999  # where phrase 0 starts: near no place in the sentence
_BARRED = np.float32(-1e4)


class Candidates(NamedTuple):
    """Pairs, one a row. A span is two offsets, or -1 twice for the previous sentence or for no span at all."""

    sentences: np.ndarray
    spans: np.ndarray  # [pair, 8]: cause, clue, effect, subject
    signs: np.ndarray  # [pair, sign]: logits in the order of network.SIGNS
    outlooks: np.ndarray
    evidence: np.ndarray  # [pair, 5]: chances of the anchor, cause start, effect start and effect end; whether implicit


def softmax(scores: np.ndarray) -> np.ndarray:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / _total(powers)[..., None]


def _total(values: np.ndarray) -> np.ndarray:
    # `sum` adds in blocks that depend on the row's length, so padding would change the last bit.
    return values.cumsum(axis=-1)[..., -1]


class _Choice(NamedTuple):
    """For each anchor, the best phrase or point for one end of a span."""

    place: np.ndarray  # [anchor, 1]
    offset: np.ndarray  # [anchor]
    offsets: np.ndarray  # [anchor, place]
    logits: np.ndarray  # [anchor, place], with the places that would break a constraint barred

    def near(self, length: np.ndarray) -> np.ndarray:
        """The chance that the true end is near enough to this one, for a span of this length."""
        close = np.abs(self.offsets - self.offset[:, None]) <= _NEAR * np.abs(length)[:, None]
        return _total(softmax(self.logits) * close)


def find_pairs(network: net.Network, encoded: net.Encoded, phrases: Phrases, batch: np.ndarray) -> Candidates | None:
    """The candidate pairs of a batch of sentences, or None if it has no anchor."""
    grid, real = phrases.grid(batch)
    points = np.where(real[..., None], phrases.points[grid], -1).reshape(len(batch), -1)
    rows, anchors, chance, implicit = _anchors(encoded.scores, points >= 0)
    if not len(rows):
        return None
    grid, points, each = grid[rows], points[rows], np.arange(len(rows))
    starts = phrases.starts[grid]
    starts[:, 0] = _FAR_BEFORE
    scores = network.point(encoded, rows, anchors, phrases.commas[grid])
    cause, clue, effect, end, subject, subject_end = _choose(scores, anchors, implicit, real[rows], starts, points)

    follows, cause_end = anchors < POINTS, points[each, anchors]
    clue_start = np.where(follows, cause.offset, cause_end)
    offsets = cause.offset, cause_end, clue_start, clue.offset, effect.offset, end.offset
    spans = np.stack([*offsets, subject.offset, subject_end.offset], axis=1)
    spans[np.stack([follows, implicit, effect.offset < 0, subject.offset < 0], axis=1).repeat(2, axis=1)] = -1

    length = end.offset - np.maximum(effect.offset, 0)
    evidence = chance, cause.near(cause_end - cause.offset), effect.near(length), end.near(length), implicit
    reading = scores[each, end.place[:, 0] // POINTS]
    found = Candidates(batch[rows], spans, reading[:, net.SIGN], reading[:, net.OUTLOOK] > 0, np.stack(evidence, 1))
    # A clue or an effect may have had no place left, as when a sentence ends at the anchor.
    whole = (effect.logits.max(axis=1) > _BARRED) & (implicit | (clue.place[:, 0] > anchors))
    return Candidates(*(column[whole] for column in found))


def _choose(
    scores: np.ndarray,
    anchors: np.ndarray,
    implicit: np.ndarray,
    real: np.ndarray,
    starts: np.ndarray,
    points: np.ndarray,
) -> tuple[_Choice, ...]:
    """The cause's start, the clue's end, and both ends of the effect and the subject, each given those before it."""
    phrase, point, each = np.arange(starts.shape[1]), np.arange(points.shape[1]), np.arange(len(anchors))

    def best(columns: int | slice, allowed: np.ndarray, other_end: np.ndarray | None = None) -> _Choice:
        offsets, exists = (points, points >= 0) if isinstance(columns, slice) else (starts, real)
        logits = np.where(allowed & exists, scores[:, :, columns].reshape(offsets.shape), _BARRED)
        place = logits.argmax(axis=1) if other_end is None else safest(logits, offsets, other_end)
        return _Choice(place[:, None], offsets[each, place], offsets, logits)

    anchor, implicit = anchors[:, None], implicit[:, None]
    follows = anchor < POINTS  # the cause is the previous sentence, and its pointer finds where the clue starts
    cause = best(net.CAUSE_START, (phrase > 0) & ((phrase <= anchor // POINTS) | follows), points[each, anchors])
    clue = best(net.CLUE_END, (point > anchor) & (point >= cause.place * POINTS))
    after = phrase > np.where(implicit, anchor, clue.place) // POINTS
    effect = best(net.EFFECT_START, after | ((phrase < cause.place) & ~follows & ~implicit))
    stop = np.where(effect.place == 0, 1, np.where(effect.place < cause.place, cause.place, len(phrase)))
    end = best(net.EFFECT_END, (point >= effect.place * POINTS) & (point < stop * POINTS), effect.offset)
    subject = best(net.SUBJECT_START, (phrase == 0) | ((phrase < cause.place) & (effect.place > cause.place)))
    subject_end = best(net.SUBJECT_END, (point >= subject.place * POINTS) & (point < cause.place * POINTS))
    return cause, clue, effect, end, subject, subject_end


def safest(logits: np.ndarray, offsets: np.ndarray, other_end: np.ndarray) -> np.ndarray:
    """The place for one end of a span that is worth most on average, over where the true end may be.

    Where the network hesitates, that is a place between its guesses, or the wider one: a cause that has lost an item
    cannot be found by it, while one with a clause too many can.
    """
    rows = np.arange(len(logits))[:, None]
    places = np.argsort(-logits, axis=1, kind="stable")[:, :_RIVALS]
    chances = softmax(logits[rows, places] / _SOFTEN)
    lengths = np.abs(offsets[rows, places] - other_end[:, None])
    ours, true = lengths[:, :, None], lengths[:, None, :]
    worth = (3 * np.minimum(ours, true) >= 2 * np.maximum(ours, true)) + _WORTH_COVERING * (ours >= true)
    expected = _total(worth * chances[:, None, :]) + _WORTH_EXACT * chances
    return places[rows[:, 0], np.where(chances > 0.05, expected, 0).argmax(axis=1)]


def _anchors(scores: np.ndarray, is_point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The row, point and chance of each likely anchor, and whether it has no clue. A phrase has at most one."""
    logits = scores[:, :, net.ANCHOR].reshape(*is_point.shape, 3)
    stated, implicit = (
        np.exp(np.minimum(logits[..., kind] - logits[..., net.NO_ANCHOR], 30)) for kind in (net.STATED, net.IMPLICIT)
    )
    odds = (stated + implicit) * is_point
    chances = (odds / (1 + odds)).reshape(len(scores), -1, POINTS)
    chance = np.minimum(sum(chances[..., point] for point in range(POINTS)), np.float32(1))
    likely = chance > _LEAST_ANCHOR
    rows, phrases = np.nonzero(likely & (likely.cumsum(axis=1) <= _MOST_ANCHORS))
    anchors = phrases * POINTS + chances[rows, phrases].argmax(axis=1)
    return rows, anchors, chance[rows, phrases], (implicit[rows, anchors] > stated[rows, anchors]) & (phrases > 0)


def features(evidence: np.ndarray) -> np.ndarray:
    """What confidence is a logistic function of: the log odds that all four parts are right, each one's log, and
    whether the pair is implicit."""
    chances = np.clip(evidence[:, :-1].astype(np.float64), 1e-3, 0.999)
    joint = chances.prod(axis=1, keepdims=True)
    return np.concatenate([np.log(joint / (1 - joint)), np.log(chances), evidence[:, -1:]], axis=1)


def confidences(evidence: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The calibrated chance that each pair is right. The last weight is the intercept."""
    return 1 / (1 + np.exp(-_total(features(evidence) * weights[:-1]) - weights[-1]))


def are_factors(scores: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Which sentences of a batch are factor sentences."""
    return _total(scores[:, :, net.IS_FACTOR] * real) > _LEAST_FACTOR * real.sum(axis=1)


def cut_factors(scores: np.ndarray) -> list[tuple[int, int, float]]:
    """The best way to cut one sentence's phrases into runs whose neighbours differ in tag.

    Each run is its first phrase, its tag, and the size of the change that its wording suggests.
    """
    chances = softmax(scores[:, net.TAG])
    cuts = scores[:, net.CUT]
    # The tags of a run's phrases are far from independent, so they count for less than its cut.
    running = np.log(chances + 1e-6).cumsum(axis=0) * 0.25
    edges = [0, *(np.flatnonzero(cuts[1:] > -4) + 1).tolist(), len(scores)]
    totals = running[[edge - 1 for edge in edges[1:]]].astype(np.float64)
    gains = [totals[0].tolist(), *(totals[1:] - totals[:-1]).tolist()]
    paths = [(gain, [(0, tag)]) for tag, gain in enumerate(gains[0])]
    for edge, gain, cut in zip(edges[1:-1], gains[1:], cuts[edges[1:-1]].tolist(), strict=True):
        first, second = sorted(paths, reverse=True)[:2]
        for tag, (score, runs) in enumerate(paths):
            other = second if first[1][-1][1] == tag else first
            if other[0] + cut > score:
                score, runs = other[0] + cut, [*other[1], (edge, tag)]
            paths[tag] = score + gain[tag], runs
    # Results alone make no factor sentence.
    runs = max(paths, key=lambda path: (any(net.FACTOR_TAGS[tag][0] != "result" for _, tag in path[1]), path[0]))[1]
    stops = [start for start, _ in runs[1:]] + [len(scores)]
    sizes = (1 / (1 + np.exp(-scores[:, net.SIZE]))).tolist()
    return [
        (start, tag, sum(sizes[start:stop]) / (stop - start)) for (start, tag), stop in zip(runs, stops, strict=True)
    ]
