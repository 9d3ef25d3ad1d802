"""`ingaflow sql`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ingaflow.cli.options import add_data, add_format
from ingaflow.errors import IngaflowError
from ingaflow.japanese.encoding import decode

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("query", metavar="QUERY", help="DuckDB SQL, such as 'SHOW TABLES'; - reads standard input")
    add_data(parser)
    add_format(parser)


def run(arguments: Namespace) -> None:
    import duckdb

    from ingaflow.cli.output import emit
    from ingaflow.query.connection import connect

    query = decode(sys.stdin.buffer.read()) if arguments.query == "-" else arguments.query
    if not query.strip():
        raise IngaflowError('the query is empty: try `ingaflow sql "SHOW TABLES"`')
    with connect(arguments.data) as connection:
        try:
            result = connection.sql(query)
            rows = None if result is None else _readable(result).to_arrow_table()
        except duckdb.Error as error:
            if str(error).startswith("Catalog Error: Table"):  # DuckDB's guess is often one of its own system views
                tables = ", ".join(name for (name,) in connection.sql("SHOW TABLES").fetchall())
                raise IngaflowError(f"{str(error).splitlines()[0]} The tables are {tables}") from error
            raise IngaflowError(str(error)) from error
    if rows is not None:
        emit(rows, arguments.format)


def _readable(result: "DuckDBPyRelation") -> "DuckDBPyRelation":
    """Intervals in DuckDB's words (`3 days`), since Python has no type that holds months."""
    intervals = [name for name, kind in zip(result.columns, result.types, strict=True) if kind.id == "interval"]
    casts = ", ".join('"{0}"::VARCHAR AS "{0}"'.format(name.replace('"', '""')) for name in intervals)
    return result.project(f"* REPLACE ({casts})") if casts else result
