"""DuckDB over the published files. It takes no lock and writes nothing, so a running pipeline never notices it."""

import os
from typing import TYPE_CHECKING

from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.query.coverage import add_coverage

if TYPE_CHECKING:
    import duckdb

Data = str | os.PathLike[str] | None


def connect(data: Data = None) -> "duckdb.DuckDBPyConnection":
    """A new DuckDB connection with a view for every table, and the views `coverage` and `source_outcomes`."""
    lake = Lake(data).require()
    connection = partitions.connect(lake)
    add_coverage(connection, lake)
    return connection
