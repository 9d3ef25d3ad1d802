"""How far a cause and an effect reach.

The paper takes whole subtrees of the parse, and names parse errors as the source of its wrong pairs (section 8.1.1).
Here the subtree's edge is one feature among others by which a linear model ranks the edges of the bunsetsu.
"""

from collections.abc import Iterator

from ingaflow.causal.patterns.parse import Parse
from ingaflow.causal.patterns.shapes import Shape
from ingaflow.japanese.bunsetsu import Bunsetsu

Option = tuple[int, list[str]]  # a bunsetsu, and the features of choosing it
NO_SUBJECT = -1
_REACH = 45  # bunsetsu on either side of a clue


def parsed_cause(parse: Parse, shape: Shape) -> int:
    """The paper's cause: all that depends on the clue."""
    return min(max(parse.subtree_start(shape.clue.core), shape.floor), shape.clue.last)


def parsed_effect(parse: Parse, shape: Shape) -> int:
    """The paper's effect runs to 基点文節, the head of the clue."""
    return parse.heads[shape.clue.core]


def parsed_subject(parse: Parse, shape: Shape, cause: int) -> int:
    """Step 4: a topic or a subject that stands before the cause and depends on the clue's head."""
    base = parsed_effect(parse, shape)
    found = [i for i in range(cause) if parse.heads[i] == base and _may_be_subject(parse.phrases[i])]
    return found[-1] if found and parse.phrases[base].is_predicate else NO_SUBJECT


def cause_starts(parse: Parse, shape: Shape) -> Iterator[Option]:
    phrases, clue = parse.phrases, shape.clue
    kind, parsed, final = _kind(parse, shape), parsed_cause(parse, shape), phrases[clue.last]
    crossed: dict[str, None] = {}
    commas = 0
    for index in range(clue.last, max(shape.floor, clue.last - _REACH) - 1, -1):
        first = phrases[index]
        before = phrases[index - 1] if index else None
        edge, word = (before.ending, before.word) if before else ("^", "^")
        escapes = before is None or parse.heads[index - 1] > clue.core
        following = next((each for each in phrases[index : clue.last] if each.comma), final)
        shared = [
            f"edge {edge}",
            f"word {word} {edge}",
            f"first {first.tokens[0].surface}",
            f"opens {first.word} {first.ending}",
            f"parsed {_sign(index - parsed)} {escapes} {before is None or before.comma}",
            f"escapes {escapes} {edge}",
            f"commas {min(commas, 4)} {before is None or before.comma}",
            f"floor {index == shape.floor}",
            *crossed,
        ]
        yield (
            index,
            [
                *shared,
                *(f"{kind}|{feature}" for feature in shared),
                f"clue {clue.words} {edge}",
                f"length {kind} {_bucket(clue.last - index)}",
                f"both {edge} {first.ending}",
                f"next {edge} {following.ending} {following is final}",
                f"next word {edge} {following.word}",
                f"same {edge} {word == final.word}",
                f"earlier {phrases[index - 2].ending if index > 1 else '^'} {word} {edge}",
                f"second {edge} {index == 1} {not any(each.comma for each in phrases[: max(index - 1, 0)])}",
            ],
        )
        if before:
            commas += before.comma
            crossed.update(dict.fromkeys(_crossing(before)))


