"""The word lists from which events are read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).with_name("words")
Words = tuple[str, ...]
Moving = tuple[str, str]  # a thing and its direction


class Item(NamedTuple):
    """What a word does in its clause: a `word`, `event`, `move` or `place`, or a role of grammar.tsv."""

    role: str
    words: Words = ()
    kind: str = ""  # an event's direction, a move's kind, or `predicate` for an unlisted verb or adjective


@dataclass
class Vocabulary:
    items: dict[str, Item] = field(default_factory=dict)
    prefixes: set[str] = field(default_factory=set)
    scopes: dict[str, str] = field(default_factory=dict)
    compounds: dict[Words, Words] = field(default_factory=dict)
    commodities: set[str] = field(default_factory=set)  # when 原材料 rises, it is its price that does
    burdens: set[str] = field(default_factory=set)  # when 物価の上昇 gets worse, it goes on
    rewrites: dict[tuple[Words, str], tuple[Words, str]] = field(default_factory=dict)
    labels: dict[tuple[Words, str], str] = field(default_factory=dict)
    occurrences: set[str] = field(default_factory=set)  # things that happen, and have no direction
    broader: dict[Moving, list[Moving]] = field(default_factory=dict)  # インバウンド↑ is a kind of 観光客↑
    implied: dict[tuple[str, str, str], str] = field(default_factory=dict)  # (side, sign, thing) to a direction
    sources: dict[str, Words] = field(default_factory=dict)  # all that can bring about weather, war and the like


def _rows(name: str) -> Iterator[list[str]]:
    for line in (_FOLDER / f"{name}.tsv").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield ["" if cell == "-" else cell for cell in line.split("\t")]


def _add_things(known: Vocabulary) -> None:
    for name, scope, *variants in _rows("things"):
        words = tuple(name.split())
        known.scopes.setdefault(words[-1], scope)
        known.items.setdefault(words[-1], Item("word", words[-1:]))
        for variant in "".join(variants).split():
            if "+" in variant:
                known.compounds[tuple(variant.split("+"))] = words
            else:
                known.items[variant] = Item("word", words)


def _add_events(known: Vocabulary) -> None:
    for name, direction, scope, variants in _rows("events"):
        words = tuple(name.split())
        if scope:
            known.scopes[words[-1]] = scope
        if not direction:
            known.occurrences.add(words[-1])
        known.labels[words, direction] = variants.split()[0]
        for variant in variants.casefold().split():
            things, colon, way = variant.partition(":")
            if colon:
                known.rewrites[tuple(things.split("+")), way.strip("-")] = words, direction
            else:
                known.items[variant] = Item("event", words, direction)


def _add_kinds(known: Vocabulary) -> None:
    for name, directions, kinds in _rows("kinds"):
        thing, _, own = name.partition(":")
        for kind, direction in product(kinds.split(), directions.split()):
            known.broader.setdefault((kind, direction), []).append((thing, own or direction))


@cache
def vocabulary() -> Vocabulary:
    known = Vocabulary()
    for role, words in _rows("grammar"):
        known.items.update(dict.fromkeys(words.split(), Item(role)))
    for kind, implied, words in _rows("moves"):
        known.items.update(dict.fromkeys(words.split(), Item("move", tuple(implied.split()), kind)))
    for name, *variants in _rows("places"):
        known.items.update(dict.fromkeys([name, *"".join(variants).split()], Item("place", (name,))))
    _add_things(known)
    _add_events(known)
    _add_kinds(known)
    for names, others in _rows("givens"):
        known.sources |= dict.fromkeys(names.split(), (*names.split(), *others.split()))
    for side, sign, direction, things in _rows("implied"):
        known.implied |= {(side, sign or "-", thing): direction for thing in things.split()}
    priced = {words[0]: name[-1] for words, name in known.compounds.items() if words[1:] == ("価格",)}
    known.commodities = {word for word in priced if known.scopes.get(word, "plain") == "plain"}
    known.burdens = {*priced.values(), "円", "競争", "価格競争", "消費税", "関税", "金利", "コスト"}
    known.prefixes = {text[:end] for text in known.items for end in range(1, len(text))}
    return known
