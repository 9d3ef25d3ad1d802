"""What the SVM filter sees of a sentence (table 1), and what the judge of a single clue sees of it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ingaflow.causal.patterns.parse import Parse
from ingaflow.causal.patterns.shapes import Shape
from ingaflow.japanese.tokens import Token


def of_sentence(parse: Parse, shapes: Sequence[Shape], classes: Mapping[str, float]) -> list[str]:
    words = [_word(token) for token in parse.tokens]
    features = ["bias", *(f"1 {word}" for word in words), *(f"2 {one} {other}" for one, other in pairwise(words))]
    for shape in shapes:
        features += _of_table_1(parse, shape, classes)
    return list(dict.fromkeys(features))


def of_clue(parse: Parse, shape: Shape, classes: Mapping[str, float], cause: int, effect: int) -> list[str]:
    """`cause` and `effect` are the bunsetsu in which the one starts and the other ends."""
    phrases, clue = parse.phrases, shape.clue
    core, final, closing = phrases[clue.core], phrases[max(clue.last, 0)], phrases[-1]
    said = f"{clue.words} {shape.pattern}"
    shared = [
        f"lead {clue.lead[:2]} {core.comma}",
        f"cause {final.word}",
        f"cause class {classes.get(final.word)}",
        f"cause end {_ending(parse, clue.start, 1)}",
        f"cause ends {_ending(parse, clue.start, 2)}",
        f"sentence {closing.word} {closing.marker}",
        f"sentence end {parse.text[-6:]}",
        f"figure {any(token.pos2 == '数詞' for token in final.tokens)}",
    ]
    if shape.pattern in ("C", "D"):
        shared += [f"opening {shape.opening[-4:]}", f"opening {bool(shape.opening)}", f"doubtful {clue.doubtful}"]
        shared += [f"reason {'因' in shape.opening}", f"first {parse.tokens[0].surface}"]
    else:
        first, last = phrases[clue.core + 1], phrases[effect]
        shared += [
            f"next {first.tokens[0].surface}",
            f"next word {first.word}",
            f"next ending {first.ending}",
            f"effect {last.word}",
            f"effect class {classes.get(last.word)}",
            f"effect end {last.ending}",
            f"effect ends {_ending(parse, last.stop, 3)}",
            f"effect noun {phrases[effect - 1].word}",
            f"effect length {min(effect - clue.core, 5)}",
            f"words {final.word} {last.word}",
        ]
    bags = {f"in cause {each.word}": None for each in phrases[cause : clue.last + 1]}
    for each in phrases[clue.core + 1 : effect + 1][:12]:
        bags.update({f"in effect {each.word}": None, f"in effect {each.marker} {shape.pattern}": None})
    return [
        "bias",
        shape.pattern,
        said,
        *_of_table_1(parse, shape, classes),
        *(f"{shape.pattern}|{feature}" for feature in shared),
        *(f"{clue.words}|{feature}" for feature in shared),
        *bags,
    ]


def _of_table_1(parse: Parse, shape: Shape, classes: Mapping[str, float]) -> Iterator[str]:
    """The clue, the part of speech before it, and the particle pairs and word class pairs on its two sides."""
    phrases, clue = parse.phrases, shape.clue
    yield f"clue {clue.lead}{clue.words}"
    before = next((token for token in reversed(parse.tokens) if token.end <= clue.start), None)
    yield f"before {clue.words} {before.pos + before.pos2 + before.pos3 if before else '^'}"
    base = parse.heads[clue.core]
    if clue.last >= 0 and base >= 0:
        left = [phrases[i].marker for i in range(clue.last) if parse.heads[i] == clue.last] or [""]
        right = [phrases[i].marker for i in range(clue.core + 1, base) if parse.heads[i] == base] or [""]
        yield from dict.fromkeys(f"particles {one} {clue.words} {other}" for one in left for other in right)
        yield f"classes {classes.get(phrases[clue.last].word)} {classes.get(phrases[base].word)}"


def _word(token: Token) -> str:
    return "0" if token.pos2 == "数詞" else token.base


def _ending(parse: Parse, end: int, count: int) -> str:
    return " ".join([_word(token) for token in parse.tokens if token.end <= end][-count:])
