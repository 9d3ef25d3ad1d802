"""The rows of `events` that a user's phrase names, as SQL."""

from dataclasses import dataclass, field

from ingaflow.chains.clauses import read_events
from ingaflow.chains.events import BOOKINGS, Event, is_act
from ingaflow.chains.matching import BROAD, BROADER
from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import mend

MOST_CHARACTERS = 300


@dataclass
class Phrase:
    """A user's words reach the database only as `values`, which a query that uses `fit` or `things` is given."""

    is_topic: bool  # it only names a thing or a place, such as 半導体 or 北米, and nothing that happened
    fit: str = ""  # how well a row matches, from 0 to 1; null when it does not
    things: str = ""  # true of every row that fits, and cheap: Parquet applies it before it reads the other columns
    values: dict[str, str] = field(default_factory=dict)

    def bind(self, value: str) -> str:
        self.values[name := f"word{len(self.values)}"] = value
        return f"${name}"


def phrase_of(text: str, *, broader: bool = False) -> Phrase:
    """With `broader`, ガソリン価格の上昇 also names a plain エネルギー価格の上昇, with the fit BROADER."""
    events = _events(text)
    phrase = Phrase(not any(event.is_whole for event in events))
    cases = [_named(phrase, event) for event in events]
    for event in events:
        if broader and event.is_whole and event.words[1:] and event.scope in BROAD:
            parts = ", ".join(map(phrase.bind, (event.words[-1], event.direction, event.phase, event.place)))
            cases.append(f"WHEN (thing, direction, phase, place, qualifiers) = ({parts}, '') THEN {BROADER}")
    phrase.fit = f"CASE {' '.join(cases)} END"
    if all(event.is_whole for event in events):
        phrase.things = f"thing IN ({', '.join(phrase.bind(event.words[-1]) for event in events)})"
    else:
        phrase.things = f"{phrase.fit} IS NOT NULL"
    return phrase


def _events(text: str) -> list[Event]:
    """The events that a user asks about. Words with spaces between them are one phrase."""
    if len(text) > MOST_CHARACTERS:
        raise IngaflowError(f"a phrase has at most {MOST_CHARACTERS} characters, and this has {len(text)}")
    events = read_events(mend(text))
    main = [event for event in events if event.role in ("main", "influence")]
    if not events:
        raise IngaflowError(f"{text!r} names no event or thing: give a phrase such as 猛暑, 円安 or 原材料価格の上昇")
    return main if any(event.is_whole for event in main) else list(events)


def _named(phrase: Phrase, event: Event) -> str:
    bind = phrase.bind
    thing = bind("".join(event.words[-1:]))
    conditions = [f"{_phase_for(event)} = {bind(event.phase)}"]
    if event.is_whole:
        conditions += [f"thing = {thing}", f"direction = {bind(event.direction)}"]
    for word in event.words[: -1 if event.is_whole else None]:
        # A bare 原材料 finds 原材料価格, but 金 does not find 金利.
        needle = word if len(word) > 1 and not event.is_whole else f" {word} "
        conditions.append(f"contains(' ' || qualifiers || ' ' || thing || ' ', {bind(needle)})")
    if event.place:
        conditions.append(f"place = {bind(event.place)}")
    elif event.is_whole:
        conditions.append("place = ''" if event.scope == "public" else "place IN ('', '海外')")
    exact = f"thing = {thing} AND qualifiers = {bind(' '.join(event.words[:-1]))}"
    return f"WHEN {' AND '.join(conditions)} THEN if({exact}, 1, 0.9)"


def _phase_for(event: Event) -> str:
    """A row's phase. To someone who asks about an act, a fall in its gain or cost is its rebound: 売却益の減少."""
    if event.is_whole or not event.words or not is_act(event.words[-1]):
        return "phase"
    return f"if(thing IN {BOOKINGS} AND (direction = 'down' OR phase = 'ended'), 'rebound', phase)"
