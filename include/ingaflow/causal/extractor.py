"""What the pipeline needs of an extraction method."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from ingaflow import models
from ingaflow.errors import IngaflowError
from ingaflow.records import Findings, Kind, Sentence

METHODS = ("tagger", "patterns")


class Narrative(Protocol):
    """The part of a document that extraction may look at."""

    @property
    def kind(self) -> Kind: ...

    @property
    def sentences(self) -> Sequence[Sentence]: ...


class Extractor(Protocol):
    """A document's result depends on that document and the model alone, never on its batch."""

    def filter(self, documents: Sequence[Narrative]) -> list[list[bool]]:
        """For each sentence, whether it may hold a pair or a factor."""

    def extract(self, documents: Sequence[Narrative], kept: Sequence[Sequence[bool]]) -> list[Findings]:
        """What the kept sentences hold. Any sentence can serve as the previous one of a kept sentence."""


def model_version(method: str, model: Path | None = None) -> str:
    """The `model_version` of the rows that this method and model give."""
    if method not in METHODS:
        raise IngaflowError(f"unknown method {method!r}: choose {' or '.join(METHODS)}")
    return models.version(models.locate(method, model), models.locate("lexicon", model))


@cache
def load(method: str, model: Path | None = None) -> Extractor:
    """The extractor of a method, loaded once in a process."""
    if method == "patterns":
        from ingaflow.causal.patterns import PatternExtractor

        return PatternExtractor(model)
    from ingaflow.causal.tagger import TaggerExtractor

    return TaggerExtractor(model)
