"""When two rows of `events` are the same event, as SQL. Stored links and walks go by this."""

from ingaflow.chains.events import BROAD
from ingaflow.chains.options import LinkOptions
from ingaflow.chains.vocabulary import vocabulary

IDENTITY = "anchor, qualifiers, audience, published_on"  # rows of `linkable` that agree in these have the same links
BROADER = 0.85  # 物価の上昇 against 食品の物価の上昇
_FADING = 0.1  # of the score, after a year


def linkable(side: str, where: str = "true") -> str:
    """The events of one side, once for each audience: everyone (''), and the company itself.

    Two events can be the same only if their `anchor` is. 物価 means something alone, but 需要 needs the word before it.
    A public effect also stands as each broader event: 物流費↑ is a コスト↑ that 物流費 narrows.
    """
    broad = ", ".join(f"'{name}'" for name, scope in vocabulary().scopes.items() if scope in BROAD)
    rows = f"""
        SELECT *, unnest(list_filter([if(scope = 'public', '', NULL), company], lambda a: a IS NOT NULL)) AS audience,
               concat_ws('|', thing, direction, phase, place,
                         if(thing IN ({broad}), '', split_part(qualifiers, ' ', -1))) AS anchor
        FROM events WHERE side = '{side}' AND scope IS NOT NULL AND {where}
    """
    if side != "effect":
        return rows
    kinds = " ".join(
        f"WHEN '{' '.join(kind)}' THEN {[*map('|'.join, names), '']}" for kind, names in vocabulary().broader.items()
    )
    return f"""
        SELECT * EXCLUDE (kind) REPLACE (
            if(kind = '', anchor, concat_ws('|', kind, phase, place, '')) AS anchor,
            if(kind = '', qualifiers, thing) AS qualifiers
        )
        FROM (
            SELECT *, unnest(CASE if(audience = '', thing || ' ' || direction, '') {kinds} ELSE [''] END) AS kind
            FROM ({rows})
        )
    """


def same_event(effect: str, cause: str, options: LinkOptions) -> str:
    """The join of an earlier effect to a later cause. One may be narrower: 火力発電の燃料費 is 燃料費."""
    narrower = "({1}.qualifiers = '' OR suffix(' ' || {0}.qualifiers, ' ' || {1}.qualifiers))"
    return f"""{effect}.anchor = {cause}.anchor AND {effect}.audience = {cause}.audience
        AND {in_window(effect, cause, options)}
        AND ({narrower.format(effect, cause)} OR {narrower.format(cause, effect)})
    """


def in_window(effect: str, cause: str, options: LinkOptions) -> str:
    earlier, later = f"{effect}.published_on", f"{cause}.published_on"
    return f"{earlier} < {later} AND {earlier} >= {later} - {options.window_days:d}"


def closeness(effect: str, cause: str) -> str:
    """The score of such a join, before each side's own weight."""
    return f"if({effect}.qualifiers = {cause}.qualifiers, 1, {BROADER})::DOUBLE * {freshness(effect, cause)}"


def freshness(effect: str, cause: str) -> str:
    return f"(1 - {_FADING} * least({cause}.published_on - {effect}.published_on, 728) / 364)"
