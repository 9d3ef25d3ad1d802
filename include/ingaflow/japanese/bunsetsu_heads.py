"""Which bunsetsu each one depends on: a stack algorithm that asks a linear model one yes-or-no question a step."""

from collections.abc import Callable, Sequence

from ingaflow.japanese.bunsetsu import Bunsetsu


def attach(count: int, depends: Callable[[int, int], bool]) -> list[int]:
    """The head of each of `count` bunsetsu, -1 for the last. Heads lie to the right and arcs never cross."""
    heads = [-1] * count
    waiting: list[int] = []
    for head in range(count):
        while waiting and (head == count - 1 or depends(waiting[-1], head)):
            heads[waiting.pop()] = head
        waiting.append(head)
    return heads


def features(phrases: Sequence[Bunsetsu], dependent: int, head: int) -> list[str]:
    """What the model sees when asked whether `dependent` depends on `head`, which is not the last bunsetsu."""
    one, other, after = phrases[dependent], phrases[head], phrases[head + 1]
    ending, target = one.ending, other.ending
    gap = head - dependent
    distance = 1 if gap == 1 else 2 if gap < 4 else 4 if gap < 8 else 8
    before = phrases[head - 1].ending if gap > 1 else ""
    return [
        "bias",
        f"a {ending}",
        f"b {target}",
        f"c {ending} {target}",
        f"d {ending} {distance}",
        f"e {ending} {other.category} {other.comma} {distance}",
        f"f {one.word} {ending}",
        f"g {other.word}",
        f"h {ending} {other.word}",
        f"i {one.word} {ending} {other.category} {other.comma}",
        f"j {ending} {target} {after.category} {head + 2 == len(phrases)}",
        f"k {ending} {after.ending}",
        f"l {one.comma} {target} {after.word}",
        f"m {ending} {before} {other.category}",
        f"n {ending} {one.word == other.word} {one.tokens[0].pos2 == other.tokens[0].pos2} {other.category}",
        f"o {ending} {dependent == 0} {other.comma}",
        f"p {ending} {other.tokens[0].pos2} {gap == 1}",
        f"q {one.tokens[-1].pos2} {other.tokens[-1].pos2} {other.tokens[0].pos2 == '括弧開'} {distance}",
    ]


def find_heads(phrases: Sequence[Bunsetsu], score: Callable[[list[str]], float]) -> list[int]:
    return attach(len(phrases), lambda dependent, head: score(features(phrases, dependent, head)) > 0)
