"""What a heading says: a section, a segment, or the end of the narrative."""

import re
from typing import Literal, NamedTuple

from ingaflow.japanese.normalize import squeeze
from ingaflow.reading.blocks import BRACKETS, Mark
from ingaflow.reading.wording import wording
from ingaflow.records import Section

Role = Section | Literal["statements", "statement", "skipped"]

# In the order in which they are tried: 配当予想 is no outlook, and 業績予想 no results.
_ROLES: tuple[tuple[str, Role], ...] = (
    ("statements", "statements"),
    ("statement", "statement"),
    ("skipped", "skipped"),
    ("risks", "risks"),
    ("dividends", "other"),
    ("other", "other"),
    ("outlook", "outlook"),
    ("mixed", "results"),
    ("financial_position", "financial_position"),
    ("cash_flow", "cash_flow"),
    ("results", "results"),
)
_LONGEST = 70
_UNIT = re.compile(r"\(\s*(?:単位|%表示|[百千]万?円未満)[^)]*\)?")
_FIGURES = re.compile(
    r"(?:[\s:…(]+[【<\[]?|(?<=事業)|(?<=部門))(?:連結)?(?:売上|営業[収利損]|受注|セグメント[利損]|[△▲+-]?\d[\d,.]*(?![\dA-Za-z,.]|\s?[年月四])).*"
)
_FIGURE_IN_BRACKETS = re.compile(r"^[\d△▲+-]|[円%]$|^[A-Z](?:-[A-Z])?$")
_ABOUT = re.compile(r"(?:の?(?:業績|概況|状況|概要|経営成績|見通し)(?:の概況|等)?|について|:.*)$")
_ASIDE = re.compile(r"(?<=.)\([^()]*\)$")
_PHRASE = re.compile(r"[を、。]|[^ぁ-ん][はがにでと](?![ぁ-ん])|する|した|して|によ[るり]|における|ます")


class Heading(NamedTuple):
    """A line that is no sentence."""

    mark: Mark
    title: str
    role: Role | None
    opening: bool  # it opens the narrative wherever it stands
    name: str | None  # the segment that it would name, among the headings of segments
    is_segment: bool  # it names a segment wherever it stands


def parse_heading(mark: Mark, text: str) -> Heading | None:
    """The heading that a mended line is, if it can be one."""
    text = _UNIT.sub("", text).strip()
    if not text or len(text) > 3 * _LONGEST:
        return None
    closer = BRACKETS.get(text[0])
    if closer and (text.endswith(closer) and text.count(closer) == text.count(text[0])) and _one_bracket(text):
        mark, text = (mark if mark.style else Mark(text[0])), text[1:-1].strip()
    elif closer and (end := text.find(closer)) > 0 and _FIGURES.match(text, end + 1):
        mark, text = (mark if mark.style else Mark(text[0])), text[1:end]
    title = squeeze(text)
    if not title or len(title) > _LONGEST:
        return None
    name = _segment_name(text)
    is_segment = bool(name and (wording("segment").search(name) or wording("region").search(name)))
    role = next((role for pattern, role in _ROLES if wording(pattern).search(title)), None)
    if is_segment and not (role == "outlook" and "見通し" in title):
        role = None
    if mark.style == "(" and not role and _FIGURE_IN_BRACKETS.search(title):
        mark = Mark()  # (百万円) or (+3.5%) closes no heading in round brackets
    opening = not is_segment and role != "skipped" and bool(wording("opening").search(title))
    return Heading(mark, title, role, opening, name if is_segment or not role else None, is_segment)


def _one_bracket(text: str) -> bool:
    """False for (参考)地域別(連結), whose first bracket closes early."""
    depth = 0
    for character in text[:-1]:
        depth += (character == text[0]) - (character == text[-1])
        if not depth:
            return False
    return True


def _segment_name(text: str) -> str | None:
    name = _ASIDE.sub("", squeeze(_FIGURES.sub("", text)))
    name = _ABOUT.sub("", name).replace("「", "").replace("」", "").strip("・-―─")
    plain = re.sub("および|その他の?|ならびに", "", name)
    if not 2 <= len(name) <= 32 or re.match(r"\d[\d,.月年]", name) or _PHRASE.search(plain):
        return None
    if not name[0].isalnum() or name.count("(") != name.count(")") or wording("by_segment").search(name):
        return None
    if wording("segment").search(name):
        return None if wording("no_business").search(name) else name
    return None if wording("no_business").search(name) or wording("not_segment").search(name) else name
