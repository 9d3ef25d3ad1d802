"""Bunsetsu: a content word, or a compound, with the function words that follow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ingaflow.japanese.tokens import Token

_FUNCTION = ("助詞", "助動詞")
_MARKS = ("補助記号", "空白")
_NOMINAL = ("名詞", "代名詞", "接尾辞", "記号", "形状詞")
_STOPS = ("読点", "句点")
# Nouns that close a clause, and so begin no compound: 伸びた|ため|売上が
_FORMAL = frozenset({"ため", "為", "こと", "結果", "一方", "ほか", "他", "中", "なか", "反面", "分", "うえ", "もと"})


@dataclass(frozen=True, slots=True)
class Bunsetsu:
    """Characters [start, end) of a sentence. Asides in round brackets lie inside it, but not among its tokens."""

    start: int
    end: int
    stop: int  # `end` less the closing punctuation
    tokens: tuple[Token, ...]
    word: str  # the dictionary form of the last content word; 0 for any number
    category: str  # that word's part of speech; 動詞 also for 増加する and for a noun with a copula
    marker: str  # the function words after it or, where there are none, its inflection
    comma: bool

    @property
    def is_predicate(self) -> bool:
        return self.category in ("動詞", "形容詞")

    @property
    def is_topic(self) -> bool:
        return self.marker.endswith("は")

    @property
    def is_concessive(self) -> bool:
        return self.is_predicate and self.marker.endswith(("ものの", "が", "けれど", "けれども", "けど"))

    @property
    def ending(self) -> str:
        """How the bunsetsu joins on to the rest of the sentence, whatever it is about."""
        return f"{self.category}{self.marker}{'、' * self.comma}"


def chunk(tokens: Sequence[Token]) -> list[Bunsetsu]:
    """The bunsetsu of one sentence. They cover all of its tokens, in order."""
    asides = _asides(tokens)
    groups: list[list[Token]] = []
    ends: list[int] = []
    for index, token in enumerate(tokens):
        if index not in asides:
            following = tokens[index + 1].surface if index + 1 < len(tokens) else ""
            if not groups or _begins(token, groups[-1], following):
                groups.append([])
                ends.append(0)
            groups[-1].append(token)
        if groups:
            ends[-1] = token.end
    return [_bunsetsu(group, end) for group, end in zip(groups, ends, strict=True)]


def _asides(tokens: Sequence[Token]) -> set[int]:
    """The tokens within matched round brackets. A bracket that opens the sentence has nothing to be an aside to."""
    opened, inside = [], set[int]()
    for index, token in enumerate(tokens):
        if token.surface == "(":
            opened.append(index)
        elif token.surface == ")" and opened and (first := opened.pop()):
            inside.update(range(first, index + 1))
    return inside


def _begins(token: Token, group: list[Token], following: str) -> bool:
    last = group[-1]
    if last.pos2 == "括弧開":
        return False
    if token.pos2 == "括弧開":
        return True
    if token.pos in _FUNCTION or token.pos in _MARKS:
        return False
    if last.pos in _MARKS:
        within_number = last.surface in ",." and token.pos2 == "数詞"
        return (
            (last.pos2 in _STOPS and not within_number)
            or (last.surface == ")" and token.pos != "接尾辞")
            or (len(group) > 1 and group[-2].pos in _FUNCTION)
        )
    if token.pos == "接尾辞" or last.pos == "接頭辞" or token.pos2 == "助動詞語幹":
        return False
    if token.pos == "動詞":
        return not _is_auxiliary(token, last)
    if token.pos == "形容詞":
        return not (token.pos2 == "非自立可能" and last.pos in ("形容詞", "助動詞", "動詞"))
    if token.surface == "もの" and following == "の":  # 伸びたものの
        return False
    if last.pos in _NOMINAL and token.pos in (*_NOMINAL, "接頭辞"):
        return last.surface in ("等", "ら") or (len(group) == 1 and last.surface in _FORMAL)
    return True


def _is_auxiliary(verb: Token, last: Token) -> bool:
    """増加|する, 伸びて|いる, 好調で|ある and 伸び|始める are one bunsetsu each."""
    if last.pos in _NOMINAL:
        return verb.base in ("する", "いたす", "致す", "できる", "出来る")
    joined = last.pos2 == "接続助詞" and last.surface in ("て", "で", "つつ")
    return verb.pos2 == "非自立可能" and (joined or last.pos == "動詞" or (last.surface, verb.base) == ("で", "ある"))


def _bunsetsu(tokens: list[Token], end: int) -> Bunsetsu:
    stop, closing = end, len(tokens)
    while closing > 1 and tokens[closing - 1].pos2 in _STOPS and tokens[closing - 1].end == stop:
        closing -= 1
        stop = tokens[closing].start
    words = [token for token in tokens if token.pos not in _MARKS] or tokens
    head = 0
    for index, (last, token) in enumerate(pairwise(words), 1):
        if token.pos in _FUNCTION or (token.pos == "動詞" and last.pos != "接頭辞"):
            break
        if token.surface != "等" and last.pos != "動詞":
            head = index
    content, rest = words[head], words[head + 1 :]
    verbal = any(token.pos == "動詞" or (token.pos == "助動詞" and token.surface not in ("な", "に")) for token in rest)
    category = "動詞" if verbal else "名詞" if content.pos in ("接尾辞", "記号") else content.pos
    final = words[-1]
    if final.pos in _FUNCTION:
        marker = "".join(each.surface for each in rest[-2:] if each.pos in ("助詞", "名詞") or each is final)
    else:
        marker = final.form[:2] if final.form != "*" else final.surface * (final.surface == "等")
    word = "0" if content.pos2 == "数詞" else content.base
    return Bunsetsu(tokens[0].start, end, stop, tuple(tokens), word, category, marker, tokens[-1].pos2 == "読点")
