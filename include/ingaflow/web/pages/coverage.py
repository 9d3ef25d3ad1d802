"""What the lake holds and lacks, so that a thin archive does not look complete."""

import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, get_args

import pyarrow as pa
import pyarrow.compute as pc
from fastapi import APIRouter, Response

from ingaflow.japanese.dates import JAPAN
from ingaflow.lake import partitions
from ingaflow.lake.tables import COMPANIES, DOCUMENTS, UNDATED
from ingaflow.query import status
from ingaflow.query.coverage import DUE_DAYS, add_coverage
from ingaflow.records import Status
from ingaflow.sources.outcomes import SITE
from ingaflow.web.visit import Refusal, Visit, Visiting

if TYPE_CHECKING:
    import duckdb

router = APIRouter()
MOST_ROWS = 200
_PANELS = ("documents", "missing", "sources", "set-aside")
# Columns are named by their messages. What was read is told apart by kind, or news would hide a lack of filings.
_FILINGS = "coverage.filings"
_READ = {"news": "coverage.news", "product_page": "coverage.others", "other": "coverage.others"}


@router.get("/coverage")
def coverage(visit: Visiting) -> Response:
    season = _season(visit)
    with visit.connect([DOCUMENTS, COMPANIES]) as connection:
        add_coverage(connection, visit.lake, season)
        if visit.wants_csv:
            name = next((name for name in _PANELS if name == visit.text("table")), _PANELS[0])
            return visit.csv(name, _panel(connection, name, season))
        panels = {name: _panel(connection, name, season) for name in _PANELS}
    quarters: dict[str, Counter[str]] = defaultdict(Counter)
    for row in panels["documents"].to_pylist():
        column = _READ.get(row["kind"], _FILINGS) if row["status"] == "ok" else f"status.{row['status']}"
        quarters[row["quarter"]][column] += row["documents"]
    columns = dict.fromkeys((_FILINGS, *_READ.values(), *(f"status.{name}" for name in get_args(Status))))
    return visit.page(
        season=season,
        quarters=quarters,
        columns=[name for name in columns if any(name in counts for counts in quarters.values())],
        totals={name: len(rows) for name, rows in panels.items()},
        rows={name: rows.slice(0, MOST_ROWS).to_pylist() for name, rows in panels.items()},
    )


def _season(visit: Visit) -> str:
    """The quarter asked for; else the lake's latest in which most filings have fallen due."""
    if asked := (visit.text("season") or "").upper():
        if not re.fullmatch("[12][0-9]{3}Q[1-4]", asked):
            raise Refusal("season", text=asked)
        return asked
    due = partitions.quarter_of(datetime.now(JAPAN).date() - timedelta(DUE_DAYS))
    return max((quarter for quarter in partitions.quarters(visit.lake, DOCUMENTS) if quarter <= due), default=due)


def _panel(connection: "duckdb.DuckDBPyConnection", name: str, season: str) -> pa.Table:
    if name == "sources":  # thousands of company sites must not push EDINET and the feeds out of sight
        rows = status.view(connection, name)
        return pa.concat_tables(rows.filter(each) for each in (pc.field("source") != SITE, pc.field("source") == SITE))
    if name != "documents":
        return status.view(connection, name, season)
    counts = "SELECT quarter, status, kind, count(*) AS documents FROM documents GROUP BY quarter, status, kind"
    return connection.sql(f"{counts} ORDER BY quarter = '{UNDATED}', quarter DESC, status, kind").to_arrow_table()
