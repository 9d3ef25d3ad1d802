"""Words and their parts of speech, from fugashi with unidic-lite."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

_LOCK = Lock()  # one MeCab lattice serves the process, and its nodes change at the next call


class Token(NamedTuple):
    """One word. `start` and `end` slice it out of the text, whatever spaces MeCab dropped."""

    surface: str
    start: int
    end: int
    pos: str  # 名詞
    pos2: str  # 普通名詞
    pos3: str  # サ変可能
    form: str  # 連用形-一般
    base: str  # the dictionary form as written: 伸び → 伸びる


class WordClass(NamedTuple):
    """The part of speech and the inflected form, as in `Token`."""

    pos: str
    pos2: str
    pos3: str
    form: str


def _dictionary() -> Path:
    import unidic_lite

    return Path(unidic_lite.DICDIR)


@cache
def _tagger() -> Any:
    import fugashi

    word = r"%M\t%phl\t"  # what `scan` reads: the surface with the spaces before it, and the left context id
    formats = rf'-O "" -F "{word}" -U "{word}" -E "\t0"'
    return fugashi.GenericTagger(f'-r "{_dictionary() / "mecabrc"}" -d "{_dictionary()}" {formats}')


def tokenize(text: str) -> list[Token]:
    """The tokens of one sentence."""
    with _LOCK:
        nodes = [(node.surface, node.feature_raw) for node in _tagger()(text)]
    tokens, end = [], 0
    for surface, raw in nodes:
        start = text.index(surface, end)
        end = start + len(surface)
        fields = raw.split(",", 11)
        base = fields[10] if len(fields) > 10 and "," not in surface else surface
        tokens.append(Token(surface, start, end, fields[0], fields[1], fields[2], fields[5], base))
    return tokens


def scan(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The surfaces and context ids of many sentences, at under a third of the cost of `tokenize`.

    Each sentence opens with an empty surface of context "0". A surface keeps the spaces before it, so the lengths add
    up to offsets. `word_classes` says what a context id stands for.
    """
    parse = _tagger().parse
    with _LOCK:
        lines = [parse(text.replace("\t", " ").replace("\0", " ")) for text in texts]
    fields = "\t".join(["\t0", *lines]).split("\t")[:-2]
    return fields[::2], fields[1::2]


@cache
def word_classes() -> dict[str, WordClass]:
    """The class of each of the dictionary's context ids."""
    classes = {}
    for line in (_dictionary() / "left-id.def").read_text(encoding="utf-8").splitlines():
        context, _, feature = line.partition(" ")
        fields = feature.split(",")
        classes[context] = WordClass(fields[0], fields[1], fields[2], fields[5])
    return classes
