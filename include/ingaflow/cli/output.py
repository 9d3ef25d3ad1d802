"""Answers on standard output: a table for people, CSV for spreadsheets, JSON Lines for programs."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.query.export import csv_chunks, json_lines, plain, records

if TYPE_CHECKING:
    import pandas as pd

_GAP = "  "
_NARROWEST = 12  # a wrapped column holds at least six kanji a line
# A document must not move the cursor or reverse the line.
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def emit(rows: "pa.Table | pd.DataFrame", format: str) -> None:
    """Print the rows as `table`, `csv` or `json`. A table is wrapped only to fit a terminal, and never cut."""
    if not isinstance(rows, pa.Table):
        rows = pa.Table.from_pandas(rows, preserve_index=False)
    if format == "table":
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
        sys.stdout.writelines(f"{line.rstrip()}\n" for line in table_lines(rows, width))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(csv_chunks(rows) if format == "csv" else json_lines(rows))


def table_lines(rows: pa.Table, width: int) -> Iterator[str]:
    """Columns that line up with Japanese text; a block for each row where they cannot fit side by side."""
    from rich.cells import cell_len

    header = [_shown(name) for name in rows.column_names]
    body = [[_shown(value) for value in record] for record in records(rows)]
    numeric = [pa.types.is_integer(t) or pa.types.is_floating(t) or pa.types.is_decimal(t) for t in rows.schema.types]
    columns = ("\n".join(column).split("\n") for column in zip(header, *body, strict=True))
    widths = _fit([max(map(cell_len, lines)) for lines in columns], width)
    if widths is not None:
        for row in (header, ["-" * each for each in widths], *body):
            yield from _wrap(row, widths, numeric)
        return
    label = max(map(cell_len, header))
    for row in body:
        for field in zip(header, row, strict=True):
            yield from _wrap(field, (label, max(_NARROWEST, width - label - len(_GAP))), (False, False))
        yield ""


def _shown(value: object) -> str:
    return _CONTROL.sub(" ", plain(round(value, 4) if isinstance(value, float) and abs(value) >= 0.01 else value))


def _fit(widths: list[int], width: int) -> list[int] | None:
    """Narrow the widest columns until all fit."""
    room = width - len(_GAP) * (len(widths) - 1)
    if sum(widths) <= room:
        return widths
    for cap in range(room, _NARROWEST - 1, -1):
        if sum(capped := [min(each, cap) for each in widths]) <= room:
            return capped
    return None


def _wrap(row: Sequence[str], widths: Sequence[int], right: Sequence[bool]) -> Iterator[str]:
    from rich.cells import cell_len, chop_cells

    cells = [
        [part for line in text.split("\n") for part in ([line] if cell_len(line) <= width else chop_cells(line, width))]
        for text, width in zip(row, widths, strict=True)
    ]
    for line in range(max(map(len, cells), default=0)):
        padded = []
        for cell, width, to_right in zip(cells, widths, right, strict=True):
            text = cell[line] if line < len(cell) else ""
            padding = " " * (width - cell_len(text))
            padded.append(padding + text if to_right else text + padding)
        yield _GAP.join(padded)
