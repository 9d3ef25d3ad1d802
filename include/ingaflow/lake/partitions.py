"""Published tables: one Parquet file a quarter, with the fingerprint of its inputs in its footer."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from ingaflow.lake.checks import conform
from ingaflow.lake.store import FORMAT_VERSION, Lake
from ingaflow.lake.tables import TABLES, UNDATED, Table

if TYPE_CHECKING:
    import duckdb

_FINGERPRINT = b"ingaflow.fingerprint"


def quarter_of(day: date | None) -> str:
    """The partition of a publication date: `2016Q2`."""
    return UNDATED if day is None else f"{day.year}Q{(day.month + 2) // 3}"


def days_of(quarter: str) -> tuple[date, date]:
    """A quarter's first and last days."""
    year, month = int(quarter[:4]), 3 * int(quarter[5])
    return date(year, month - 2, 1), date(year + month // 12, month % 12 + 1, 1) - timedelta(days=1)


def file_of(table: Table, quarter: str | None = None) -> str:
    folder = f"/quarter={quarter}" if table.partitioned else ""
    return f"tables/{table.name}{folder}/data.parquet"


def quarters(lake: Lake, table: Table) -> list[str]:
    """The published quarters in order, `undated` last."""
    found = lake.fs.find(lake.path(f"tables/{table.name}"))
    return sorted(path.split("/")[-2].removeprefix("quarter=") for path in found if path.endswith("/data.parquet"))


def stored_fingerprint(lake: Lake, table: Table, quarter: str | None = None) -> str | None:
    """The fingerprint of a published file; None when there is no such file."""
    try:
        with lake.open(file_of(table, quarter)) as file:
            return (pq.read_schema(file).metadata or {}).get(_FINGERPRINT, b"").decode()
    except FileNotFoundError:
        return None


def read(lake: Lake, table: Table, quarter: str | None = None, columns: Sequence[str] | None = None) -> pa.Table:
    """One published file's rows; none when there is no such file."""
    try:
        return lake.read_parquet(file_of(table, quarter), columns)
    except FileNotFoundError:
        return table.schema.empty_table().select(columns or table.schema.names)


def publish(lake: Lake, table: Table, quarter: str | None, rows: pa.Table, fingerprint: str) -> None:
    """Check the rows against their declaration and swap them in."""
    rewrite(lake, table, quarter, conform(table, rows), fingerprint)


def rewrite(lake: Lake, table: Table, quarter: str | None, rows: pa.Table, fingerprint: str) -> None:
    """Swap in rows that were checked when they were first published, perhaps under an older declaration."""
    footer = {_FINGERPRINT: fingerprint, b"ingaflow.format": str(FORMAT_VERSION)}
    lake.write_parquet(file_of(table, quarter), rows.replace_schema_metadata(footer))


def connect(lake: Lake, tables: Iterable[Table] | None = None) -> "duckdb.DuckDBPyConnection":
    """A connection with a view for each table, with no rows where nothing is published yet."""
    connection = lake.duckdb()
    for table in TABLES.values() if tables is None else tables:
        if quarters(lake, table):
            files = lake.url(file_of(table, "*")).replace("'", "''")
            hive = "hive_types = {quarter: VARCHAR}" if table.partitioned else "hive_partitioning = false"
            connection.execute(f"CREATE VIEW {table.name} AS FROM read_parquet('{files}', {hive})")
        else:
            schema = table.schema.append(pa.field("quarter", pa.string())) if table.partitioned else table.schema
            connection.from_arrow(pa.Table.from_batches([], schema)).create(table.name)
    return connection
