"""A kind of product: its attributes and the words that point to them. All of it is data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ingaflow.errors import IngaflowError

_NOTHING = "(?!)"


@dataclass(frozen=True, slots=True)
class Attribute:
    """`names` matches what headings call it, and `cues` its values. Any page may have one that is `common`."""

    name: str
    names: re.Pattern[str]
    cues: re.Pattern[str]
    common: bool


@dataclass(frozen=True, slots=True)
class Domain:
    """`topic` matches words that product pages use, and `against` those of other pages. `marks` are further kinds."""

    attributes: tuple[Attribute, ...]
    topic: re.Pattern[str] | None
    against: re.Pattern[str]
    marks: Mapping[str, re.Pattern[str]]
    source: Mapping[str, Any]

    def named(self, label: str) -> list[str]:
        """The attributes that a heading names. 保険料払込期間 does not name 保険料 too."""
        found = [(match.span(), each.name) for each in self.attributes for match in each.names.finditer(label)]
        names = (
            name
            for (start, end), name in found
            if not any(left <= start and end <= right and right - left > end - start for (left, right), _ in found)
        )
        return list(dict.fromkeys(names))

    def cued(self, text: str) -> list[str]:
        return [attribute.name for attribute in self.attributes if attribute.cues.search(text)]

    def marked(self, text: str) -> list[str]:
        return [name for name, pattern in self.marks.items() if pattern.search(text)]


def parse_domain(source: Mapping[str, Any]) -> Domain:
    """The domain that an attribute file describes (docs/terms.md)."""
    entries, marks = source.get("attributes"), source.get("marks", {})
    if not isinstance(entries, dict) or not entries or not all(isinstance(each, dict) for each in entries.values()):
        raise IngaflowError('the attribute file needs a table [attributes."NAME"] for each attribute')
    if not isinstance(marks, dict):
        raise IngaflowError("in the attribute file, marks must be a table")
    attributes = tuple(
        Attribute(
            name,
            _pattern(entry.get("names", []), f"names of {name}", re.escape(name)),
            _pattern(entry.get("cues", []), f"cues of {name}"),
            bool(entry.get("common")),
        )
        for name, entry in entries.items()
    )
    topic = _pattern(source["topic"], "topic") if source.get("topic") else None
    against = _pattern(source.get("against", []), "against")
    return Domain(attributes, topic, against, {name: _pattern(words, name) for name, words in marks.items()}, source)


def _pattern(words: object, what: str, *more: str) -> re.Pattern[str]:
    if not isinstance(words, list) or not all(isinstance(word, str) and word for word in words):
        raise IngaflowError(f"in the attribute file, {what} must be a list of words")
    try:
        return re.compile("|".join([*words, *more]) or _NOTHING, re.IGNORECASE)
    except re.error as error:
        raise IngaflowError(f"in the attribute file, {what} is no regular expression: {error}") from error
