"""Tables as users save them: CSV, TSV or xlsx, in any Japanese encoding, with titles above the header."""

import csv
import io
import re
import zipfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, NamedTuple

from ingaflow.errors import IngaflowError
from ingaflow.japanese.encoding import encoding_of
from ingaflow.japanese.normalize import fold

MAX_LINE = 8 * 2**20  # characters in a line or a cell
MAX_WORKBOOK = 2**30  # bytes, unpacked
_HEADER_WITHIN = 50  # rows
_SEPARATORS = ",\t;|"
_SAMPLE = 2**16

# Our name for a column → the headers that mean it, best first. The name itself comes first unless it is listed.
Headers = Mapping[str, Sequence[str]]


class Row(NamedTuple):
    """One row that is not empty. `cells` has only the known columns that are filled, stripped, under our names."""

    line: int
    cells: dict[str, str]
    fault: str | None = None  # why the row cannot be trusted


def read_rows(data: bytes, headers: Headers, required: Collection[str]) -> Iterator[Row]:
    """The rows below the first one that has all `required` columns. Raises IngaflowError when there is none."""
    if data.startswith(b"PK\x03\x04"):
        return _workbook_rows(data, headers, required)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise IngaflowError("an old or password-protected Office file; save it as .xlsx or CSV")
    return delimited_rows(text_lines(io.BytesIO(data)), headers, required)


def text_lines(stream: IO[bytes], longest: int = MAX_LINE) -> Iterator[str]:
    """The lines of a seekable stream, with their ends. One longer than `longest` is cut just past that length."""
    sample = stream.read(_SAMPLE)
    utf16 = sample.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in sample[:200]
    sample = sample if utf16 else sample + stream.readline(4 * MAX_LINE)
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding_of(sample), errors="replace", newline="")
    line = text.readline(longest + 1).removeprefix("\ufeff")
    while line:
        yield line
        while len(line) >= longest and not line.endswith(("\n", "\r")):
            line = text.readline(longest)
        line = text.readline(longest + 1)


def match_headers(cells: Iterable[str], headers: Headers) -> dict[str, int]:
    """Which of `cells` holds each known column. Width, case, spaces, `_` and `-` do not matter."""
    places: dict[str, int] = {}
    for place, cell in enumerate(cells):
        places.setdefault(_key(cell[:100]), place)
    found = {}
    for name, others in headers.items():
        spellings = map(_key, others if name in others else (name, *others))
        if matches := [places[key] for key in spellings if key in places]:
            found[name] = matches[0]
    return found


def delimited_rows(lines: Iterator[str], headers: Headers, required: Collection[str]) -> Iterator[Row]:
    """`read_rows` for lines of text. The separator is the one that finds most of the columns."""
    csv.field_size_limit(MAX_LINE)
    head = list(islice(lines, _HEADER_WITHIN))

    def columns_found(separator: str) -> int:
        rows = _split(iter([line[:_SAMPLE] for line in head]), separator)
        return max((len(match_headers(cells, headers)) for _, cells in rows), default=0)

    return _under_header(_split(chain(head, lines), max(_SEPARATORS, key=columns_found)), headers, required)


def cell_text(value: object) -> str:
    """A typed value as the user would have typed it: 7203.0 is 7203, and midnight is a date."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return value.date().isoformat()
    return str(value).strip()


def _key(header: str) -> str:
    return re.sub(r"[_\-\"']", "", fold(header))


def _split(lines: Iterator[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Cells by the line that their row starts on. A quote that never closes spoils no other row."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, [cell.strip().strip('"') for cell in taken[0].split(separator)]
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _under_header(rows: Iterator[tuple[int, list[str]]], headers: Headers, required: Collection[str]) -> Iterator[Row]:
    widest: list[str] = []
    for _, header in islice(rows, _HEADER_WITHIN):
        places = match_headers(header, headers)
        if places and all(name in places for name in required):
            return _rows(rows, header, places)
        widest = max(widest, [cell[:20] for cell in header if cell], key=len)
    wanted = " and ".join(f"'{name}'" for name in required)
    seen = f"the columns look like: {', '.join(widest[:12])}" if widest else "the table is empty"
    raise IngaflowError(f"no header row with a column {wanted}; {seen}")


def _rows(rows: Iterator[tuple[int, list[str]]], header: list[str], places: dict[str, int]) -> Iterator[Row]:
    for line, cells in rows:
        if cells == header or not any(map(str.strip, cells)):
            continue
        known = {name: cell for name, place in places.items() if place < len(cells) and (cell := cells[place].strip())}
        spilled = any(map(str.strip, cells[len(header) :]))
        fault = f"{len(cells)} cells under {len(header)} headers; quote a cell that holds the separator"
        yield Row(line, known, fault if spilled else None)


def _workbook_rows(data: bytes, headers: Headers, required: Collection[str]) -> Iterator[Row]:
    """The rows of every sheet that has the header."""
    import openpyxl

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_WORKBOOK:
            raise IngaflowError(f"the workbook unpacks to more than {MAX_WORKBOOK >> 20} MB; save it as CSV")
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise IngaflowError(f"not a readable xlsx workbook ({error})") from error
    tables, refusals = [], []
    for sheet in sheets:
        rows = ([cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True))
        try:
            tables.append(_under_header(enumerate(rows, 1), headers, required))
        except IngaflowError as refusal:
            refusals.append(refusal)
    if refusals and not tables:
        raise refusals[0]
    return chain.from_iterable(tables)
