"""The patterns of wording.tsv."""

import re
from functools import cache
from importlib.resources import files


@cache
def _alternatives() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in files(__package__).joinpath("wording.tsv").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            name, pattern = line.split("\t")
            found.setdefault(name, []).append(pattern)
    return found


@cache
def wording(name: str) -> re.Pattern[str]:
    """All the patterns with this name, as one."""
    return re.compile("|".join(_alternatives()[name]))
