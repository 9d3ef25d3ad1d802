"""`ingaflow select`"""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ingaflow.cli import options

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("model", nargs="?", type=Path, metavar="DIR", help="a folder made by `ingaflow train`")
    which.add_argument("--shipped", action="store_true", help="go back to the shipped models")
    options.add_data(parser)


def run(arguments: Namespace) -> None:
    from ingaflow.lake.selection import select_model
    from ingaflow.lake.store import Lake

    select_model(Lake(arguments.data), arguments.model)
    log.info("selected; the next run rebuilds what the model affects")