def effect_ends(parse: Parse, shape: Shape) -> Iterator[Option]:
    phrases, clue = parse.phrases, shape.clue
    kind = shape.pattern if shape.pattern != "A" else f"A{phrases[clue.core].comma}"
    parsed, count = parsed_effect(parse, shape), len(phrases)
    crossed: dict[str, None] = {}
    clauses = 0
    for index in range(clue.core + 1, count):
        last = phrases[index]
        if index - clue.core <= _REACH or index == count - 1:
            edge = last.ending if index < count - 1 else "$"
            rest = phrases[index + 1 : index + _REACH]
            after, word = (rest[0].ending, rest[0].word) if rest else ("$", "$")
            pause = next((each for each in rest if each.comma), phrases[-1])
            topic_ahead = any(each.is_topic for each in rest[:3])
            shared = [
                f"edge {edge}",
                f"word {last.word} {edge}",
                f"after {word} {after}",
                f"parsed {_sign(index - parsed)} {last.is_predicate} {last.comma}",
                f"clauses {min(clauses, 3)} {edge == '$'}",
                *crossed,
            ]
            yield (
                index,
                [
                    *shared,
                    *(f"{kind}|{feature}" for feature in shared),
                    f"clue {clue.words} {edge}",
                    f"last {kind} {last.word}",
                    f"length {kind} {_bucket(index - clue.core)}",
                    f"both {kind} {edge} {after}",
                    f"edge after {edge} {word}",
                    f"pause {edge} {pause.ending} {pause is phrases[-1]}",
                    f"pause word {edge} {pause.word} {pause is phrases[-1]}",
                    f"ahead {edge} {topic_ahead} {_has_figure(last, phrases[index - 1])}",
                    *{f"rest {last.is_predicate and last.comma} {each.word}": None for each in rest if _is_link(each)},
                ],
            )
        if last.is_concessive and shape.pattern != "E":  # what follows happened in spite of the cause
            return
        clauses += last.comma and last.is_predicate
        crossed.update(dict.fromkeys(_crossing(last)))


def subjects(parse: Parse, shape: Shape, cause: int, effect: int) -> Iterator[Option]:
    """The bunsetsu before the cause that may end the effect's subject, and the choice of none."""
    phrases = parse.phrases
    own = {each.marker[-1:] for each in phrases[shape.clue.core + 1 : effect + 1]} & {"は", "が", "も"}
    marks = "".join(sorted(own))
    yield NO_SUBJECT, [f"none {marks}", f"none {shape.pattern}"]
    parsed = parsed_subject(parse, shape, cause)
    found = [index for index in range(cause - 1, -1, -1) if _may_be_subject(phrases[index])]
    for rank, index in enumerate(found[:4]):
        phrase, adjacent = phrases[index], index == cause - 1
        noun = phrases[index - 1].word if index and phrase.is_predicate else phrase.word
        yield (
            index,
            [
                f"ending {phrase.ending} {adjacent}",
                f"marks {phrase.ending} {marks}",
                f"noun {noun}",
                f"word {phrase.word}",
                f"rank {rank} {phrase.comma}",
                f"parsed {index == parsed} {phrase.marker[-1]}",
                f"head {_sign(parse.heads[index] - cause + 1)} {phrase.comma}",
                f"nearer {any(phrases[other].is_topic and phrases[other].comma for other in found[:rank])}",
            ],
        )


def subject_start(parse: Parse, index: int) -> int:
    """A subject begins after the comma before it, unless that comma only separates nouns in a list."""
    while index and not ((before := parse.phrases[index - 1]).comma and _ends_phrase(before)) and not before.is_topic:
        index -= 1
    return index


def _ends_phrase(phrase: Bunsetsu) -> bool:
    return bool(phrase.marker) or phrase.category != "名詞" or phrase.tokens[-2].pos3 == "副詞可能"


def _may_be_subject(phrase: Bunsetsu) -> bool:
    return phrase.is_topic or phrase.marker.endswith("も") or (phrase.marker.endswith("が") and not phrase.is_predicate)


def _kind(parse: Parse, shape: Shape) -> str:
    """What sort of cause the clue takes: a clause or a noun phrase, in this pattern."""
    pattern = "D" if shape.pattern == "C" else shape.pattern
    return f"{pattern}{parse.phrases[shape.clue.last].is_predicate}"


def _crossing(phrase: Bunsetsu) -> list[str]:
    """The features of a span that runs past this bunsetsu."""
    if phrase.comma or _is_link(phrase):
        return [f"over {phrase.ending}", f"over {phrase.word} {phrase.ending}"]
    return [f"over {phrase.ending}"]


def _is_link(phrase: Bunsetsu) -> bool:
    return phrase.word in ("よる", "伴う", "こと", "ため", "結果", "受ける", "背景", "ある")


def _has_figure(*phrases: Bunsetsu) -> bool:
    return any(token.pos2 == "数詞" for phrase in phrases for token in phrase.tokens)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _bucket(length: int) -> int:
    return length if length < 4 else length.bit_length() + 1
