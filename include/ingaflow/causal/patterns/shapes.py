"""Identification of patterns (sections 4.1 and 5.3): on which side of a clue its cause and its effect lie."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ingaflow.causal.bootstrap import PREFIX_WORDS
from ingaflow.causal.patterns.clues import Clue
from ingaflow.causal.patterns.parse import Parse

_POINTS_BACK = re.compile("[こそ](?:の|れ|うした)|以上|上記|したがって|従いまして|従って|よって")
_CONNECTIVE = re.compile("^(?:また|なお|一方で?|そして|さらに|しかし(?:ながら)?|ただし?)、?")
_CLOSES_CLAUSE = re.compile("(?:もの|要因|ため|結果)で(?:あり)?$|(?:もの|ところ)が大きく$")
_ADNOMINAL = re.compile("(?:よる|伴う|ともなう|[けしじ]た|する|ての)$")
_COPULA = re.compile("で(?:す|あります|ある|した)|だ|とな(?:ります|っております|っています)")
_REASON = "(?:[要原主]因|理由|背景)"
_TOPIC_TAIL = re.compile(
    f"(?:の?(?:主な|主たる|最大の|大きな)?{_REASON})?(?:の|と(?:いた)?し(?:まし)?て|につ(?:い|きまし)て)?は$"
)
_CHANGE = "増加|減少|増減|[増減][収益]|上昇|低下|下落|悪化|改善|変動"
_STOCK_WORDS = re.compile(f"{_CHANGE}|{_REASON}|主たる|主|最大|大き|当該|上記|[ぁ-ん、]")
_CAUSAL_VERB = re.compile(
    "[^、]*?(?:押し[上下]げ|に(?:大きく)?(?:寄与|貢献|影響|つなが|繋が)|もたら|招[いきく]|圧迫|を(?:牽引|けん引|下支え|後押し)|影響を[与及])"
)


@dataclass(frozen=True, slots=True)
class Shape:
    """A clue with its pattern. Whether an A is a B is known only once the start of its cause is."""

    clue: Clue
    pattern: str
    floor: int = 0  # the first bunsetsu that the cause may hold
    effect: tuple[int, int] | None = None  # Pattern C alone: characters of this sentence
    opening: str = ""  # Patterns C and D: the topic or prefix pattern


def identify(parse: Parse, clues: list[Clue], prefixes: Collection[str], has_previous: bool) -> list[Shape]:
    """The clues that fit a pattern, in their order of priority. A long one that fits none leaves room for a short."""
    shapes: list[Shape] = []
    for clue in clues:
        if not any(clue.overlaps(other.clue) and clue.doubtful == other.clue.doubtful for other in shapes):
            shape = _shape(parse, clue, prefixes)
            if shape and (not clue.doubtful or (shape.pattern == "D" and shape.opening)):
                shapes.append(shape)
    return [shape for shape in shapes if has_previous or shape.pattern not in ("D", "E")]


def _shape(parse: Parse, clue: Clue, prefixes: Collection[str]) -> Shape | None:
    before, is_last = parse.text[: clue.start], clue.core == len(parse.phrases) - 1
    points_back = _POINTS_BACK.match(clue.lead + clue.words) is not None
    if not _CONNECTIVE.sub("", before) or (points_back and not before.endswith("、")):  # step 2
        is_connective = (points_back or "結果" in clue.words) and not _ADNOMINAL.search(clue.words)
        return Shape(clue, "E") if is_connective and not is_last else None
    if clue.last < 0:
        return None
    if is_last or _CLOSES_CLAUSE.search(clue.words):  # step 3
        shape = _backward(parse, clue, prefixes)
        if shape and _COPULA.fullmatch(clue.words):  # です says nothing unless the opening speaks of a reason
            return shape if re.search(_REASON, shape.opening) else None
        return shape if shape and (shape.opening or not clue.words.startswith("もの")) else None
    if clue.words in ("が", "も"):
        is_noun = clue.lead or not parse.phrases[clue.core].is_predicate
        return Shape(clue, "verbal") if is_noun and _CAUSAL_VERB.match(parse.text, clue.end + 1) else None
    return Shape(clue, "adnominal" if _ADNOMINAL.search(clue.words) else "A")


def _backward(parse: Parse, clue: Clue, prefixes: Collection[str]) -> Shape | None:
    """Step 5, with Pattern C kept beside prefix patterns: an opening that names its own event is the effect."""
    text = parse.text
    start = clause = len(text) - len(_CONNECTIVE.sub("", text))
    shape = Shape(clue, "D")
    for index, phrase in enumerate(parse.phrases[: clue.last]):
        if phrase.is_topic and phrase.stop > clause:
            topic, opens, cleft = text[clause : phrase.stop], clause == start, phrase.marker == "のは"
            as_effect = (start if cleft else clause, clause + len(_TOPIC_TAIL.sub("", topic)))
            has_own_words = bool(_STOCK_WORDS.sub("", topic))
            is_prefix = topic in prefixes or bool(PREFIX_WORDS.search(topic) or re.search(_REASON, topic))
            if has_own_words and (cleft or (re.search(_CHANGE, topic) and (opens or phrase.comma))):
                shape = Shape(clue, "C", index + 1, as_effect, topic)  # 在庫の増加は、
            elif opens and is_prefix:
                shape = Shape(clue, "D", index + 1, None, topic)  # 増加の主な要因は、
            elif opens and phrase.comma:
                shape = Shape(clue, "C", index + 1, as_effect, topic)  # 客数につきましては、
            elif is_prefix and not has_own_words and not (shape.pattern == "D" and shape.opening):
                said = (start, statement_end(parse, parse.at(clause - 1)))
                shape = Shape(clue, "C", index + 1, said, topic)  # …となりましたが、これは
        if phrase.comma:
            clause = max(phrase.end, start)
    return None if shape.effect and shape.effect[0] >= shape.effect[1] else shape


def statement_end(parse: Parse, index: int) -> int:
    """Where a bunsetsu ends without the particles that tie it to what follows: 伸びた|ものの、 増加|等に"""
    phrase = parse.phrases[index]
    end, tokens = phrase.stop, [token for token in phrase.tokens if token.start < phrase.stop]
    while len(tokens) > 1 and tokens[-1].end == end:
        token = tokens.pop()
        ties = token.pos == "助詞" and token.surface not in ("て", "つつ", "たり")
        if not (ties or token.surface in ("もの", "等") or (token.surface == "で" and tokens[-1].surface == "の")):
            break
        end = token.start
    return end
