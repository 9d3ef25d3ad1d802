"""One cause: its mentions over time, and the companies that it helps and hurts."""

from fastapi import APIRouter, Response

from ingaflow.lake import partitions
from ingaflow.lake.tables import CAUSAL_PAIRS, UNDATED
from ingaflow.query.exposure import BASES, exposure_table
from ingaflow.query.filters import Filters, words_of
from ingaflow.query.topics import common_causes, mentions
from ingaflow.web.chart import HEIGHT, SERIES, chart
from ingaflow.web.visit import TEMPLATES, Visit, Visiting

router = APIRouter()
COMPANIES_A_PAGE = 20
_RECENT_QUARTERS = 4
TEMPLATES.globals |= {"BASES": BASES, "CHART_HEIGHT": HEIGHT, "SERIES": SERIES}


@router.get("/topic")
def topic(visit: Visiting) -> Response:
    text, since, as_of = visit.text("q"), visit.day("from"), visit.day("as_of", last=True)
    if text is None:
        return visit.page(suggestions=suggestions(visit))
    with visit.connect([CAUSAL_PAIRS]) as connection:
        counts = mentions(connection, Filters(cause=text, date_from=since, as_of=as_of).condition(connection))
    if visit.wants_csv and visit.text("table") == "mentions":
        return visit.csv("mentions", counts)
    basis, direct = visit.text("basis") or BASES[0], visit.text("reach") != "indirect"
    first = (visit.page_number - 1) * COMPANIES_A_PAGE
    quoted = slice(None) if visit.wants_csv else slice(first, first + COMPANIES_A_PAGE)
    exposed = exposure_table(
        text, as_of=as_of, since=since, basis=basis, direct=direct, data=visit.lake.address, quoted=quoted
    )
    if visit.wants_csv:
        return visit.csv("exposure", exposed)
    quarters, companies = counts.to_pylist(), exposed.to_pylist()
    return visit.page(
        topic=text,
        words=words_of(text),
        chart=chart(quarters),
        mentioned=sum(row[series] for row in quarters for series in SERIES),
        undated=sum(row[series] for row in quarters for series in SERIES if row["quarter"] == UNDATED),
        helped=[row for row in companies if row["sign"] == "+"],
        hurt=[row for row in companies if row["sign"] == "-"],
        size=COMPANIES_A_PAGE,
    )


def suggestions(visit: Visit) -> list[str]:
    """Somewhere to start: the causes most named in the lake's latest year."""
    dated = [quarter for quarter in partitions.quarters(visit.lake, CAUSAL_PAIRS) if quarter != UNDATED]
    with visit.connect([CAUSAL_PAIRS]) as connection:
        return common_causes(connection, min(dated[-_RECENT_QUARTERS:], default=UNDATED), limit=24)
