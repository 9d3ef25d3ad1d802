"""Files or text straight to rows, with no lake. Copies and repeats are not looked for."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingaflow.causal import extractor
from ingaflow.errors import IngaflowError
from ingaflow.pipeline import documents, workers
from ingaflow.pipeline.settings import Settings
from ingaflow.records import Arrival, Document, Kind, Sentence
from ingaflow.sources import local

if TYPE_CHECKING:
    import pyarrow as pa

TABLES = ("causal_pairs", "factor_spans", "sentences", "documents")
_GROUP_FILES = 32
_Origin = tuple[str, Arrival]  # a file's checksum, and how it came
_model_version = cache(extractor.model_version)


def check_table(table: str) -> None:
    if table not in TABLES:
        raise IngaflowError(f"unknown table {table!r}: choose one of {', '.join(TABLES)}")


def extract_files(
    inputs: Iterable[str | Path],
    table: str,
    settings: Settings,
    columns: Mapping[str, str] | None = None,
    render: "Callable[[pa.Table], Any] | None" = None,
) -> Iterator[tuple[Any, list[str]]]:
    """One table's rows, lot by lot, each with a line for every document set aside. Workers do the rendering."""
    check_table(table)
    groups = documents.groups(local.find(inputs, columns=columns), lambda file: file, settings.jobs, _GROUP_FILES)
    work = partial(_extract_group, table, settings, render)
    return workers.side_by_side(partial(documents.surviving, work), groups, settings.jobs)


def extract_bytes(
    data: bytes, name: str, *, method: str = "tagger", model: Path | None = None
) -> "dict[str, pa.Table]":
    """All four tables of one file, in this process. Its kind does not matter, since it was asked for by hand."""
    settings = Settings(method=method, model=model, include_other=True)
    sha256, arrival = hashlib.sha256(data).hexdigest(), Arrival("local", name, name)
    found = documents.read_file(data, arrival, settings, {}, sha256)
    return _tables([((sha256, arrival), document) for document in found], TABLES, settings)


def extract_text(
    text: str, *, kind: Kind = "tanshin", method: str = "tagger", model: Path | None = None
) -> "dict[str, pa.Table]":
    """All four tables of a piece of prose."""
    from ingaflow.japanese.sentences import split

    sha256 = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    document = Document(sha256[:20], kind, format="record", sentences=tuple(map(Sentence, split(text))))
    settings = Settings(method=method, model=model, include_other=True)
    return _tables([((sha256, Arrival("local", "", "")), document)], TABLES, settings)


def _extract_group(
    table: str,
    settings: Settings,
    render: "Callable[[pa.Table], Any] | None",
    group: Sequence[Arrival],
    failures: documents.Failures,
) -> Iterator[tuple[Any, list[str]]]:
    for chunk in documents.chunks(_read(group, settings, failures)):
        rows = _tables(chunk, [table], settings)[table]
        notes = [note for (_, arrival), document in chunk if (note := _note(arrival, document, settings))]
        yield render(rows) if render else rows, notes


def _note(arrival: Arrival, document: Document, settings: Settings) -> str | None:
    if document.status != "ok":
        return f"{arrival.name}: {document.status}: {document.reason}"
    if document.kind == "other" and document.sentences and not settings.include_other:
        return f"{arrival.name}: neither a filing nor news, so it gives pairs only with --include-other"
    return f"{arrival.name}: {document.reason}" if document.reason else None


def _read(
    group: Sequence[Arrival], settings: Settings, failures: documents.Failures
) -> Iterator[tuple[_Origin, Document]]:
    for place, arrival in enumerate(group):
        try:
            data, failure = local.load(arrival), failures.get(place)
        except local.Refused as refusal:
            data, failure = arrival.origin.encode(), (refusal.status, refusal.reason)
        sha256 = hashlib.sha256(data).hexdigest()
        if failure:
            found = documents.described([documents.failed(sha256, *failure)], arrival, {})
        else:
            found = documents.guarded(
                partial(documents.read_file, data, arrival, settings, {}, sha256), place, settings
            )
        for document in found:
            yield (sha256, arrival), document


def _tables(chunk: list[tuple[_Origin, Document]], names: Sequence[str], settings: Settings) -> "dict[str, pa.Table]":
    import pyarrow as pa

    from ingaflow.lake import tables
    from ingaflow.pipeline import rows

    read = [document for _, document in chunk]
    described = rows.document_rows(read)
    made = {}
    if "documents" in names:
        made["documents"] = rows.complete(
            tables.DOCUMENTS,
            described,
            sha256=pa.array([sha256 for (sha256, _), _ in chunk]),
            file_name=pa.array([arrival.name for (_, arrival), _ in chunk]),
            source=described["source"].fill_null("local"),
            corrects=None,
            duplicate_of=None,
        )
    if "sentences" in names:
        made["sentences"] = rows.sentence_rows(read)
    if asked := [table for table in (tables.CAUSAL_PAIRS, tables.FACTOR_SPANS) if table.name in names]:
        texts = [document for document in read if rows.wanted(document.kind, settings)]
        method = extractor.load(settings.method, settings.model)
        findings = method.extract(texts, method.filter(texts))
        version = _model_version(settings.method, settings.model)
        for table in asked:
            found = (rows.pair_rows if table is tables.CAUSAL_PAIRS else rows.factor_rows)(texts, findings)
            made[table.name] = rows.complete(
                table, found, described, is_repeat=False, method=settings.method, model_version=version
            )
    return made
