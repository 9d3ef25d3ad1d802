"""`ingaflow evaluate`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ingaflow.cli import options, tasks
from ingaflow.errors import IngaflowError


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    scored = [task for task in tasks.TASKS if task != "vectors"]
    parser.add_argument("files", nargs="*", type=Path, metavar="LABELS", help="labels files")
    parser.add_argument("--task", choices=scored, default="pairs", help="has options of its own (default: pairs)")
    parser.add_argument("--labels", type=Path, action="append", default=[], metavar="PATH", help="the same as LABELS")
    parser.add_argument("--corpus", type=Path, action="append", default=[], metavar="PATH", help="may be repeated")
    options.add_data(parser)
    options.add_model(parser)
    options.add_format(parser)
    if add := getattr(tasks.load(tasks.chosen(argv) or "pairs"), "add_evaluate_arguments", None):
        add(parser)


def run(arguments: Namespace) -> None:
    arguments.labels += arguments.files
    if missing := [str(path) for path in (*arguments.labels, *arguments.corpus) if not path.exists()]:
        raise IngaflowError(f"no such file or folder: {', '.join(missing)}")
    tasks.load(arguments.task).evaluate(arguments)
