"""The lake-wide store of what has been read and extracted, from which every quarter is published.

catalogue/read/<reader version>/batches/<batch>.json     which files a batch read; written last
catalogue/read/<reader version>/parts/<part>/            documents, sentences, and what each model made of them
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ingaflow import models
from ingaflow.causal.extractor import model_version
from ingaflow.lake.arrivals import StoredFile
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.lake.store import Lake
from ingaflow.pipeline.settings import Settings

ROOT = "catalogue/read"


@dataclass(frozen=True)
class Shard:
    """One of several tasks that share a step's work."""

    number: int = 0
    of: int = 1

    def __str__(self) -> str:
        return f"{self.number + 1}-of-{self.of}"


@dataclass(frozen=True)
class Part:
    """Documents that were read together, few enough to hold in memory."""

    name: str
    quarters: tuple[str, ...]
    sentences: int
    has_pages: bool  # HTML that may describe a product


@dataclass(frozen=True)
class Batch:
    name: str
    keys: tuple[str, ...]
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Catalogue:
    """The catalogue as one reader and one model see it."""

    lake: Lake
    settings: Settings

    @cached_property
    def reader_version(self) -> str:
        code = code_version("reading", "japanese", "pipeline/documents.py", "pipeline/read.py", "pipeline/rows.py")
        return fingerprint(code, self.settings.pdf_reader)

    @cached_property
    def model_version(self) -> str:
        return model_version(self.settings.method, self.settings.model)

    @cached_property
    def extractor_version(self) -> str:
        code = code_version("causal", "pipeline/pairs.py", "pipeline/repeats.py")
        return fingerprint(code, self.settings.method, self.model_version, self.settings.include_other)

    @cached_property
    def terms_version(self) -> str:
        model = models.version(models.locate("terms", self.settings.model))
        return fingerprint(code_version("terms", "pipeline/products.py"), model)

    @property
    def folder(self) -> str:
        return f"{ROOT}/{self.reader_version}"

    def file(self, part: str, content: str) -> str:
        """Where a part keeps its documents, sentences, kept, pairs, factors or terms."""
        if content == "terms":
            content += f"-{self.terms_version}"
        elif content not in ("documents", "sentences"):
            content += f"-{self.extractor_version}"
        return f"{self.folder}/parts/{part}/{content}.parquet"

    def batches(self) -> list[Batch]:
        found = []
        for name in self.lake.list(f"{self.folder}/batches"):
            if stored := self.lake.read_json(f"{self.folder}/batches/{name}"):
                parts = tuple(Part(part[0], tuple(part[1]), *part[2:]) for part in stored["parts"])
                found.append(Batch(name.removesuffix(".json"), tuple(stored["keys"]), parts))
        return found

    def commit(self, batch: Batch) -> None:
        parts = [(part.name, part.quarters, part.sentences, part.has_pages) for part in batch.parts]
        self.lake.write_json(f"{self.folder}/batches/{batch.name}.json", {"keys": batch.keys, "parts": parts})

    def drop(self, batch: str) -> None:
        """Remove a batch, finished or not. Its parts are named `<batch>-<number>`."""
        self.lake.remove(f"{self.folder}/batches/{batch}.json")
        for part in self.lake.list(f"{self.folder}/parts"):
            if part.startswith(f"{batch}-"):
                self.lake.remove(f"{self.folder}/parts/{part}")

    def key_at_limits(self, file: StoredFile) -> str:
        """The key of a file that killed its reader, which is tried again when the limits change."""
        return f"{file.key}@{self.settings.document_seconds:g}s{self.settings.document_megabytes}MB"

    def readings(self, files: Collection[StoredFile]) -> dict[str, Batch]:
        """For the key of each file that has been read, the one batch that counts. Two runs may both have read it."""
        by_key = {key: batch for batch in self.batches() for key in batch.keys}
        found = {file.key: by_key.get(file.key) or by_key.get(self.key_at_limits(file)) for file in files}
        return {key: batch for key, batch in found.items() if batch}

    def parts(self, files: Collection[StoredFile], quarters: Collection[str] | None = None) -> list[Part]:
        """The parts that hold these files' documents of these quarters."""
        batches = {batch.name: batch for batch in self.readings(files).values()}
        parts = [part for _, batch in sorted(batches.items()) for part in batch.parts]
        return [part for part in parts if quarters is None or any(one in quarters for one in part.quarters)]

    def lacking(self, parts: Collection[Part], content: str) -> list[Part]:
        return [part for part in parts if not self.lake.exists(self.file(part.name, content))]
