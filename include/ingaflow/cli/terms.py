"""`ingaflow terms`: print the terms of the products on HTML pages."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ingaflow.cli import options
from ingaflow.errors import IngaflowError
from ingaflow.plural import counted

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("pages", nargs="+", type=Path, metavar="PAGE", help="a saved HTML page, or a folder of them")
    options.add_model(parser)
    options.add_format(parser)


def run(arguments: Namespace) -> None:
    import pyarrow as pa

    from ingaflow.cli.output import emit
    from ingaflow.terms.extract import MAX_BYTES, Term, extract_terms, open_model

    open_model(arguments.model)  # a bad model is one failure, not one for each page
    pages = list(_pages(arguments.pages))
    rows, failures = [], 0
    for path in pages:
        try:
            with path.open("rb") as file:
                terms = extract_terms(file.read(MAX_BYTES + 1), arguments.model)
        except (IngaflowError, OSError) as error:
            log.error("%s: %s", path, error.strerror if isinstance(error, OSError) else error)
            failures += 1
            continue
        if not terms:
            log.info("%s: no product is described on this page", path)
        rows += [{**term._asdict(), "page": str(path)} for term in terms]
    schema = pa.schema([(name, pa.string()) for name in ("page", *Term._fields)])
    emit(pa.Table.from_pylist(rows, schema), arguments.format)
    if failures:
        raise IngaflowError(f"{failures} of {counted(len(pages), 'page')} could not be read")


def _pages(paths: Sequence[Path]) -> Iterator[Path]:
    from ingaflow.terms.extract import html_files

    for path in paths:
        if not path.is_dir():
            yield path
        elif files := html_files(path):
            yield from files
        else:
            raise IngaflowError(f"{path} holds no .html file")
