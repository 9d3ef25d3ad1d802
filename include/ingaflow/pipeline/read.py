"""The `read` step: stored files that the catalogue lacks, into its documents and sentences."""

import re
import uuid
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
from xxhash import xxh3_64_intdigest

from ingaflow.lake import arrivals
from ingaflow.lake.arrivals import StoredFile
from ingaflow.lake.partitions import quarter_of
from ingaflow.lake.raw import raw_file
from ingaflow.pipeline import documents, rows, workers
from ingaflow.pipeline.catalogue import Batch, Catalogue, Part, Shard
from ingaflow.pipeline.progress import track
from ingaflow.records import Document

_GROUP_FILES = 250
_ANCHORS = 4
# Two renderings of a filing differ in list marks and commas. Points and minus signs count: 1.5% is not 15%.
_LAYOUT = re.compile(r"^(?:[・●○■□◆◇*※]|\(?[0-9a-zア-ン]{1,2}\))+|[ 、。,]")
_FIGURE = re.compile(r"[0-9][0-9,.]{2}")


def unread(catalogue: Catalogue, files: Collection[StoredFile]) -> list[StoredFile]:
    done = catalogue.readings(files)
    return [file for file in files if file.key not in done]


def read(catalogue: Catalogue, files: Collection[StoredFile], shard: Shard) -> int:
    """Read this shard's share of the files that have not been read, and count them."""
    mine = [file for file in files if int(file.sha256[:8], 16) % shard.of == shard.number]
    with catalogue.lake.lock(f"read-{shard}"):
        pending, jobs = unread(catalogue, mine), catalogue.settings.jobs
        groups = documents.groups(pending, lambda file: file.arrival, jobs, _GROUP_FILES)
        work = partial(documents.surviving, partial(_read_group, catalogue))
        track("read", workers.side_by_side(work, groups, jobs), len(pending), "files")
    return len(pending)


def _read_group(catalogue: Catalogue, group: Sequence[StoredFile], failures: documents.Failures) -> int:
    name = uuid.uuid4().hex[:16]
    chunks = documents.chunks(_documents(catalogue, group, failures))
    parts = tuple(_write(catalogue, f"{name}-{number}", chunk) for number, chunk in enumerate(chunks))
    keys = tuple(catalogue.key_at_limits(file) if place in failures else file.key for place, file in enumerate(group))
    catalogue.commit(Batch(name, keys, parts))
    return len(group)


def _documents(
    catalogue: Catalogue, group: Sequence[StoredFile], failures: documents.Failures
) -> Iterator[tuple[StoredFile, Document]]:
    corrections = arrivals.corrections(catalogue.lake)
    for place, file in enumerate(group):
        failure: Any = file.refusal.split(": ", 1) if file.refusal else failures.get(place)
        if not failure:
            try:
                data = catalogue.lake.read_bytes(raw_file(file.sha256))
            except FileNotFoundError:
                failure = ("unreadable", f"the original is gone from {raw_file(file.sha256)}")
        if failure:
            found = documents.described([documents.failed(file.sha256, *failure)], file.arrival, corrections)
        else:
            reader = partial(documents.read_file, data, file.arrival, catalogue.settings, corrections, file.sha256)
            found = documents.guarded(reader, place, catalogue.settings)
        for document in found:
            yield file, document


def _write(catalogue: Catalogue, name: str, chunk: list[tuple[StoredFile, Document]]) -> Part:
    chunk = list({(file.key, document.document_id): (file, document) for file, document in chunk}.values())
    found = [document for _, document in chunk]
    keys = [_sentence_keys(document) for document in found]
    quarters = [quarter_of(document.published_on) for document in found]
    pages = [_may_describe_a_product(document) for document in found]
    table = rows.document_rows(found)
    for column, values in (
        ("key", pa.array([file.key for file, _ in chunk])),
        ("sha256", pa.array([file.sha256 for file, _ in chunk])),
        ("is_page", pa.array(pages)),
        ("part", pa.repeat(name, len(found))),
        ("quarter", pa.array(quarters)),
        ("sentence_keys", pa.array(keys, pa.list_(pa.uint64()))),
        ("anchors", pa.array(map(_anchors, found, keys), pa.list_(pa.uint64()))),
    ):
        table = table.append_column(column, values)
    sentences = rows.sentence_rows({document.document_id: document for document in found}.values())
    catalogue.lake.write_parquet(catalogue.file(name, "documents"), table)
    catalogue.lake.write_parquet(catalogue.file(name, "sentences"), sentences)
    return Part(name, tuple(sorted(set(quarters))), len(sentences), any(pages))


def _may_describe_a_product(document: Document) -> bool:
    return (
        document.format == "html"
        and document.kind in ("product_page", "other")
        and document.status in ("ok", "no_text")
    )


def _sentence_keys(document: Document) -> list[int]:
    if document.kind == "news":
        return [xxh3_64_intdigest(sentence.text.encode()) for sentence in document.sentences]
    return [xxh3_64_intdigest(_LAYOUT.sub("", sentence.text).encode()) for sentence in document.sentences]


def _anchors(document: Document, keys: list[int]) -> list[int]:
    """A few of a filing's sentences that state figures, chosen so that its copies choose the same ones."""
    if document.kind == "news":
        return []
    telling = zip(keys, document.sentences, strict=True)
    return sorted({key for key, one in telling if len(one.text) >= 30 and _FIGURE.search(one.text)})[:_ANCHORS]
