"""Takano et al.'s nine tags (section 2), and their token macro-F1 (section 6)."""

from collections.abc import Iterable, Sequence

from ingaflow.records import Factor

TAGS = (
    *("CLS", "SEP", "Other"),
    *("B_Cause_Pos", "E_Cause_Pos", "B_Cause_Nega", "E_Cause_Nega", "B_Result", "E_Result"),
)
_NAMES = {"positive": "Cause_Pos", "negative": "Cause_Nega", "result": "Result"}


def tag(ends: Sequence[int], factors: Iterable[Factor]) -> list[int]:
    """The tags of a sentence whose tokens end at `ends`, between CLS and SEP. A token lies where its end does."""
    tags = ["Other"] * len(ends)
    for factor in factors:
        if inside := [index for index, end in enumerate(ends) if factor.span.start < end <= factor.span.end]:
            tags[inside[-1]], tags[inside[0]] = f"E_{_NAMES[factor.label]}", f"B_{_NAMES[factor.label]}"
    return [TAGS.index(name) for name in ("CLS", *tags, "SEP")]


def f1(labelled: Iterable[Sequence[int]], found: Iterable[Sequence[int]], average: str = "macro") -> float:
    """The macro or micro F1 over all tokens of the sentences."""
    from sklearn.metrics import f1_score

    right, said = ([tag for sentence in side for tag in sentence] for side in (labelled, found))
    return float(f1_score(right, said, average=average, zero_division=0))
