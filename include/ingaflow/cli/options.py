"""Options that several subcommands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the lake: a folder or s3:// (default: $INGAFLOW_DATA, ./data)")


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument("--jobs", type=positive, metavar="N", help="worker processes (default: one for each core)")


def add_format(parser: ArgumentParser, default: str = "table", *more: str) -> None:
    choices = ("table", "csv", "json", *more)
    parser.add_argument("--format", choices=choices, default=default, help=f"json is JSON Lines (default: {default})")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder made by `ingaflow train`")
