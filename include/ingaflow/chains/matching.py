"""When two rows of `events` are the same event, as SQL. Stored links, walks and exposure all go by this."""

from ingaflow.chains.clauses import read_events
from ingaflow.chains.events import Event
from ingaflow.chains.options import LinkOptions
from ingaflow.chains.vocabulary import vocabulary
from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import mend

IDENTITY = "anchor, qualifiers, audience, published_on"  # rows of `linkable` that agree in these have the same links
MOST_CHARACTERS = 300
_BROAD = ("world", "public", "mixed")  # the scopes of things that mean something alone
_BROADER = 0.85  # 物価の上昇 against 食品の物価の上昇
_FADING = 0.15  # of the score, after a year


def linkable(side: str) -> str:
    """The events of one side, once for each audience: everyone (''), and the company itself.

    Two events can be the same only if their `anchor` is. 物価 means something alone, but 需要 needs the word before it.
    """
    broad = ", ".join(f"'{name}'" for name, scope in vocabulary().scopes.items() if scope in _BROAD)
    return f"""
        SELECT *, unnest(list_filter([if(scope = 'public', '', NULL), company], lambda a: a IS NOT NULL)) AS audience,
               concat_ws('|', thing, direction, phase, place,
                         if(thing IN ({broad}), '', split_part(qualifiers, ' ', -1))) AS anchor
        FROM events WHERE side = '{side}' AND scope IS NOT NULL
    """


def same_event(effect: str, cause: str, options: LinkOptions) -> str:
    """The join of an earlier effect to a later cause. One may be narrower: 火力発電の燃料費 is 燃料費."""
    narrower = "({1}.qualifiers = '' OR suffix(' ' || {0}.qualifiers, ' ' || {1}.qualifiers))"
    return f"""{effect}.anchor = {cause}.anchor AND {effect}.audience = {cause}.audience
        AND {effect}.published_on < {cause}.published_on
        AND {effect}.published_on >= {cause}.published_on - {options.window_days:d}
        AND ({narrower.format(effect, cause)} OR {narrower.format(cause, effect)})
    """


def closeness(effect: str, cause: str) -> str:
    """The score of such a join, before each side's own weight."""
    age = f"least({cause}.published_on - {effect}.published_on, 728) / 364"
    return f"if({effect}.qualifiers = {cause}.qualifiers, 1, {_BROADER})::DOUBLE * (1 - {_FADING} * {age})"


def _events_of_phrase(text: str) -> list[Event]:
    """The events that a user asks about. Words with spaces between them are one phrase."""
    if len(text) > MOST_CHARACTERS:
        raise IngaflowError(f"a phrase has at most {MOST_CHARACTERS} characters, and this has {len(text)}")
    events = read_events(mend(text))
    main = [event for event in events if event.role in ("main", "influence")]
    if not events:
        raise IngaflowError(f"{text!r} names no event or thing: give a phrase such as 猛暑, 円安 or 原材料価格の上昇")
    return main if any(event.is_whole for event in main) else list(events)


def is_topic(text: str) -> bool:
    """Whether a phrase only names a thing or a place, such as 半導体 or 北米, and nothing that happened."""
    return not any(event.is_whole for event in _events_of_phrase(text))


def named_by(text: str, where: str, *, broader: bool = False) -> tuple[str, list[object]]:
    """A query for the rows of `events` that a phrase names, each with a `score`; and its parameters.

    With `broader`, ガソリン価格の上昇 also names a plain エネルギー価格の上昇, in rows marked `is_broader`.
    """
    events = _events_of_phrase(text)
    cases, values = [], []
    for event in events:
        conditions: list[tuple[str, object]] = [("phase = ?", event.phase)]
        if event.is_whole:
            conditions += [("thing = ?", event.words[-1]), ("direction = ?", event.direction)]
        for word in event.words[: -1 if event.is_whole else None]:
            # A bare 原材料 finds 原材料価格, but 金 does not find 金利.
            needle = word if len(word) > 1 and not event.is_whole else f" {word} "
            conditions.append(("contains(' ' || qualifiers || ' ' || thing || ' ', ?)", needle))
        if event.place:
            conditions.append(("place = ?", event.place))
        elif event.is_whole:
            conditions.append(("place IN ('', ?)", "海外" if event.scope != "public" else ""))
        exact = "thing = ? AND qualifiers = ?"
        cases.append(f"WHEN {' AND '.join(sql for sql, _ in conditions)} THEN if({exact}, 1, 0.9)")
        values += [*(value for _, value in conditions), "".join(event.words[-1:]), " ".join(event.words[:-1])]
    general = [event for event in events if broader and event.is_whole and event.words[1:] and event.scope in _BROAD]
    for event in general:
        cases.append(f"WHEN (thing, direction, phase, place, qualifiers) = (?, ?, ?, ?, '') THEN {_BROADER}")
        values += [event.words[-1], event.direction, event.phase, event.place]
    if all(event.is_whole for event in events):  # Parquet can apply this before it reads the other columns
        where += f" AND thing IN ({', '.join('?' * len(events))})"
        values += [event.words[-1] for event in events]
    scored = f"SELECT *, CASE {' '.join(cases)} END AS fit FROM events WHERE {where}"
    columns = f"* EXCLUDE (fit), round(weight * fit, 3) AS score, fit = {_BROADER} AS is_broader"
    return f"SELECT {columns} FROM ({scored}) WHERE fit IS NOT NULL", values
