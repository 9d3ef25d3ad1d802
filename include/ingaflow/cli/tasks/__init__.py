"""What `ingaflow train` and `ingaflow evaluate` do for each `--task`."""

from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

SHIPPED = ("pairs", "tagger", "vectors", "library", "terms")
TASKS = (*SHIPPED, "bert")


def load(task: str) -> ModuleType:
    return import_module(f"{__name__}.{task}")


def chosen(argv: Sequence[str]) -> str | None:
    """The `--task` of a command line, which decides what its other options are."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--task", nargs="?")
    task = parser.parse_known_args(argv)[0].task
    return task if task in TASKS else None
