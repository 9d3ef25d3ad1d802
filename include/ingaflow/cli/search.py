"""`ingaflow search`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import fields
from typing import get_args

from ingaflow.cli.options import add_data, add_format, positive
from ingaflow.records import Modality, Section

_TABLE_ROWS = 50
_TABLE_COLUMNS = ("published_on", "company_code", "company_name", "cause", "subject", "effect", "sign")


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("--cause", metavar="TEXT", help="words that must all occur in the cause")
    parser.add_argument("--effect", metavar="TEXT", help="words that must all occur in the effect or its subject")
    parser.add_argument("--company", metavar="TEXT", help="a code, a name or a former name")
    parser.add_argument("--sector", metavar="TEXT", help="a sector of the company list")
    parser.add_argument("--from", dest="date_from", metavar="DATE", help="published on or after; a day, month or year")
    parser.add_argument("--to", dest="date_to", metavar="DATE", help="published on or before")
    parser.add_argument("--as-of", metavar="DATE", help="use nothing published later, and nothing undated")
    parser.add_argument("--kind", help="filing, news, or one kind of filing, such as tanshin")
    parser.add_argument("--section", choices=get_args(Section), help="the part of the filing")
    parser.add_argument("--sign", metavar="{+,-,none}", help="good for the company, bad for it, or neither")
    parser.add_argument("--modality", choices=get_args(Modality), help="what happened, or what is forecast")
    parser.add_argument(
        "--limit", type=positive, metavar="N", help=f"the newest N (default: {_TABLE_ROWS} in a table, else all)"
    )
    add_data(parser)
    add_format(parser)


def run(arguments: Namespace) -> None:
    import logging

    from ingaflow.cli.output import emit
    from ingaflow.lake.store import Lake
    from ingaflow.query.empty import why_no_pairs
    from ingaflow.query.filters import Filters
    from ingaflow.query.search import search_lake

    filters = Filters(**{field.name: getattr(arguments, field.name) for field in fields(Filters)})
    for_people = arguments.format == "table"
    limit = arguments.limit or (_TABLE_ROWS if for_people else None)
    lake = Lake(arguments.data).require()
    rows = search_lake(lake, filters, limit).rows
    if not len(rows):
        logging.getLogger(__name__).info(why_no_pairs(lake) or "no pair matches; try shorter words or fewer conditions")
    emit(rows.select(_TABLE_COLUMNS) if for_people else rows, arguments.format)
