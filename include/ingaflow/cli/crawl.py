"""`ingaflow crawl`: one collection pass into the raw store."""

import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ingaflow.cli import options
from ingaflow.errors import IngaflowError
from ingaflow.japanese.dates import parse_date, why_no_date

log = logging.getLogger(__name__)

_FAILURES_SHOWN = 20


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.epilog = "EDINET is collected when INGAFLOW_EDINET_KEY is set. `ingaflow run` then processes what is new."
    add = parser.add_argument
    add("--companies", type=Path, metavar="FILE", help="CSV or xlsx: code, name, url (default: $INGAFLOW_COMPANIES)")
    add("--feeds", type=Path, metavar="FILE", help="RSS and Atom addresses, one a line (default: $INGAFLOW_FEEDS)")
    add("--codes", nargs="+", default=[], metavar="CODE", help="only these companies' sites and EDINET reports")
    add("--due", action="store_true", help="the daily pass: of the sites, only known pages where a filing is due")
    add("--from", dest="since", type=_day, metavar="DATE", help="EDINET's first day (default: 100 days back)")
    add("--to", dest="until", type=_day, metavar="DATE", help="EDINET's last day (default: today)")
    add("--edinet-codes", metavar="FILE", help="EDINET's Edinetcode.zip, or its address, to fill in names and sectors")
    add("--edinet-all", action="store_true", default=None, help="EDINET reports of companies outside the list too")
    add("--delay", type=float, metavar="SECONDS", help="the pause between two requests to a host (default: 1)")
    options.add_data(parser)
    options.add_jobs(parser)


def _day(text: str) -> date:
    if day := parse_date(text):
        return day
    raise ArgumentTypeError(why_no_date(text))


def run(arguments: Namespace) -> None:
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline.crawl import Sources, crawl

    given = ("companies", "feeds", "edinet_codes", "edinet_all", "delay", "jobs")
    sources = Sources.from_environment(**{name: getattr(arguments, name) for name in given})
    if not sources.configured:
        raise IngaflowError("no source is configured: give --companies or --feeds, or set INGAFLOW_EDINET_KEY")
    if (arguments.since or arguments.until) and not sources.edinet_key:
        log.warning("--from and --to bound only EDINET, which has no key; a site's whole archive is collected")
    summary = crawl(
        Lake(arguments.data),
        sources,
        scope="due" if arguments.due else "full",
        codes=[code for text in arguments.codes for code in text.split(",") if code],
        since=arguments.since,
        until=arguments.until,
    )
    noted = [outcome for outcome in summary.outcomes if outcome.reason]
    for outcome in noted[:_FAILURES_SHOWN]:
        log.warning("%s: %s: %s", outcome.target, outcome.status, outcome.reason)
    if len(noted) > _FAILURES_SHOWN:
        log.warning("and %d more, which `ingaflow status` shows", len(noted) - _FAILURES_SHOWN)
    log.info("%s", summary)
