"""Files into documents, with what others say of them, and without one bad file's stopping the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ingaflow.pipeline import workers
from ingaflow.pipeline.settings import Settings
from ingaflow.records import Arrival, Document, Facts, Status

Item = TypeVar("Item")
Failures = Mapping[int, tuple[Status, str]]  # by place in a group of files

CHUNK_SENTENCES = 16_000
_NOTHING = Facts()
_DESCRIBED = ("kind", "title", "company_code", "company_name", "published_on", "published_at", "url", "source_id")
_SINGLE_DOCUMENT = (".pdf", ".htm", ".html", ".zip")


def failed(sha256: str, status: Status, reason: str) -> Document:
    return Document(sha256[:20], status=status, reason=reason)


def read_file(
    data: bytes, arrival: Arrival, settings: Settings, corrections: Mapping[str, Facts], sha256: str
) -> Iterator[Document]:
    """A file's documents. The operator's word wins over a manifest's, and that over the content."""
    from ingaflow.reading.files import read

    kind = corrections.get(sha256[:20], _NOTHING).kind or arrival.facts.kind
    pdf_reader: Any = settings.pdf_reader
    documents = read(data, arrival.name, pdf_reader=pdf_reader, kind=kind, columns=arrival.columns, checksum=sha256)
    return described(documents, arrival, corrections)


def described(documents: Iterable[Document], arrival: Arrival, corrections: Mapping[str, Facts]) -> Iterator[Document]:
    hints, facts = _said(arrival.hints), _said(arrival.facts)
    for document in documents:
        if hints:
            gaps = {name: value for name, value in hints.items() if getattr(document, name) in (None, "other")}
            document = _told(document, gaps, "listing")
        if facts:
            document = _told(document, facts, "manifest" if arrival.origin.startswith("file:") else "listing")
        if document.document_id in corrections:
            document = _told(document, _said(corrections[document.document_id]), "operator")
        if arrival.facts.withdrawn:
            document = replace(document, status="withdrawn", reason="withdrawn by the filer", sentences=())
        yield document


def _said(facts: Facts) -> dict[str, Any]:
    return {name: value for name in _DESCRIBED if (value := getattr(facts, name)) is not None}


def _told(document: Document, said: dict[str, Any], by: str) -> Document:
    if "published_on" in said:
        said = {**said, "date_source": by}
    document = replace(document, **said)
    if document.published_at and document.published_at.date() != document.published_on:
        return replace(document, published_at=None)
    return document


def guarded(documents: Callable[[], Iterable[Document]], place: int, settings: Settings) -> Iterator[Document]:
    """A file's documents, read under the limits. What the caller does with them is not the file's fault."""
    workers.guard(place, settings.limits)
    held: list[Document] = []
    for document in documents():
        held.append(document)
        if len(held) == 1000:
            workers.guard(None)
            yield from held
            held = []
            workers.guard(place, settings.limits)
    workers.guard(None)
    yield from held


def chunks(items: Iterable[tuple[Item, Document]]) -> Iterator[list[tuple[Item, Document]]]:
    """Documents in lots that are large enough to work on and small enough to hold."""
    chunk, sentences = [], 0
    for item in items:
        chunk.append(item)
        sentences += len(item[1].sentences) or 1
        if sentences >= CHUNK_SENTENCES:
            yield chunk
            chunk, sentences = [], 0
    if chunk:
        yield chunk


def groups(files: Sequence[Item], arrival: Callable[[Item], Arrival], jobs: int, most: int) -> list[list[Item]]:
    """Files in groups of one worker's work. A file that may hold many records is a group by itself."""
    found: list[list[Item]] = []
    group: list[Item] = []
    for done, file in enumerate(files):
        origin = arrival(file)
        if origin.origin.startswith("file:") and not origin.name.lower().endswith(_SINGLE_DOCUMENT):
            found += [group, [file]]
            group = []
            continue
        group.append(file)
        if len(group) >= min(
            most, max(4, (len(files) - done) // (2 * jobs))
        ):  # smaller toward the end, to end together
            found.append(group)
            group = []
    return [group for group in (*found, group) if group]


def surviving(work: Callable[[Any, Failures], Any], group: Sequence[Any]) -> Iterator[Any]:
    """What `work(group, failures)` gives in a worker. A file that kills the worker joins the failures."""
    failures: dict[int, tuple[Status, str]] = {}
    suspects: set[object] = set()
    given = 0
    while True:
        try:
            for number, result in enumerate(workers.stream(work, group, failures)):
                if number >= given:
                    given += 1
                    yield result
            return
        except workers.Died as death:
            # One death may be the machine's doing, so a file is blamed for the second.
            if not death.over_limit and death.at not in suspects:
                suspects.add(death.at)
            elif isinstance(death.at, int):
                failures[death.at] = ("too_large" if "memory" in str(death) else "unreadable", str(death))
                given = given if len(group) > 1 else 0
            else:
                raise
