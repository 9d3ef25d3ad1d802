"""`ingaflow status`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ingaflow.cli import options
from ingaflow.cli.output import emit
from ingaflow.cli.summary import print_some, print_totals
from ingaflow.lake.store import Lake
from ingaflow.query.connection import connect
from ingaflow.query.status import VIEWS, view


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument(
        "--show", choices=VIEWS, help="one list, whole (default: the start of each; quarters as a file)"
    )
    parser.add_argument("--season", metavar="2016Q2", help="for `missing`: when filings were due (default: the latest)")
    options.add_data(parser)
    options.add_format(parser)


def run(arguments: Namespace) -> None:
    with connect(arguments.data) as connection:
        if arguments.show or arguments.season or arguments.format != "table":
            show = arguments.show or ("missing" if arguments.season else "quarters")
            emit(view(connection, show, arguments.season), arguments.format)
            return
        print_totals(Lake(arguments.data))
        print_some(connection, "quarters", "Quarters", 12, last=True)
        print_some(connection, "missing", "Companies with no filing for the latest season")
        print_some(connection, "sources", "Sources, failures first")
