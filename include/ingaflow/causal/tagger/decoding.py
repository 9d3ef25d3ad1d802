"""From the network's scores to spans, under the constraints that every pair obeys."""

from typing import NamedTuple

import numpy as np

from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.phrases import POINTS, Phrases

_LEAST_ANCHOR = 0.2
_LEAST_FACTOR = -0.7  # log odds; a missed factor sentence costs more than an extra one
_MOST_ANCHORS = 24  # in one sentence; bounds the pair graph's work on text that is all clues
_NEAR = 0.25  # an end that moves by this share of a span's length leaves a Dice of about 0.8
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


def find_pairs(network: net.Network, encoded: net.Encoded, phrases: Phrases, batch: np.ndarray) -> Candidates | None:
    """The candidate pairs of a batch of sentences, or None if it has no anchor."""
    grid, real = phrases.grid(batch)
    points = np.where(real[..., None], phrases.points[grid], -1).reshape(len(batch), -1)
    rows, anchors, chance, implicit = _anchors(encoded.scores, points >= 0)
    if not len(rows):
        return None
    grid, real, points = grid[rows], real[rows], points[rows]
    scores = network.point(encoded, rows, anchors, phrases.commas[grid])
    starts, each = phrases.starts[grid], np.arange(len(rows))
    phrase, point, is_point = np.arange(grid.shape[1]), np.arange(points.shape[1]), points >= 0

    def best(columns: int | slice, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits = np.where(allowed, scores[:, :, columns].reshape(allowed.shape), _BARRED)
        return logits.argmax(axis=1)[:, None], logits

    anchor = anchors[:, None]
    follows = anchor < POINTS  # the cause is the previous sentence, and `cause` is where the clue starts
    last = real.sum(axis=1, keepdims=True) - 1
    cause, cause_logits = best(net.CAUSE_START, real & (phrase > 0) & ((phrase <= anchor // POINTS) | follows))
    clue, _ = best(net.CLUE_END, is_point & (point > anchor) & (point >= cause * POINTS))
    clue = np.where(implicit[:, None], anchor, clue)
    before = (phrase < cause) & ~follows & ~implicit[:, None]
    effect, effect_logits = best(net.EFFECT_START, real & ((phrase > clue // POINTS) | before))
    limit = np.where(effect == 0, 0, np.where(effect < cause, cause - 1, last))
    end, end_logits = best(net.EFFECT_END, is_point & (point >= effect * POINTS) & (point // POINTS <= limit))
    subject, _ = best(net.SUBJECT_START, (phrase == 0) | ((phrase < cause) & (effect > cause)))
    subject_end, _ = best(net.SUBJECT_END, is_point & (point >= subject * POINTS) & (point < cause * POINTS))

    def at(offsets: np.ndarray, index: np.ndarray) -> np.ndarray:
        return offsets[each, index[:, 0]]

    cause_start, cause_end = at(starts, cause), at(points, anchor)
    effect_start, effect_end = at(starts, effect), at(points, end)
    clue_start = np.where(follows[:, 0], cause_start, cause_end)
    columns = cause_start, cause_end, clue_start, at(points, clue), effect_start, effect_end
    spans = np.stack([*columns, at(starts, subject), at(points, subject_end)], axis=1)
    missing = np.concatenate([follows, implicit[:, None], effect == 0, subject == 0], axis=1)
    spans[missing.repeat(2, axis=1)] = -1

    def near(logits: np.ndarray, offsets: np.ndarray, chosen: np.ndarray, length: np.ndarray) -> np.ndarray:
        return _total(softmax(logits) * (np.abs(offsets - chosen[:, None]) <= _NEAR * length[:, None]))

    evidence = (
        chance,
        near(cause_logits, starts, cause_start, np.abs(cause_end - cause_start)),
        near(
            effect_logits,
            np.where(phrase > 0, starts, -999),
            np.where(missing[:, 2], -999, effect_start),
            effect_end - effect_start,
        ),
        near(end_logits, points, effect_end, effect_end - effect_start),
        implicit,
    )
    reading = scores[each, end[:, 0] // POINTS]
    signs, outlooks = reading[:, net.SIGN], reading[:, net.OUTLOOK] > 0
    found = Candidates(batch[rows], spans, signs, outlooks, np.stack(evidence, axis=1))
    # A clue or an effect may have had no place left, as when a sentence ends at the anchor.
    whole = (at(effect_logits, effect) > _BARRED) & (implicit | (clue > anchor)[:, 0])
    return Candidates(*(column[whole] for column in found))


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
    gains = np.diff(running[np.array(edges[1:]) - 1], axis=0, prepend=0).tolist()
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
