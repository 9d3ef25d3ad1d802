"""Factor spans with their polarity and figures."""

from ingaflow.causal import results
from ingaflow.records import Factor, FactorLabel, Sign, Span

_MIDDLING_CHANGE = 20.0  # per cent; its size is 0.5
_LEAST = 0.01  # a span that has a sign never rounds to a polarity of 0


def change_size(change_pct: float) -> float:
    """A year-on-year change on the scale of polarity: 5% is 0.2, 20% is 0.5 and 80% is 0.8."""
    return abs(change_pct) / (abs(change_pct) + _MIDDLING_CHANGE)


def factor(span: Span, sentence: str, label: FactorLabel, sign: Sign, size: float) -> Factor:
    """`size` is the change that the wording suggests. A result that states its change has that size and sign."""
    result = results.Result()
    if label == "result":
        result = results.parse(sentence[span.start : span.end], sentence[: span.start])
    if result.change_pct is not None:
        size = change_size(result.change_pct)
    if result.change_pct and result.metric and (result.amount_yen or 0) > 0:  # of a loss, more is worse
        sign = "+" if result.change_pct > 0 else "-"
    polarity = max(round(size, 2), _LEAST) * {"+": 1, "-": -1, "": 0}[sign]
    return Factor(span, label, sign, polarity, *result)
