"""What must hold of rows before they are published."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.errors import IngaflowError
from ingaflow.lake.tables import Table

if TYPE_CHECKING:
    import duckdb


class CheckError(IngaflowError):
    """Rows break their table's rules. The published files are left as they were."""


def conform(table: Table, rows: pa.Table) -> pa.Table:
    """The rows in the declared schema, once columns, nulls, values and keys are as declared."""
    if odd := set(rows.column_names) ^ set(table.schema.names):
        raise CheckError(f"{table.name}: missing or undeclared columns: {', '.join(sorted(odd))}")
    rows = rows.select(table.schema.names).cast(table.schema)
    for column in table.columns:
        values = rows[column.name]
        if column.required and values.null_count:
            raise CheckError(f"{table.name}.{column.name} is null in {values.null_count} rows")
        if column.values and (odd := set(pc.unique(values).to_pylist()) - {None, *column.values}):
            raise CheckError(f"{table.name}.{column.name} has undeclared values: {', '.join(sorted(odd))}")
    if repeated := len(rows) - len(rows.group_by(table.key, use_threads=False).aggregate([])):
        raise CheckError(f"{table.name}: {repeated} rows repeat a key ({', '.join(table.key)})")
    return rows


def _slices(table: str, text: str, sentence: str, start: str, end: str) -> str:
    return f"""
        SELECT count(*) FROM {table} t LEFT JOIN sentences s ON s.sentence_id = t.{sentence}
        WHERE t.{text} IS DISTINCT FROM substring(s.text, t.{start} + 1, t.{end} - t.{start})
    """


_FAULTS = {
    **{
        f"rows of {table} lack their document": f"SELECT count(*) FROM {table} ANTI JOIN documents USING (document_id)"
        for table in ("sentences", "causal_pairs", "factor_spans", "product_terms")
    },
    "pairs lack their sentence": "SELECT count(*) FROM causal_pairs ANTI JOIN sentences USING (sentence_id)",
    **{
        f"{part}s are not at their offsets": _slices(
            "causal_pairs", part, f"{part}_sentence_id", f"{part}_start", f"{part}_end"
        )
        for part in ("cause", "clue", "effect", "subject")
    },
    "factor spans are not at their offsets": _slices("factor_spans", "text", "sentence_id", "start_char", "end_char"),
}


def check_quarter(connection: "duckdb.DuckDBPyConnection", quarter: str, tables: Mapping[str, pa.Table]) -> None:
    """Refuse a quarter whose references are broken, or whose offsets do not slice their text."""
    for name, rows in tables.items():
        connection.register(name, rows)
    counts = connection.sql("SELECT " + ", ".join(f"({query})" for query in _FAULTS.values())).fetchall()[0]
    if faults := [f"{count} {fault}" for fault, count in zip(_FAULTS, counts, strict=True) if count]:
        raise CheckError(f"{quarter} is not published: {'; '.join(faults)}")
