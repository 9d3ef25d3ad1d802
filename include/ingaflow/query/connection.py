"""DuckDB over the published files. It takes no lock and writes nothing, so a running pipeline never notices it."""

import os
from typing import TYPE_CHECKING

from ingaflow.lake import partitions
from ingaflow.lake.store import Lake

if TYPE_CHECKING:
    import duckdb

Data = str | os.PathLike[str] | None


def connect(data: Data = None) -> "duckdb.DuckDBPyConnection":
    """A new DuckDB connection with a view for every table of the lake."""
    lake = Lake(data).require()
    return partitions.connect(lake)
