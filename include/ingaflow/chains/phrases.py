"""The rows of `events` that a user's phrase names, as SQL."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ingaflow.chains.clauses import read_events
from ingaflow.chains.events import BOOKINGS, BROAD, Event, is_act
from ingaflow.chains.matching import BROADER
from ingaflow.chains.vocabulary import Moving, vocabulary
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


def phrase_of(text: str, side: str = "factor") -> Phrase:
    """Among causes and effects, a phrase also names its kin, with the fit BROADER."""
    events = _events(text)
    phrase = Phrase(not any(event.is_whole for event in events))
    cases = [_named(phrase, event, side) for event in events]
    things = {event.words[-1] for event in events if event.words}
    for event in events:
        for (thing, direction), is_plain in _kin(event, side) if event.is_whole and side != "factor" else ():
            things.add(thing)
            parts = ", ".join(map(phrase.bind, (thing, direction, event.phase, event.place)))
            plain = " AND qualifiers = ''" * is_plain
            shared = " AND scope = 'public'" * (thing != event.words[-1])
            cases.append(f"WHEN (thing, direction, phase, place) = ({parts}){plain}{shared} THEN {BROADER}")
    phrase.fit = f"CASE {' '.join(cases)} END"
    if all(event.is_whole for event in events):
        phrase.things = f"thing IN ({', '.join(map(phrase.bind, sorted(things)))})"
    else:
        phrase.things = f"{phrase.fit} IS NOT NULL"
    return phrase


def _kin(event: Event, side: str) -> Iterator[tuple[Moving, bool]]:
    """The events that stand for this one, each with whether it does so only when nothing narrows it.

    ガソリン高 is a plain エネルギー価格の上昇, and leads to what 物価高 does. 所得の増加 is also any 賃上げ.
    """
    own, broader = (event.words[-1], event.direction), vocabulary().broader
    if event.words[1:] and event.scope in BROAD:
        yield own, True
    if side == "cause":
        yield from ((name, True) for name in broader.get(own, ()))
    if not event.words[1:]:
        yield from ((kind, False) for kind, names in broader.items() if own in names)


def _events(text: str) -> list[Event]:
    """The events that a user asks about. Words with spaces between them are one phrase."""
    if len(text) > MOST_CHARACTERS:
        raise IngaflowError(f"a phrase has at most {MOST_CHARACTERS} characters, and this has {len(text)}")
    events = read_events(mend(text))
    main = [event for event in events if event.role in ("main", "influence")]
    if not events:
        raise IngaflowError(f"{text!r} names no event or thing: give a phrase such as 猛暑, 円安 or 原材料価格の上昇")
    return main if any(event.is_whole for event in main) else list(events)


def _named(phrase: Phrase, event: Event, side: str) -> str:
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
        # A company that the world's slowdown hurt is exposed to a slowdown, but a chain keeps to one place.
        conditions.append("place IN ('', '海外')" if side == "factor" and event.scope != "public" else "place = ''")
    exact = f"thing = {thing} AND qualifiers = {bind(' '.join(event.words[:-1]))}"
    return f"WHEN {' AND '.join(conditions)} THEN if({exact}, 1, 0.9)"


def _phase_for(event: Event) -> str:
    """A row's phase. To someone who asks about an act, a fall in its gain or cost is its rebound: 売却益の減少."""
    if event.is_whole or not event.words or not is_act(event.words[-1]):
        return "phase"
    return f"if(thing IN {BOOKINGS} AND (direction = 'down' OR phase = 'ended'), 'rebound', phase)"
