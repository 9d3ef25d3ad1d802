"""Rows as CSV and JSON Lines, for the command line and the explorer alike."""

import codecs
import csv
import io
import json
import math
import re
from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal
from itertools import chain, count, islice
from typing import Any

import pyarrow as pa

_BATCH = 4096
# Japanese Excel also starts a formula at the full-width forms. A lone + or -, which is our `sign`, is text to it.
_FORMULA = re.compile(r"[\t\r]|\s*[=@＝＠]|\s*[-+－＋].", re.DOTALL)


def records(rows: pa.Table) -> Iterator[tuple[Any, ...]]:
    """Each row's values, in the order of the columns."""
    for batch in rows.to_batches(_BATCH):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def plain(value: object) -> str:
    """A value as the text of a cell."""
    if value is None:
        return ""
    if isinstance(value, bool | list | dict):
        return _json(value)
    return str(value)


def csv_chunks(rows: pa.Table) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, without which Japanese Excel assumes Shift_JIS."""
    yield codecs.BOM_UTF8
    remaining, lines = records(rows), [tuple(rows.column_names)]
    while lines:
        text = io.StringIO()
        csv.writer(text).writerows(map(_inert, line) for line in lines)
        yield text.getvalue().encode()
        lines = list(islice(remaining, _BATCH))


def json_lines(rows: pa.Table) -> Iterator[bytes]:
    """One object a row. Dates are ISO 8601, and a number that JSON cannot hold is null."""
    names: list[str] = []
    for name in rows.column_names:  # a self-join gives two columns one name, which an object cannot hold
        spellings = (f"{name}_{number}" for number in count(1) if f"{name}_{number}" not in rows.column_names)
        names.append(next(each for each in chain([name], spellings) if each not in names))
    for record in records(rows):
        yield f"{_json(dict(zip(names, record, strict=True)))}\n".encode()


def _inert(value: object) -> str:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else plain(value)


def _json(value: object) -> str:
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_finite(value))


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _encodable(value: object) -> object:
    if isinstance(value, Decimal):  # DuckDB sums integers as decimals
        return int(value) if value == int(value) else float(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_encodable)
