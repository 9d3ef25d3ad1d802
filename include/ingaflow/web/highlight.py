"""Sentences cut at their spans. The pieces are plain text, which the templates escape."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

_PARTS = ("subject", "effect", "cause", "clue")


class Piece(NamedTuple):
    """A stretch with one role, or none. Each run is a text, and whether it is a word that was searched for."""

    role: str | None
    runs: list[tuple[str, bool]]


def pieces(text: str, spans: Iterable[tuple[int, int, str]], words: Sequence[str] = ()) -> list[Piece]:
    """The whole text, once. Where spans overlap, the later one wins."""
    roles: list[tuple[int, str | None]] = [(-1, None)] * len(text)
    for number, (start, end, role) in enumerate(spans):
        roles[start:end] = [(number, role)] * len(roles[start:end])
    hits = [False] * len(text)
    for word in filter(None, words):
        for found in re.finditer(" ?".join(map(re.escape, word)), text, re.IGNORECASE):
            hits[found.start() : found.end()] = [True] * len(found[0])
    return [
        Piece(role, [("".join(map(itemgetter(2), run)), hit) for hit, run in groupby(stretch, itemgetter(1))])
        for (_, role), stretch in groupby(zip(roles, hits, text, strict=True), itemgetter(0))
    ]


def pair_pieces(pair: Mapping[str, Any], words: Sequence[str] = ()) -> list[Piece]:
    """The `sentences` of a pair, with its cause, clue, subject and effect marked."""
    found = []
    for sentence_id, text in pair["sentences"].items():
        parts = [part for part in _PARTS if pair.get(f"{part}_sentence_id") == sentence_id]
        found += pieces(text, [(pair[f"{part}_start"], pair[f"{part}_end"], part) for part in parts], words)
    return found


def quoted_pieces(text: str, **parts: str | None) -> list[Piece]:
    """A sentence whose parts are known by their words alone: `cause="猛暑"`."""
    spans = [(at, at + len(part), role) for role, part in parts.items() if part and (at := text.find(part)) >= 0]
    return pieces(text, spans)
