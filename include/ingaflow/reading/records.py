"""Files of text records: JSON Lines, JSON, CSV, xlsx and Parquet, gzipped or not."""

import gzip
import io
import json
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from itertools import chain, islice
from typing import IO, cast

from ingaflow.japanese import spreadsheet
from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.dates import parse_date, parse_moment, why_no_date
from ingaflow.japanese.kinds import parse_kind, why_no_kind
from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.sentences import MAX_SENTENCE, split
from ingaflow.japanese.spreadsheet import MAX_LINE, Headers, Row, cell_text
from ingaflow.reading.covers import with_period
from ingaflow.reading.limits import MAX_EXPANSION, MAX_UNPACKED, Refusal, check_size
from ingaflow.reading.narrative import narrative
from ingaflow.reading.run_in import flat_blocks
from ingaflow.records import Document, Kind, Sentence, Status

GZIP = b"\x1f\x8b"
_HEADERS: Headers = {
    "text": ("本文", "記事本文", "body", "content", "テキスト", "記事", "内容"),
    "published_on": ("published_at", "日付", "掲載日", "発行日", "配信日", "公開日", "開示日", "提出日", "年月日",
                     "掲載日時", "配信日時", "公開日時", "日時", "date", "published", "datetime"),
    "id": ("記事ID", "記事番号", "article_id"),
    "title": ("見出し", "見出", "タイトル", "表題", "headline"),
    "source": ("媒体", "媒体名", "出典", "掲載紙", "配信元"),
    "kind": (),
    "company_code": ("証券コード", "銘柄コード"),
    "company_name": ("会社名", "企業名", "銘柄名"),
    "url": ("link",),
}  # fmt: skip
COLUMNS = tuple(_HEADERS)
_TOO_LONG = f"longer than the limit of {MAX_LINE >> 20} million characters"
_DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, ValueError, RecursionError, Refusal)
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")


def read_records(data: bytes, columns: Mapping[str, str], kind: Kind | None) -> Iterator[Document]:
    """One document for each record, and one for each line that is none."""
    for row in _rows(data, columns):
        yield _document(row, kind)


def without(data: bytes, columns: Mapping[str, str], document_ids: Collection[str]) -> bytes:
    """The file as JSON Lines, less those records. The others keep their ids, as far as the file can be read."""
    unwanted = set(document_ids)
    lines = []
    with suppress(*_DAMAGE):
        for row in _rows(data, columns):
            if _identify(row) not in unwanted:
                lines.append(_as_line(row) if row.fault else json.dumps(row.cells, ensure_ascii=False))
    return b"".join(line.encode(errors="backslashreplace") + b"\n" for line in lines)


def _as_line(row: Row) -> str:
    return " ".join(" ".join(row.cells.values()).split()) or "?"


def _own_id(row: Row) -> str:
    """A spreadsheet or a data frame may save the id 17 as 17.0."""
    whole, _, fraction = (written := row.cells.get("id", "")).partition(".")
    return whole if fraction == "0" and whole.isdecimal() else written


def _identify(row: Row) -> str:
    if row.fault:
        key = _as_line(row)
    else:
        get = row.cells.get
        day = get("published_on", "")
        text = unicodedata.normalize("NFC", get("text") or get("title", ""))
        key = f"{get('source', '')}\x1f{_own_id(row)}\x1f{parse_date(day) or day}\x1f{text}".replace("\r\n", "\n")
        if code := get("company_code"):  # two companies can file the same text, with no id, on one day
            key += f"\x1f{parse_code(code) or code}"
    return sha256(key.encode(errors="backslashreplace")).hexdigest()[:20]


def _document(row: Row, said_kind: Kind | None) -> Document:
    if row.fault:
        refused: Status = "too_large" if row.fault == _TOO_LONG else "unreadable"
        return Document(_identify(row), "other", refused, f"line {row.line}: {row.fault}", "record")
    get = row.cells.get
    text, day, own_kind, code = get("text", ""), get("published_on", ""), get("kind", "news"), get("company_code")
    title, name = get("title"), get("company_name")
    moment = parse_moment(day)
    kind = said_kind or parse_kind(own_kind)
    company_code = parse_code(code) if code else None
    faults = []
    if not moment:
        faults.append(why_no_date(day) if day else "no date")
    if not kind:
        faults.append(why_no_kind(own_kind))
    if code and not company_code:
        faults.append(f"{code[:20]!r} is no securities code")

    status: Status = "ok"
    prose = kind in (None, "news", "other", "product_page")
    if "\ufffd" in text and text.count("\ufffd") * 10 > len(text):
        status, sentences = "garbled", []
        faults.insert(0, "the text is not in the encoding of the rest of the file")
    else:
        sentences = [Sentence(sentence) for sentence in split(text)] if prose else _filing_sentences(text, kind)
        if not sentences:
            status = "no_text"
            faults.insert(0, f"no sentence of at most {MAX_SENTENCE} characters" if text else "no text under 'text'")

    document = Document(
        _identify(row),
        kind or "other",
        status,
        f"line {row.line}: {'; '.join(faults)}" if faults else None,
        "record",
        normalize(title) if title else None,
        company_code,
        normalize(name) if name else None,
        parse_date(day),
        moment if isinstance(moment, datetime) else None,
        "record" if moment else None,
        source=get("source"),
        source_id=_own_id(row) or None,
        url=get("url"),
        sentences=tuple(sentences),
    )
    return document if prose else with_period(document)


