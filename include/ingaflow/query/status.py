"""What a lake holds, what it lacks, and what its operator should look at."""

import re
from datetime import datetime
from statistics import median
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.errors import IngaflowError
from ingaflow.japanese.dates import JAPAN
from ingaflow.lake.partitions import quarter_of
from ingaflow.lake.tables import UNDATED
from ingaflow.query.connection import Data, connect

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

_ENOUGH = 20  # filings or files in a quarter, below which its shares are noise
_FAILED = "status NOT IN ('ok', 'duplicate', 'withdrawn')"
_SEASON = "year(due_on) || 'Q' || quarter(due_on)"
_QUERIES = {
    "quarters": f"""
        SELECT quarter, documents, tanshin, set_aside, duplicates, coalesce(pairs, 0) AS pairs,
            coalesce(filing_pairs, 0) AS pairs_in_tanshin, coalesce(links, 0) AS links
        FROM (
            SELECT quarter, count(*) AS documents, count(*) FILTER (kind = 'tanshin' AND status = 'ok') AS tanshin,
                count(*) FILTER ({_FAILED}) AS set_aside, count(*) FILTER (status = 'duplicate') AS duplicates
            FROM documents GROUP BY ALL
        )
        LEFT JOIN (
            SELECT quarter, count(*) AS pairs, count(*) FILTER (kind = 'tanshin') AS filing_pairs
            FROM causal_pairs GROUP BY ALL
        ) USING (quarter)
        LEFT JOIN (SELECT quarter, count(*) AS links FROM chain_links GROUP BY ALL) USING (quarter)
        ORDER BY quarter
    """,
    "set-aside": f"""
        SELECT document_id, file_name, status, reason FROM documents WHERE {_FAILED} ORDER BY file_name, document_id
    """,
    "undated": f"""
        SELECT document_id, file_name, kind, company_name, reason FROM documents
        WHERE quarter = '{UNDATED}' AND status = 'ok' AND kind <> 'product_page' ORDER BY file_name, document_id
    """,
    "missing": f"""
        SELECT {_SEASON} AS season, company_code, company_name, fiscal_year_end, fiscal_quarter, due_on, reason
        FROM coverage
        WHERE status = 'missing'
            AND season = coalesce($season, (SELECT max({_SEASON}) FROM coverage WHERE due_on <= $today))
        ORDER BY company_code
    """,
    "sources": "FROM source_outcomes ORDER BY status = 'ok', source, target",
}
VIEWS = (*_QUERIES, "warnings")


def status(show: str = "quarters", *, season: str | None = None, data: Data = None) -> "pd.DataFrame":
    """One of `VIEWS`. `season`, for `missing`, is the quarter in which filings were due; the latest by default."""
    with connect(data) as connection:
        return view(connection, show, season).to_pandas()


def view(connection: "duckdb.DuckDBPyConnection", show: str, season: str | None = None) -> pa.Table:
    if show not in VIEWS:
        raise IngaflowError(f"cannot show {show!r}: choose one of {', '.join(VIEWS)}")
    if show == "warnings":
        return pa.table({"warning": pa.array(warnings(connection), pa.string())})
    today = datetime.now(JAPAN).date()
    if season and not re.fullmatch(r"\d{4}Q[1-4]", season := season.upper()):
        raise IngaflowError(f"{season!r} is no season: write it like {quarter_of(today)}")
    parameters = {"season": season, "today": today} if show == "missing" else None
    return connection.sql(_QUERIES[show], params=parameters).to_arrow_table()


def warnings(connection: "duckdb.DuckDBPyConnection") -> list[str]:
    found = _unusual(view(connection, "quarters").to_pylist())
    versions = connection.sql("""
        SELECT method || ' ' || model_version || ' (' || min(quarter) || ' to ' || max(quarter) || ')'
        FROM causal_pairs GROUP BY method, model_version ORDER BY 1
    """).fetchall()
    if len(versions) > 1:
        found.append(f"mixed model versions: {', '.join(row[0] for row in versions)}; `ingaflow run` rebuilds the old")
    ((undated, nameless, future),) = connection.execute(
        """
        SELECT count(*) FILTER (published_on IS NULL),
            count(*) FILTER (kind NOT IN ('news', 'other') AND coalesce(company_code, company_name) IS NULL),
            count(*) FILTER (published_on > ?)
        FROM documents WHERE status = 'ok' AND kind <> 'product_page'
    """,
        [datetime.now(JAPAN).date()],
    ).fetchall()
    counted = {
        "documents with no date, which are in no chain and no as-of answer (`status --show undated`)": undated,
        "filings that name no company, which `exposure` leaves out": nameless,
        "documents dated in the future": future,
    }
    mend = "mend them in a manifest.csv or with `ingaflow correct`"
    return found + [f"{what}: {count:,}; {mend}" for what, count in counted.items() if count]


def _unusual(quarters: list[dict[str, int]]) -> list[str]:
    """Quarters that are far from the median of the others."""
    dated = [row for row in quarters if str(row["quarter"]) != UNDATED]
    found = []
    # A file that cannot be read seldom has a date, so the undated count here.
    shares = {row["quarter"]: row["set_aside"] / row["documents"] for row in quarters if row["documents"] >= _ENOUGH}
    for quarter, share in shares.items():
        usual = median([other for name, other in shares.items() if name != quarter] or [0])
        if share > max(3 * usual, usual + 0.1):
            found.append(f"{quarter}: {share:.0%} of documents could not be read, against a usual {usual:.0%}")
    yields = {row["quarter"]: row["pairs_in_tanshin"] / row["tanshin"] for row in dated if row["tanshin"] >= _ENOUGH}
    for quarter, rate in yields.items():
        usual = median([other for name, other in yields.items() if name != quarter] or [rate])
        if not usual / 2 <= rate <= usual * 2 or not rate:
            found.append(f"{quarter}: {rate:.1f} pairs a filing, against a usual {usual:.1f}")
    return found
