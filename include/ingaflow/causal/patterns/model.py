"""The weights of the patterns method, and their file."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import repeat
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ingaflow.errors import IngaflowError

_FILE = "weights.npz"


class Weights(dict[str, float]):
    """A linear model over named features that are present or absent."""

    def score(self, features: Iterable[str]) -> float:
        return sum(map(self.get, features, repeat(0.0)))


@dataclass(frozen=True)
class Model:
    heads: Weights = field(default_factory=Weights)  # does this bunsetsu depend on that one?
    classes: Weights = field(default_factory=Weights)  # the number of each word's class
    sentence: Weights = field(default_factory=Weights)  # the SVM filter
    clue: Weights = field(default_factory=Weights)  # is the clue causal here?
    outlook: Weights = field(default_factory=Weights)  # has its effect yet to happen?
    cause: Weights = field(default_factory=Weights)  # where does the cause start?
    effect: Weights = field(default_factory=Weights)  # where does the effect end?
    subject: Weights = field(default_factory=Weights)  # which topic, if any, is the effect's?

    @classmethod
    def load(cls, folder: Path) -> "Model":
        parts = {}
        try:
            with np.load(folder / _FILE) as arrays:
                for part in fields(cls):
                    names = arrays[f"{part.name}_names"].tobytes().decode().split("\n")[:-1]
                    parts[part.name] = Weights(zip(names, arrays[part.name].tolist(), strict=True))
        except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
            raise IngaflowError(f"cannot load {folder / _FILE} ({error}): remake it with `ingaflow train`") from error
        return cls(**parts)

    def save(self, folder: Path) -> None:
        arrays: dict = {}
        for part in fields(self):
            items = sorted(getattr(self, part.name).items())
            arrays[f"{part.name}_names"] = np.frombuffer("".join(f"{name}\n" for name, _ in items).encode(), np.uint8)
            arrays[part.name] = np.array([weight for _, weight in items], np.float16)
        folder.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(folder / _FILE, **arrays)
