"""`ingaflow extract`"""

import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ingaflow.cli import options, reading_options
from ingaflow.pipeline.extract import TABLES, extract_files
from ingaflow.pipeline.settings import Settings

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="PDF, HTML, XBRL zip, text records, or a folder")
    parser.add_argument("--table", choices=TABLES, default=TABLES[0], help="the rows to print (default: %(default)s)")
    reading_options.add(parser)
    options.add_format(parser, "json")


def _json(rows: "pa.Table") -> bytes:
    from ingaflow.query.export import json_lines

    return b"".join(json_lines(rows))


def run(arguments: Namespace) -> None:
    settings = Settings.load(**reading_options.settings(arguments))
    streams = arguments.format == "json"
    held = []
    for lot, notes in extract_files(
        arguments.files, arguments.table, settings, dict(arguments.column), _json if streams else None
    ):
        sys.stdout.buffer.write(lot) if streams else held.append(lot)
        for note in notes:
            log.warning(note)
    if held:
        import pyarrow as pa

        from ingaflow.cli.output import emit

        emit(pa.concat_tables(held), arguments.format)
