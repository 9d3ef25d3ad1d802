"""The reasons that the lake stores in English, for Japanese pages."""

import re
import tomllib
from functools import cache
from pathlib import Path

PHRASES: dict[str, str] = tomllib.loads(Path(__file__).with_name("reasons.toml").read_text("utf-8"))


def in_japanese(reason: str) -> str:
    """Each known phrase translated. The rest, such as an address or a library's own words, stays as it is."""
    for english, japanese in _patterns():
        reason = english.sub(japanese, reason)
    return reason


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """A phrase must fill the space between two separators, so that no sentence is translated by halves."""
    patterns = []
    for english in sorted(PHRASES, key=len, reverse=True):
        phrase = "([^;:]{1,80}?)".join(map(re.escape, english.split("{}")))
        pattern = re.compile(rf"(?:^|(?<=[;:] )|(?<= \()){phrase}(?=$|[;:)]| \()")
        patterns.append((pattern, re.sub(r"\{(\d)\}", r"\\g<\1>", PHRASES[english])))
    return patterns
