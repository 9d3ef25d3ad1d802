"""`ingaflow correct`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import get_args

from ingaflow.cli import options
from ingaflow.errors import IngaflowError
from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.dates import parse_date
from ingaflow.records import Facts, Kind


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("document_id", metavar="DOCUMENT_ID", help="from the table `documents`")
    parser.add_argument("--company-code", "--code", metavar="CODE")
    parser.add_argument("--company-name", "--name", metavar="NAME")
    parser.add_argument("--published-on", "--date", metavar="DATE")
    parser.add_argument("--kind", choices=get_args(Kind))
    parser.add_argument("--undo", action="store_true", help="drop the document's corrections")
    options.add_data(parser)
    options.add_jobs(parser)


def run(arguments: Namespace) -> None:
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline.amend import correct

    code = parse_code(arguments.company_code) if arguments.company_code else None
    day = parse_date(arguments.published_on) if arguments.published_on else None
    if arguments.company_code and not code:
        raise IngaflowError(f"{arguments.company_code!r} is no securities code, such as 9999 or 999A")
    if arguments.published_on and not day:
        raise IngaflowError(f"{arguments.published_on!r} is no date, such as 2016-05-13")
    facts = Facts(kind=arguments.kind, company_code=code, company_name=arguments.company_name, published_on=day)
    if (facts == Facts()) != arguments.undo:
        raise IngaflowError("give either what to correct (--company-code, --published-on, --kind…) or --undo")
    correct(Lake(arguments.data), arguments.document_id, facts, arguments.jobs)
