"""The linear model that scores each block for each attribute, for "condition" and for "product"."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile
from zlib import crc32

import numpy as np

from ingaflow.errors import IngaflowError
from ingaflow.terms.domain import Domain, parse_domain
from ingaflow.terms.features import Features

CONDITION, PRODUCT = -2, -1  # the columns after the attributes


def feature_keys(names: Iterable[str]) -> np.ndarray:
    """Features are stored as hashes, so a model holds none of the text that it was trained on."""
    return np.array([crc32(name.encode()) for name in names], dtype=np.uint32)


@dataclass(frozen=True, eq=False)
class Model:
    domain: Domain
    keys: np.ndarray  # sorted
    weights: np.ndarray  # a row for each key

    def score(self, blocks: Iterable[Features]) -> np.ndarray:
        """Probabilities, a row for each block."""
        sums = []
        for features in blocks:
            keys = feature_keys(features)
            rows = np.searchsorted(self.keys, keys) % len(self.keys)
            values = np.fromiter(features.values(), np.float32) * (self.keys[rows] == keys)
            sums.append(values @ self.weights[rows])
        return 0.5 + 0.5 * np.tanh(np.reshape(sums, (-1, self.weights.shape[1])) / 2)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(folder / "weights.npz", keys=self.keys, weights=self.weights.astype(np.float16))
        text = json.dumps(self.domain.source, ensure_ascii=False)
        (folder / "domain.json").write_text(f"{text}\n", encoding="utf-8")


def load(folder: Path) -> Model:
    try:
        domain = parse_domain(json.loads((folder / "domain.json").read_bytes()))
        with np.load(folder / "weights.npz") as arrays:
            keys, weights = arrays["keys"], arrays["weights"].astype(np.float32)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise IngaflowError(f"{folder} holds no usable terms model: {error}") from error
    if weights.shape != (len(keys), len(domain.attributes) + 2):
        raise IngaflowError(f"{folder} holds no usable terms model: its weights are for another list of attributes")
    return Model(domain, keys, weights)
