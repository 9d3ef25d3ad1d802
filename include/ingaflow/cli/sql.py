"""`ingaflow sql`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ingaflow.cli.options import add_data, add_format
from ingaflow.errors import IngaflowError


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("query", metavar="QUERY", help="DuckDB SQL, such as 'SHOW TABLES'; - reads standard input")
    add_data(parser)
    add_format(parser)


def run(arguments: Namespace) -> None:
    import duckdb

    from ingaflow.cli.output import emit
    from ingaflow.query.connection import connect

    query = sys.stdin.read() if arguments.query == "-" else arguments.query
    with connect(arguments.data) as connection:
        try:
            result = connection.sql(query)
            rows = None if result is None else result.to_arrow_table()
        except duckdb.Error as error:
            raise IngaflowError(str(error)) from error
    if rows is not None:
        emit(rows, arguments.format)
