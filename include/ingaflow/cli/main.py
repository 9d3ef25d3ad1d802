"""The entry point. Only the chosen subcommand's module is imported, so that `--help` is instant."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ingaflow.errors import IngaflowError

COMMANDS = {
    "demo": "run the whole job on a sample of fictional companies",
    "run": "read files, and whatever is collected, into every table",
    "extract": "print the pairs of files as JSON Lines, storing nothing",
    "crawl": "collect from company sites, EDINET and feeds into the raw store",
    "search": "find pairs",
    "chain": "walk from an event toward its causes or effects",
    "exposure": "rank the companies that an event helps or hurts",
    "terms": "print the terms of the products on HTML pages",
    "sql": "query the tables with DuckDB",
    "status": "show what the lake holds, lacks and warns of",
    "serve": "start the web explorer",
    "correct": "set a document's code, name, date or kind for good",
    "forget": "remove a source or a document for good",
    "train": "train models",
    "evaluate": "score a model against labels",
    "adopt": "add the clues that the lake has learned to the model",
    "select": "choose the model that a lake uses",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. Its module has `add_arguments(parser, argv)` and `run(arguments)`."""
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="ingaflow",
        description="Causes, effects and their chains from Japanese filings and news.",
        allow_abbrev=False,
    )
    if "--version" in argv[:1]:  # importlib.metadata is slow to import
        print(f"ingaflow {import_module('importlib.metadata').version('ingaflow')}")
        return 0
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv[:1] == [name]:
            command = import_module(f"ingaflow.cli.{name}")
            command.add_arguments(subparser, argv[1:])
    arguments, unknown = parser.parse_known_args(argv)
    if unknown:  # the subcommand's usage shows what it does take
        commands.choices[arguments.command].error(f"unrecognized arguments: {' '.join(unknown)}")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ingaflow").setLevel(logging.INFO)
    try:
        command.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (IngaflowError, OSError) as error:
        print(f"ingaflow: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
