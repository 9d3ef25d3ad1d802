"""`ingaflow exposure`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ingaflow.cli.chain import add_dates
from ingaflow.cli.options import add_data, add_format, positive

_TABLE_ROWS = 30


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="an event, such as 猛暑, 円高 or 原材料価格の上昇")
    add_dates(parser)
    parser.add_argument(
        "--basis",
        choices=("reported", "outlook", "risk", "all"),
        default="reported",
        help="what happened (the default), what is forecast, or what is named as a risk",
    )
    parser.add_argument("--direct", action="store_true", help="leave out the companies that are one link away")
    parser.add_argument(
        "--limit", type=positive, metavar="N", help=f"the first N (default: {_TABLE_ROWS} in a table, else all)"
    )
    add_data(parser)
    add_format(parser)


def run(arguments: Namespace) -> None:
    import logging

    from ingaflow.cli.output import emit
    from ingaflow.query.exposure import exposure_table

    given = {name: getattr(arguments, name) for name in ("as_of", "since", "basis", "direct", "data")}
    rows = exposure_table(" ".join(arguments.text), **given)
    for_people = arguments.format == "table"
    limit = arguments.limit or (_TABLE_ROWS if for_people else len(rows))
    if len(rows) > limit:
        logging.getLogger(__name__).info("the first %d of %d rows; --limit gives more", limit, len(rows))
    rows = rows.slice(0, limit)
    if for_people:
        shown = ["company_code", "company_name", "sign", "count", "segment", "link", "published_on", "evidence"]
        shown += ["via"] if rows["via"].null_count < len(rows) else []
        rows = rows.select(["basis", *shown] if arguments.basis == "all" else shown)
    emit(rows, arguments.format)
