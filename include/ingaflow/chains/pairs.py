"""What one side of a pair tells of the other, and how far the pair can be trusted."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ingaflow.chains.clauses import read_events
from ingaflow.chains.events import BROAD, Event, settled
from ingaflow.chains.vocabulary import vocabulary

Row = dict[str, Any]
_PRIVATE = ("sales", "house", "result")
_PLAIN_SHAPES = ("A", "B", "adnominal")
_UNCERTAIN = re.compile("不透明|不安|懸念|[見み]え[なず]|見通せ|読め")
_HOLLOW = re.compile(
    "[そこ]れ|([そこ]の|上[記述]の|大きな|マイナスの?|プラスの?|悪|好)?(影響|効果|要因|結果|反動|件|こと|ため|分)"
)


def placed(causes: Iterable[Event], subject: str) -> list[Event]:
    """The events that a cause asserts, in the subject's place: 米国では、雇用の改善により."""
    events = [event for event in causes if event.words and event.role != "aside"]
    if len(places := {event.place for event in read_events(subject)} - {""}) != 1:
        return events
    return [event if event.place or event.scope == "world" else replace(event, place=min(places)) for event in events]


def with_implied(events: list[Event], side: str, sign: str) -> list[Event]:
    """In 天候の影響で客が減った the weather was bad. Beside another event, a thing's own part is not known."""
    if len(events) != 1 or (event := events[0]).is_whole or event.phase or event.role not in ("main", "influence"):
        return events
    if not (direction := vocabulary().implied.get((side, sign, event.words[-1]))):
        return events
    meant = settled(event.words, direction)
    return [replace(event, words=meant.words, direction=meant.direction)]


def own_outlook(causes: Sequence[Event], effects: Sequence[Event], outcome: str) -> set[str]:
    """景気は良くなる is how any forecast ends. It is of the economy only when its cause is everyone's too."""
    is_general = any(e.is_whole and e.scope in BROAD and e.role != "part" and e.words[-1] != "景気" for e in causes)
    is_meant = {"景気": is_general, "先行き": bool(_UNCERTAIN.search(outcome))}
    return {event.label for event in effects if not is_meant.get(event.words[-1], True)}


def is_hollow(span: str) -> bool:
    """Whether a span is only a pointer or a stub, like the 影響 of 円安による影響."""
    return bool(_HOLLOW.fullmatch(span))


def is_only_listed(pair: Row, effect: Event, causes: Sequence[Event]) -> bool:
    """Whether a pair has probably joined two items of a list, or two halves of a contrast."""
    if possible := vocabulary().sources.get(effect.words[-1]):  # a price rise does not end an epidemic
        return not any(cause.words[-1] in possible for cause in causes)
    if effect.scope == "world" and causes and all(cause.scope in _PRIVATE for cause in causes):
        return True  # one shop's sales do not move the yen
    return not pair["clue"] and any(  # 給料は増えず、物価は上がる
        cause.phase == "absent" and not effect.phase and cause.direction == effect.direction for cause in causes
    )


def certainty(pair: Row, side: str, forecast: bool) -> float:
    """A long span is about more than one event, and is more often cut or read wrongly."""
    brevity = 1 - 0.001 * sum(min(max(len(pair[each]) - 20, 0), 60) for each in (side, "cause", "effect"))
    # Between two sentences of news, a pair is far more often wrong.
    shape = 0.75 if pair["kind"] == "news" and pair["pattern"] in ("D", "E") else 0.95 if not pair["clue"] else 1
    # Where a clue joins the two spans, the tagger mostly doubts where they end, and not that they are a pair.
    doubt = (1 - (pair["confidence"] or 1)) * (0.5 if pair["pattern"] in _PLAIN_SHAPES else 0.75)
    return brevity * shape * (1 - doubt) * (0.95 if forecast else 1)
