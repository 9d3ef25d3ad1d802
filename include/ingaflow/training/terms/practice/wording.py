"""Phrases drawn from the wording files."""

import re
import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

_CHOICE = re.compile(r"\[([^][]*)\]")
_SLOT = re.compile(r"\{(\w+)\}")


@cache
def read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


class Wording:
    """Fills choices and slots. A slot in `fixed` keeps one value through a page."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.fixed: dict[str, str] = {}

    def fill(self, phrase: str) -> str:
        chosen = _CHOICE.sub(lambda choice: self.random.choice(choice[1].split("|")), phrase)
        return _SLOT.sub(lambda slot: self.slot(slot[1]), chosen)

    def option(self, options: str) -> str:
        """One of `a|b|c`."""
        return self.fill(f"[{options}]")

    def lines(self, lines: str, least: int = 1, most: int = 1) -> list[str]:
        """Some different lines, filled."""
        every = lines.strip().splitlines()
        count = min(self.random.randint(least, most), len(every))
        return [self.fill(line) for line in self.random.sample(every, count)]

    def slot(self, name: str) -> str:
        number = self.random.randint
        match name:
            case _ if name in self.fixed:
                return self.fixed[name]
            case "n":
                return str(number(2, 28))
            case "fee":
                return f"{number(20, 10 ** number(2, 3) * 4) * 10:,}円"
            case "yen":
                return f"{number(1, 30) * 1000:,}円"
            case "man":
                return f"{number(1, 60) * 5 * 10 ** number(0, 1):,}万円"
            case "date":
                return f"{number(2015, 2026)}年{number(1, 12)}月{number(1, 28)}日"
        return self.lines(read("site")[name])[0]
