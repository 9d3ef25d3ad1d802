"""How a run works. An option wins over its INGAFLOW_* variable, which wins over the default."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ingaflow.causal.extractor import METHODS
from ingaflow.errors import ArgumentError, IngaflowError
from ingaflow.pipeline.workers import Limits

CHOICES = {"method": METHODS, "pdf_reader": ("pdfium", "pdfminer"), "bootstrap": ("entropy", "espresso")}
_YES_OR_NO = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    method: str = "tagger"
    pdf_reader: str = "pdfium"
    bootstrap: str = "entropy"
    include_other: bool = False
    jobs: int = min(_cores(), 8)
    document_seconds: float = Limits.seconds
    document_megabytes: int = Limits.megabytes
    model: Path | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise IngaflowError(f"{name} is {getattr(self, name)!r}: choose {' or '.join(choices)}")
        for name in ("jobs", "document_seconds", "document_megabytes"):
            if getattr(self, name) <= 0:
                raise IngaflowError(f"{name} must be more than 0")

    @property
    def limits(self) -> Limits:
        return Limits(self.document_seconds, self.document_megabytes)

    @classmethod
    def load(cls, model: str | Path | None = None, **options: Any) -> "Settings":
        """Settings from the options that are not None, and from the environment for the rest."""
        known = [field.name for field in fields(cls)]
        if unknown := options.keys() - known:
            raise ArgumentError(f"there is no setting {min(unknown)!r}; there are {', '.join(known)}")
        values = {name: value for name, value in options.items() if value is not None}
        for field in fields(cls):
            variable = f"INGAFLOW_{field.name.upper()}"
            if field.name not in (*values, "model") and (text := os.environ.get(variable)):
                kind: Any = type(field.default)
                try:
                    values[field.name] = _YES_OR_NO[text.lower()] if kind is bool else kind(text)
                except (KeyError, ValueError):
                    raise IngaflowError(f"{variable} is {text!r}: give a value like {field.default}") from None
        return cls(model=Path(model).resolve() if model else None, **values)
