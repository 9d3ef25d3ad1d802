"""The lists of words.toml, as patterns."""

import re
import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_PATTERNS = {name: re.compile("|".join(words)) for name, words in _LISTS.items()}


def says(name: str, text: str) -> bool:
    """Whether folded text has a word of the named list."""
    return _PATTERNS[name].search(text) is not None
