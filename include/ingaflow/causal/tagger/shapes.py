"""The name of a pair's shape."""

import re

from ingaflow.records import Span

_ADNOMINAL = re.compile(
    "(?:よる|伴う|伴った|ともなう|受けた|受けての|[とに]した|とする|からの|ための|因する|因した|応じた|での)$"
)
_VERBAL = frozenset(("が", "は", "も", "ことが", "ことは", "ことも", "ことなどが", "こと等が"))


def shape(words: str, cause: Span, clue: Span | None, effect: Span, subject: Span | None) -> str:
    """A to E as in Sakaji et al., or adnominal, verbal or implicit. `words` are those of the clue."""
    if clue is None:
        return "implicit"
    if cause.position != effect.position:
        return "E" if cause.position < effect.position else "D"
    if effect.start < cause.start:
        return "C"
    if words in _VERBAL:
        return "verbal"
    if clue.end == effect.start and _ADNOMINAL.search(words):
        return "adnominal"
    return "B" if subject else "A"
