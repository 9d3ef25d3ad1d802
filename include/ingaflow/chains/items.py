"""A span's words as the few roles that events are built from."""

import re
from collections.abc import Iterator

from ingaflow.chains.vocabulary import Item, vocabulary
from ingaflow.japanese.tokens import Token, tokenize

_FIGURES = re.compile(
    r"\([^()]*\)|[△▲]?(?:\d[\d,.]*[十百千万億兆]*|[数何][十百千万億兆]+)+(?:円|%|ポイント|ドル|倍|割)|[「」『』\s]"
)
_PREDICATES = ("動詞", "形容詞", "助動詞")
_NOUNS = ("word", "event", "place")
_LINKING = ("skip", "because", "owing", "by", "and", "centre", "if", "than")  # に伴う only ends like a predicate
_BYGONE = ("ていた", "だった", "であった", "かった")  # 猛暑で好調だった飲料 is about another time
_PARTICLES = {
    "は": Item("topic"),
    "が": Item("case"),
    "も": Item("case", (), "also"),
    "を": Item("case"),
    "に": Item("oblique"),
    "へ": Item("oblique"),
    "で": Item("by"),
}
_STOP, _RELATIVE, _AND, _BUT, _SKIP = Item("stop"), Item("relative"), Item("and"), Item("but"), Item("skip")
_ON, _ABSENT, _IF = Item("move", (), "on"), Item("move", (), "absent"), Item("if")
# 良くない is bad and 収束しない goes on, but 上がらない is no fall.
_NEGATED = {"good": "bad", "end": "on", "eased": "on", "on": "absent", "absent": "on"}


def without_figures(text: str) -> str:
    """The text that events depend on. Filings repeat it with other figures, so it makes a good cache key."""
    return _FIGURES.sub("", text).casefold()


def items(text: str) -> list[Item]:
    """The roles of a text's words, with the ends of clauses marked and negation folded into its movement."""
    found: list[Item] = []
    ending = ""  # the form of a predicate that nothing has followed yet
    start = 0
    for item, last in _matches(tokenize(text)):
        if item.role == "not":
            _negate(found)
        elif last.surface in ("、", ",") and item.role == "skip":
            if ending:
                found.append(_STOP)
            elif found and found[-1].role in (*_NOUNS, "move", "expected", "rebound", "influence"):
                found.append(_AND)
        elif item.role == "by" and found and found[-1].kind in ("good", "bad"):  # 需要は旺盛で
            found.append(_STOP)
        elif ending.startswith("連体") and (item.role == "year" or last.surface == "中"):
            found.append(item if item.role == "year" else Item("amid"))  # 落ち込んだ前年, 高値が続く中
        elif item.role not in ("skip", "year"):
            if ending and item.role in (*_NOUNS, "own", "past"):
                if text[:start].endswith(_BYGONE):
                    found.append(Item("year"))
                found.append(_RELATIVE if ending.startswith(("連体", "終止")) else _STOP)
            elif ending == "て" and item.role == "move" and item.kind not in ("on", "hard"):  # 円高もあって減少し
                found.append(_STOP)
            found.append(item)
        ending, start = _ending(ending, item, last), start if last.pos == "接頭辞" else last.end
    return [*found, _IF] if ending.startswith("仮定") else found  # a span cut before the ば of 収まれば


def _ending(before: str, item: Item, token: Token) -> str:
    if token.pos in _PREDICATES and (
        before or item.role not in _LINKING or (item.role, token.surface) == ("skip", "た")
    ):
        return "て" if token.pos == "動詞" and token.form.startswith("連用") else token.form
    if item.role == "move" and token.pos == "形状詞":  # 旺盛な需要
        return "連体"
    if before and token.pos2 == "接続助詞" and token.surface in ("て", "で"):
        return "て"
    return before if item.role == "skip" and token.pos not in ("名詞", "補助記号") else ""


def _matches(tokens: list[Token]) -> Iterator[tuple[Item, Token]]:
    """The longest listed phrase at each place, else the token's own role; each with its last token."""
    known = vocabulary()
    start = 0
    while start < len(tokens):
        item, end, text = None, start, ""
        for position in range(start, len(tokens)):
            token = tokens[position]
            if listed := known.items.get(text + token.surface) or known.items.get(text + token.base):
                item, end = listed, position
            text += token.surface
            if text not in known.prefixes:
                break
        token = tokens[end]
        if end == start and (item is None or token.pos in ("助詞", "接頭辞", "副詞")):
            item = _unlisted(token, item, tokens[start - 1] if start else None)
        yield item or _SKIP, token
        if item and item.role == "word" and token.pos in ("動詞", "形容詞"):
            yield _ON, token
        start = end + 1


def _unlisted(token: Token, listed: Item | None, previous: Token | None) -> Item | None:
    if token.pos == "助詞":
        if token.pos2 == "接続助詞":
            return {"が": _BUT, "と": _IF}.get(token.surface, listed)
        return _PARTICLES.get(token.surface, listed) if token.pos2 != "準体助詞" else None
    if token.pos == "接頭辞":  # the 高 of 高機能 is no movement
        return listed if listed and listed.role == "skip" else Item("word", (token.surface,))
    if token.pos == "副詞":  # the より of より高まる compares nothing
        return listed if listed and listed.role != "than" else None
    if token.surface == "。":
        return _STOP
    if token.pos == "助動詞":
        return {"で": _PARTICLES["で"], "なら": _IF}.get(token.surface)  # the なら of ならない is a verb
    counts = previous is not None and previous.pos2 == "数詞" and (token.pos == "接尾辞" or "助数詞" in token.pos3)
    if token.pos in ("名詞", "接尾辞", "形状詞", "動詞", "形容詞") and token.pos2 != "数詞" and not counts:
        return Item("word", (token.base,), "predicate" if token.pos in _PREDICATES else "")
    return None


def _negate(found: list[Item]) -> None:
    """Turn the movement that a negation governs: the 回復 of 回復には至っていない."""
    if [item.role for item in found[-2:]] == ["by", "topic"]:  # the で of 上がるわけではない gives no reason
        del found[-2:]
    target = None
    for position in range(len(found) - 1, -1, -1):
        item = found[position]
        if item.role == "move":
            target = position
            if item.kind != "on":
                break
        elif item.role == "offset":  # 原料高を吸収できず
            found[position:] = [_ON]
            return
        elif item.role not in ("topic", "case", "oblique", "by", "expected", "and", "influence"):
            break
    if target is not None and found[target].kind == "good" and _ON in found[target:]:  # 良くならない
        found.append(_ABSENT)
    elif target is not None and found[target].kind in _NEGATED:
        found[target] = found[target]._replace(kind=_NEGATED[found[target].kind])
    else:
        found.append(_ABSENT)
