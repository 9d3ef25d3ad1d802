"""Words and their parts of speech, from fugashi with unidic-lite."""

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


@cache
def _tagger() -> Any:
    import fugashi
    import unidic_lite

    dictionary = Path(unidic_lite.DICDIR)
    return fugashi.GenericTagger(f'-r "{dictionary / "mecabrc"}" -d "{dictionary}"')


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
