"""Clues and prefix patterns: those that a model was trained with, and those that a user adopted since."""

import csv
import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from ingaflow import models
from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import with_japanese_stops

Role = Literal["clue", "prefix"]

_TRAINED = "entries.tsv"
_ADOPTED = "adopted.tsv"
_COLUMNS = ["text", "role", "origin", "iteration", "score"]


@dataclass(frozen=True, slots=True)
class Entry:
    """A clue (one that ends a sentence ends with 。), or a prefix pattern, which opens a sentence of reasons."""

    text: str
    role: Role
    origin: str
    iteration: int = 0
    score: float | None = None


@dataclass(frozen=True)
class Lexicon:
    """The filters were trained on `trained`, and know nothing of `adopted`."""

    trained: tuple[Entry, ...]
    adopted: tuple[Entry, ...] = ()

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.trained + self.adopted

    def texts(self, role: Role) -> list[str]:
        return [entry.text for entry in self.entries if entry.role == role]

    def names_adopted(self, text: str) -> bool:
        """Whether a sentence holds an adopted clue or opens with an adopted prefix. A filter lets it through."""
        return bool(self.adopted) and self._adopted.search(with_japanese_stops(text)) is not None

    @cached_property
    def _adopted(self) -> re.Pattern[str]:
        return re.compile("|".join("^" * (each.role == "prefix") + re.escape(each.text) for each in self.adopted))


def load(model: Path | None = None) -> Lexicon:
    """The lexicon of a model folder, or the shipped one."""
    folder = models.locate("lexicon", model)
    return Lexicon(read(folder / _TRAINED), read(folder / _ADOPTED) if (folder / _ADOPTED).exists() else ())


def read(path: Path) -> tuple[Entry, ...]:
    """The entries of one file. Lines that begin with # are comments."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise IngaflowError(f"{path} is not UTF-8 text: save it as tab-separated values in UTF-8") from error
    rows = csv.reader((line for line in lines if line.strip() and not line.startswith("#")), delimiter="\t")
    return tuple(_entry(row, path) for row in rows if row != _COLUMNS)


def save(entries: Iterable[Entry], folder: Path, adopted: Iterable[Entry] = ()) -> None:
    """Write a model's `lexicon` folder, in an order that does not depend on the order given."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, group in ((_TRAINED, entries), (_ADOPTED, adopted)):
        rows = [astuple(entry) for entry in sorted(group, key=lambda entry: (entry.role, entry.iteration, entry.text))]
        if name == _ADOPTED and not rows:
            (folder / name).unlink(missing_ok=True)
            continue
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows([_COLUMNS, *rows])


def adopt(entries: Iterable[Entry], model: Path | None, out: Path) -> list[Entry]:
    """Write `out/lexicon`: the lexicon of `model` and these entries. Returns those that were new to it."""
    lexicon = load(model)
    known = {(entry.role, entry.text) for entry in lexicon.entries}
    # Several quarters may teach one entry: the best score stands, whatever their order.
    ranked = sorted(entries, key=lambda entry: (entry.score or 0.0, -entry.iteration, entry.origin))
    new = {(entry.role, entry.text): entry for entry in ranked if (entry.role, entry.text) not in known}
    save(lexicon.trained, out / "lexicon", (*lexicon.adopted, *new.values()))
    return [new[key] for key in sorted(new)]


def _entry(row: list[str], path: Path) -> Entry:
    text, role, origin, iteration, score = (*map(str.strip, row), "", "", "", "")[:5]
    for known in get_args(Role):
        if text and role.lower() == known and len(row) <= len(_COLUMNS):
            try:
                return Entry(text, known, origin or "user", int(iteration or 0), float(score) if score else None)
            except ValueError:
                break
    raise IngaflowError(
        f"{path}: cannot read the row {' '.join(row)[:60]!r}: it needs text, role (clue or prefix) and optionally "
        "origin, iteration and score, separated by tabs"
    )
