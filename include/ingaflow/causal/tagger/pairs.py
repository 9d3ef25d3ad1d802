"""From decoded offsets to the pairs of one sentence."""

import re
from collections.abc import Sequence

from ingaflow.causal.sign import effect_sign
from ingaflow.causal.tagger.network import SIGNS
from ingaflow.causal.tagger.phrases import Passage
from ingaflow.causal.tagger.shapes import shape
from ingaflow.records import Modality, Pair, Sign, Span

# Only a clue that points back can have the previous sentence as its cause.
_POINTS_BACK = re.compile(
    "こ[のれう]|そ[のれうこ]|以上|上[記述]|前[記述]|結果|従|したが|よって|かかる|だから|ですから|なので|ゆえ|故に"
)
# In 増加の主な要因は and この増加は, the 増加 is no effect of its own: it names that of the previous sentence.
_ONLY_A_PREFIX = re.compile(
    "(こ|そ)?の?(増加|減少|増減)(の|した)?(主な|主たる)?(要因|理由|原因|主因)|[こそ]の(増加|減少|[増減][収益])は"
)
_RULE_BONUS = 2.0  # log odds
_CLOSING = {"「": "」", "『": "』"}
_OPENING = {"」": "「", "』": "『", ")": "("}


def build(
    passage: Passage, shift: int, offsets: Sequence[int], modality: Modality, signs: list[float], confidence: float
) -> Pair | None:
    """The pair at the offsets of `decoding.Candidates`, which lie `shift` characters into their sentence."""
    text, previous, position = passage
    spans: list[Span | None] = []
    for start, end in zip(offsets[::2], offsets[1::2], strict=True):
        if start >= 0 and text[start] in " 「『" and _CLOSING.get(text[start], "\0") not in text[start:end]:
            start += 1
        if start >= 0 and text[end - 1] in _OPENING and _OPENING[text[end - 1]] not in text[start:end]:
            end -= 1
        spans.append(Span(position, shift + start, shift + end) if 0 <= start < end else None)
    cause, clue, effect, subject = spans
    words = text[offsets[2] : offsets[3]]
    length = len(previous.rstrip("。."))
    looks_back = offsets[4] < 0 or bool(length and _ONLY_A_PREFIX.match(text, offsets[4]) and offsets[5] <= offsets[0])
    if (offsets[0] < 0 or looks_back) and length:
        if looks_back:
            effect = Span(position - 1, 0, length)
        elif _POINTS_BACK.match(words):
            cause = Span(position - 1, 0, length)
    if cause is None or effect is None:
        return None
    if looks_back:
        sign = effect_sign(previous)
    else:
        sign = _sign(signs, text[offsets[6] : offsets[7]] + text[offsets[4] : offsets[5]])
    pattern = shape(words, cause, clue, effect, subject)
    return Pair(position, cause, clue, effect, subject, pattern, modality, sign, confidence)


def _sign(logits: list[float], effect: str) -> Sign:
    """The network's sign or, where it is unsure between them, that of the word lists."""
    _, second, best = sorted(logits)
    if best - second < _RULE_BONUS:
        ruled = effect_sign(effect)
        if ruled and best - logits[SIGNS.index(ruled)] < _RULE_BONUS:
            return ruled
    return SIGNS[logits.index(best)]


def without_rivals(pairs: list[Pair]) -> tuple[Pair, ...]:
    """Of two readings of one statement, the surer. `pairs` come in the order of their clues."""
    kept: list[Pair] = []
    for pair in pairs:
        while kept and _are_rivals(kept[-1], pair):
            pair = max(kept.pop(), pair, key=lambda each: each.confidence or 0)
        kept.append(pair)
    return tuple(kept)


def _are_rivals(one: Pair, other: Pair) -> bool:
    return _overlap(one.clue, other.clue) or (one.effect == other.effect and _overlap(one.cause, other.cause))


def _overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one.position == other.position and one.start < other.end and other.start < one.end)