def _filing_sentences(text: str, kind: Kind | None) -> list[Sentence]:
    return narrative(flat_blocks(text), "outlook" if kind == "forecast_revision" else "results")


def _rows(data: bytes, columns: Mapping[str, str]) -> Iterator[Row]:
    if unknown := columns.keys() - _HEADERS.keys():
        raise Refusal("unreadable", f"the column mapping names {min(unknown)!r}, which is none of {', '.join(COLUMNS)}")
    headers = {name: (columns.get(name, name), name, *others) for name, others in _HEADERS.items()}
    stream = cast(IO[bytes], _Unzipped(data)) if data.startswith(GZIP) else io.BytesIO(data)
    start = stream.read(4)
    stream.seek(0)
    if start in (b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        data = unzipped(data)
        return _parquet_rows(data, headers) if start == b"PAR1" else spreadsheet.read_rows(data, headers, ["text"])
    lines = spreadsheet.text_lines(stream)
    head = list(islice(lines, 10))
    filled = [line.strip() for line in head if line.strip()]
    lines = chain(head, lines)
    if filled and (filled[0] in ("{", "[") or re.match(r"\[\s*\{", filled[0])):
        return _json_rows(_json_values(unzipped(data)), headers)
    if any(line.startswith("{") for line in filled):
        return _json_rows(_json_lines(lines), headers)
    return spreadsheet.delimited_rows(lines, headers, ["text"])


class _Unzipped(gzip.GzipFile):
    """A gzip stream that stops where it has grown more than any text does."""

    def __init__(self, data: bytes) -> None:
        super().__init__(fileobj=io.BytesIO(data))
        self._limit = max(MAX_UNPACKED, MAX_EXPANSION * len(data))

    def read1(self, size: int = -1) -> bytes:
        check_size(self.tell(), self._limit, "the unpacked file")
        return super().read1(size)


def unzipped(data: bytes) -> bytes:
    """The whole content of a file that may be gzipped and cannot be streamed."""
    if not data.startswith(GZIP):
        return data
    content = _Unzipped(data).read(MAX_UNPACKED + 1)
    check_size(len(content), MAX_UNPACKED, "the unpacked file")
    return content


def _json_lines(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines, 1):
        try:
            value = json.loads(line)
        except (ValueError, RecursionError) as error:
            value = None
            if not line.strip():
                continue
            fault = _TOO_LONG if len(line) > MAX_LINE else f"not valid JSON ({getattr(error, 'msg', 'too deep')})"
        else:
            fault = "not a JSON object"
        yield number, value if isinstance(value, dict) else Row(number, {"text": line[:10_000]}, fault)


def _json_values(data: bytes) -> Iterator[tuple[int, object]]:
    """The objects of a JSON array, or of a run of indented objects."""
    check_size(len(data), MAX_UNPACKED, "a JSON file that is not JSON Lines")
    text = "".join(spreadsheet.text_lines(io.BytesIO(data), len(data)))
    decoder, line, end = json.JSONDecoder(), 1, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += gap[0].count("\n")
        value, end = decoder.raw_decode(text, gap.end())
        yield line, value if isinstance(value, dict) else Row(line, {"text": str(value)}, "not a JSON object")
        line += text.count("\n", gap.end(), end)


def _json_rows(values: Iterable[tuple[int, object]], headers: Headers) -> Iterator[Row]:
    @lru_cache(maxsize=256)
    def known(keys: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(name, keys[place]) for name, place in spreadsheet.match_headers(keys, headers).items()]

    for line, value in values:
        if isinstance(value, dict):
            yield Row(line, {name: cell for name, key in known(tuple(value)) if (cell := _cell(value[key]))})
        else:
            yield cast(Row, value)


def _cell(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no table can store."""
    if not isinstance(value, str):
        value = "\n".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)
    return value.encode(errors="ignore").decode().strip()


def _parquet_rows(data: bytes, headers: Headers) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.BufferReader(data))
    names = file.schema_arrow.names
    places = spreadsheet.match_headers(names, headers)
    if "text" not in places:
        raise Refusal("unreadable", f"no column 'text'; the columns are: {', '.join(names[:12])}")
    batches = file.iter_batches(1024, columns=[names[place] for place in places.values()], use_threads=False)
    return _json_rows(enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1), headers)
