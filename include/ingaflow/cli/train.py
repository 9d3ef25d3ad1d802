"""`ingaflow train`"""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ingaflow.cli import options, tasks
from ingaflow.errors import IngaflowError

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("--task", choices=tasks.TASKS, help="one model, with options of its own (default: all shipped)")
    parser.add_argument("--labels", type=Path, action="append", default=[], metavar="PATH", help="may be repeated")
    parser.add_argument("--corpus", type=Path, action="append", default=[], metavar="PATH", help="may be repeated")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--seed", type=int, default=0)
    options.add_data(parser)
    options.add_jobs(parser)
    if task := tasks.chosen(argv):
        _add_own(parser, task)


def _add_own(parser: ArgumentParser, task: str) -> ArgumentParser:
    if add := getattr(tasks.load(task), "add_train_arguments", None):
        add(parser)
    return parser


def run(arguments: Namespace) -> None:
    if missing := [str(path) for path in (*arguments.labels, *arguments.corpus) if not path.exists()]:
        raise IngaflowError(f"no such file or folder: {', '.join(missing)}")
    if arguments.task in (None, "tagger"):
        tasks.load("tagger").require_torch()
    for task in [arguments.task] if arguments.task else tasks.SHIPPED:
        log.info("training: %s", task)
        tasks.load(task).train(_add_own(ArgumentParser(), task).parse_args([], Namespace(**vars(arguments))))
    if arguments.task != "bert":
        log.info("`ingaflow select %s` makes a lake use it", arguments.out)
