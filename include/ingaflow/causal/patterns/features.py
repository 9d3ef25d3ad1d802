"""What the SVM filter sees of a sentence (table 1), and what the judge of a single clue sees of it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ingaflow.causal.patterns.parse import Parse
from ingaflow.causal.patterns.shapes import Shape
from ingaflow.causal.sign import effect_sign
from ingaflow.japanese.tokens import Token

# The endings of nouns for events, which turn で and から from "at" and "from" into "because of": 大雪で, 原油高から
_EVENT = re.compile(
    "(?:[暑雪雨波害震災禍高安増減化]|暖冬|冷夏|台風|不[順足振況作漁]|影響|効果|反動|高騰|上昇|下落)(?:など|等)?$"
)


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
    form = next((token.pos + token.form[:2] for token in reversed(final.tokens) if token.end <= clue.start), "")
    said = f"{clue.words} {shape.pattern}"
    is_event = _EVENT.search(parse.text, max(clue.start - 4, 0), clue.start) is not None
    shared = [
        f"event {is_event}",
        f"lead {clue.lead[:2]} {core.comma}",
        f"cause {final.word}",
        f"cause class {classes.get(final.word)}",
        f"cause end {_ending(parse, clue.start, 1)}",
        f"cause ends {_ending(parse, clue.start, 2)}",
        f"cause form {form}",
        f"cause form {form} {phrases[max(clue.last - 1, 0)].marker}",  # …を広げる|ため is a purpose
        f"sentence {closing.word} {closing.marker}",
        f"sentence end {parse.text[-6:]}",
        f"figure {any(token.pos2 == '数詞' for token in final.tokens)}",
    ]
    if shape.pattern in ("C", "D"):
        shared += [f"opening {shape.opening[-4:]}", f"opening {bool(shape.opening)}", f"doubtful {clue.doubtful}"]
        shared += [f"reason {'因' in shape.opening}", f"first {parse.tokens[0].surface}"]
    else:
        first, last = phrases[clue.core + 1], phrases[effect]
        is_change = bool(effect_sign(parse.text[first.start : last.stop]))
        shared += [
            f"change {is_change}",
            f"event and change {is_event} {is_change}",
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
        f"core {core.word} {shape.pattern}",
        f"length {min(len(clue.words), 5)} {shape.pattern}",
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
