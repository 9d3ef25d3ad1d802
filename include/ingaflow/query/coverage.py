"""Which companies' filings are there and which are not, so that a thin archive does not look complete."""

from datetime import date, datetime
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.japanese.dates import JAPAN
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import DOCUMENTS, UNDATED
from ingaflow.sources import outcomes

if TYPE_CHECKING:
    import duckdb

DUE_DAYS = 50  # the exchange asks for a tanshin within 45 days, and for an explanation after 50
QUARTERLY_SINCE = date(2003, 4, 1)  # Tokyo's exchange asked for first- and third-quarter reports from this year on


def add_coverage(connection: "duckdb.DuckDBPyConnection", lake: Lake, season: str | None = None) -> None:
    """Add the views `source_outcomes` and `coverage` to a connection that has `documents` and `companies`.

    With a `season` (`2016Q2`), only the filings due in that quarter are looked for, which is much quicker.
    """
    known = outcomes.read(lake) if lake.exists(outcomes.FILE) else pa.Table.from_batches([], outcomes.SCHEMA)
    connection.from_arrow(known).create("source_outcomes")
    today = datetime.now(JAPAN).date()
    built = [name for name in partitions.quarters(lake, DOCUMENTS) if name != UNDATED] or [partitions.quarter_of(today)]
    first, last = (partitions.days_of(name)[0] for name in (season or built[0], season or built[-1]))
    connection.execute(f"""
        CREATE VIEW coverage AS
        WITH filed AS (
            SELECT company_code, fiscal_year_end, fiscal_quarter,
                date_trunc('month', fiscal_year_end)::DATE - to_months(3 * (4 - fiscal_quarter)) AS month,
                first(document_id ORDER BY kind = 'correction', published_on NULLS LAST, document_id) AS document_id,
                max(period_end) AS period_end
            FROM documents
            WHERE kind IN ('tanshin', 'correction') AND status IN ('ok', 'no_text') AND company_code IS NOT NULL
                AND fiscal_year_end IS NOT NULL AND fiscal_quarter IS NOT NULL
            GROUP BY ALL
        ), held AS (
            SELECT company_code, min(month) AS since, max(month) AS until,
                arg_min(month(fiscal_year_end), month) AS first_year_end
            FROM filed GROUP BY ALL
        ), months AS (
            -- Every month whose filing falls due in the quarters that are built.
            SELECT company_code, company_name, listed, month
            FROM companies, range(DATE '{first}' - INTERVAL 2 MONTH, DATE '{last}' + INTERVAL 1 MONTH, INTERVAL 1 MONTH)
                AS _(month)
        ), periods AS (
            -- A company's calendar is that of its latest filing by then. With none, quarters are the calendar's.
            SELECT months.*, coalesce(month(latest.fiscal_year_end), first_year_end) AS year_end,
                (coalesce(year_end, 3) - month(months.month) + 12) % 12 AS months_left
            FROM months LEFT JOIN held USING (company_code)
            ASOF LEFT JOIN filed latest ON latest.company_code = months.company_code AND latest.month <= months.month
        ), grid AS (
            SELECT company_code, month, document_id,
                coalesce(fiscal_year_end, if(year_end IS NULL, NULL, last_day(month + to_months(months_left::INT))))
                    AS fiscal_year_end,
                coalesce(fiscal_quarter, if(year_end IS NULL, NULL, 4 - months_left // 3))::INT AS fiscal_quarter,
                coalesce(period_end, last_day(month)) AS period_end
            FROM (FROM periods WHERE months_left % 3 = 0) FULL JOIN filed USING (company_code, month)
        ), judged AS (
            SELECT grid.*, company_name, period_end + {DUE_DAYS} AS due_on,
                CASE
                    WHEN due_on > DATE '{today}' THEN 'not due yet'
                    WHEN fiscal_quarter IN (1, 3) AND period_end < DATE '{QUARTERLY_SINCE}'
                        THEN 'quarterly reports began in 2003'
                END AS excuse,
                CASE
                    WHEN site.status <> 'ok' AND (month > until OR until IS NULL)
                        THEN 'its site: ' || site.status || coalesce(': ' || site.reason, '')
                    WHEN since IS NULL AND site.status IS NULL THEN 'not crawled, and no file was given'
                    WHEN month < since THEN 'older than any filing held: no archive reaches it, or not listed then'
                    WHEN month > until AND NOT listed THEN 'newer than any filing held, and not in the company list'
                    WHEN site.status IS NULL THEN 'no file was given'
                    ELSE 'not found on its site, last crawled ' || strftime(site.attempted_at, '%Y-%m-%d')
                END AS cause
            FROM grid JOIN companies USING (company_code) LEFT JOIN held USING (company_code)
            LEFT JOIN source_outcomes site ON site.source = '{outcomes.SITE}' AND site.target = grid.company_code
        )
        SELECT company_code, company_name, fiscal_year_end, fiscal_quarter, period_end, due_on,
            CASE WHEN document_id IS NOT NULL THEN 'found' WHEN excuse IS NULL THEN 'missing' ELSE 'not_expected' END
                AS status,
            if(document_id IS NULL, coalesce(excuse, cause), NULL) AS reason, document_id
        FROM judged
    """)
