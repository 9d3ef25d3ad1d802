"""The sample's data files, and the way filings spell amounts."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

DATA = files("ingaflow.sample") / "data"
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def wide(value: object) -> str:
    return str(value).translate(_WIDE)


def yen(millions: int) -> str:
    """123456 → 1,234億56百万円"""
    oku, rest = divmod(millions, 100)
    return (f"{oku:,}億" if oku else "") + (f"{rest}百万円" if rest or not oku else "円")


def outcome(millions: int, change_pct: float, compared_with: str) -> str:
    """An amount with its change: 12億30百万円（前期比4.5％増）"""
    return f"{yen(millions)}（{compared_with}比{abs(change_pct):.1f}％{'減' if change_pct < 0 else '増'}）"


def before(millions: int, change_pct: float) -> int:
    """The amount of a year earlier."""
    return round(millions / (1 + change_pct / 100))
