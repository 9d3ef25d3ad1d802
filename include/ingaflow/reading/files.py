"""Any file as documents. The content decides the format; the name never does."""

import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from types import MappingProxyType

from ingaflow.errors import IngaflowError
from ingaflow.reading.limits import MAX_DOCUMENT, Refusal, check_size
from ingaflow.reading.records import GZIP, read_records, unzipped
from ingaflow.records import Document, Kind

_MARKUP = re.compile(rb"(?i)^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*<[!?a-z]|\n<(?:!doctype|html)")
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")


def read(
    data: bytes,
    name: str,
    *,
    pdf_reader: str = "pdfium",
    kind: Kind | None = None,
    columns: Mapping[str, str] = MappingProxyType({}),
    checksum: str | None = None,
) -> Iterator[Document]:
    """The documents of one file: itself, or its records. There is always one, and bad input raises nothing.

    `kind` is what the user says the file is; `columns` maps our column names to the headers of a file of records.
    `checksum` is its SHA-256, where the caller has that already.
    A reason does not repeat `name`, so that copies of one file give equal documents.
    """
    form = None
    count = 0
    try:
        form = _format(data)
        if form != "record":
            yield _with_reason(_read_whole(_blank(data, form, kind, checksum), data, pdf_reader, kind))
            return
        for count, record in enumerate(read_records(data, columns, kind), 1):  # noqa: B007
            yield record
        if not count:
            raise Refusal("no_text", "the file has no records")
    except Exception as error:
        yield _refused(_blank(data, form, kind, checksum), error, count)


def cover(data: bytes) -> Document:
    """What the cover of a PDF says: kind, company, date and period, with no sentences. Safe on any thread."""
    from ingaflow.reading.pdf.filings import read_pdf

    document = _blank(data, "pdf", None)
    try:
        check_size(len(data), MAX_DOCUMENT, "the file")
        return read_pdf(document, data, "pdfium", None, cover_only=True)
    except Exception as error:
        return _refused(document, error, 0)


def _blank(data: bytes, form: str | None, kind: Kind | None, checksum: str | None = None) -> Document:
    return Document((checksum or sha256(data).hexdigest())[:20], kind or "other", format=form)


def _format(data: bytes) -> str:
    start = zlib.decompressobj(31).decompress(data[:8192], 1024) if data.startswith(GZIP) else data[:1024]
    if not start.strip() and len(data) < 1024:
        raise Refusal("no_text", "the file is empty")
    if start.startswith(_PICTURES):
        raise Refusal("no_text", "the file is an image; run OCR on it first")
    if start.startswith(b"PK"):
        return "record" if b"xl/workbook" in data[-65536:] else "xbrl"
    if re.search(rb"(?:^|[\r\n\xbf\0])\s*%PDF-", start):
        return "pdf"
    return "html" if _MARKUP.search(start.replace(b"\0", b"")) else "record"


def _read_whole(document: Document, data: bytes, pdf_reader: str, kind: Kind | None) -> Document:
    data = unzipped(data)
    check_size(len(data), MAX_DOCUMENT, "the file")
    if document.format == "pdf":
        from ingaflow.reading.pdf.filings import read_pdf

        return read_pdf(document, data, pdf_reader, kind)

    from ingaflow.reading import markup, pages, xbrl

    if document.format == "xbrl":
        return xbrl.read_zip(document, xbrl.open_zip(data), kind)
    text = markup.page_text(data)
    if re.search(r"<(?:rss|feed|rdf:RDF)\b", text[:1000]):
        raise Refusal("unreadable", "a news feed, not a document; list its address among the feeds to collect")
    if xbrl.is_summary(text):
        document = xbrl.read_summary(replace(document, format="xbrl"), text)
        return replace(document, kind=kind or document.kind)
    return pages.read_page(document, text, kind)


def _with_reason(document: Document) -> Document:
    """A document that was read says why it has no sentences, if it has none."""
    if document.sentences or document.reason or document.kind == "product_page":
        return document
    if document.kind == "news":
        return replace(document, status="no_text", reason="no article text was found in the page")
    if document.kind == "other":
        return replace(document, reason="no Japanese sentences")
    return replace(document, reason="no narrative: the filing holds only figures, notes or a pointer to other material")


def _refused(document: Document, error: Exception, records_read: int) -> Document:
    if isinstance(error, Refusal):
        document = replace(document, status=error.status, reason=error.reason)
    elif isinstance(error, MemoryError):
        document = replace(document, status="too_large", reason="reading the file took more memory than there is")
    else:
        cause = (
            str(error) if isinstance(error, IngaflowError) else f"the file is damaged ({type(error).__name__}: {error})"
        )
        document = replace(document, status="unreadable", reason=cause[:300])
    return replace(document, reason=f"after {records_read:,} records: {document.reason}") if records_read else document
