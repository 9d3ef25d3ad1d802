"""Options that `run` and `extract` share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from ingaflow.cli import options
from ingaflow.pipeline.settings import CHOICES

_COLUMNS = ("text", "published_on", "id", "title", "source", "kind", "company_code", "company_name", "url")


def _mapping(text: str) -> tuple[str, str]:
    ours, _, theirs = text.partition("=")
    if ours not in _COLUMNS or not theirs:
        raise ArgumentTypeError(f"{text!r} is not COLUMN=HEADER, with COLUMN one of {', '.join(_COLUMNS)}")
    return ours, theirs


def add(parser: ArgumentParser) -> None:
    parser.add_argument("--method", choices=CHOICES["method"], help="how pairs are found (default: tagger)")
    parser.add_argument("--pdf-reader", choices=CHOICES["pdf_reader"], help="(default: pdfium)")
    parser.add_argument(
        "--include-other", action="store_true", default=None, help="take pairs from documents of kind `other` too"
    )
    parser.add_argument(
        "--column",
        type=_mapping,
        action="append",
        default=[],
        metavar="COLUMN=HEADER",
        help="where text records keep a column, such as text=記事本文; may be repeated",
    )
    options.add_model(parser)
    options.add_jobs(parser)


def settings(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("method", "pdf_reader", "include_other", "model", "jobs")}
