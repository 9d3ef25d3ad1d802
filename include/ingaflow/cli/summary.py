"""What is printed at the end of a run."""

import logging
import shlex
from typing import TYPE_CHECKING

from ingaflow.cli.output import emit
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, TABLES
from ingaflow.query.connection import connect
from ingaflow.query.empty import why_no_documents
from ingaflow.query.status import view, warnings

if TYPE_CHECKING:
    import duckdb

log = logging.getLogger(__name__)


def print_some(
    connection: "duckdb.DuckDBPyConnection", show: str, title: str, most: int = 10, last: bool = False
) -> None:
    rows = view(connection, show)
    if len(rows):
        more = f" ({most} of {len(rows):,}; all with `ingaflow status --show {show}`)" if len(rows) > most else ""
        print(f"\n{title}{more}")
        emit(rows.slice(max(0, len(rows) - most) if last else 0, most), "table")


def print_totals(lake: Lake) -> None:
    """The size of each table, the documents set aside, and any warnings."""
    with connect(lake.address) as connection:
        counts = " UNION ALL ".join(f"SELECT '{name}' AS \"table\", count(*) AS rows FROM {name}" for name in TABLES)
        print(f"Tables in {lake.address}/tables")
        emit(connection.sql(counts).to_arrow_table(), "table")
        print_some(connection, "set-aside", "Documents set aside")
        for warning in warnings(connection):
            log.warning("warning: %s", warning)
    if hint := why_no_documents(lake):
        log.info(hint)


def print_tour(lake: Lake) -> None:
    """The totals, a few pairs, and what to try next."""
    print_totals(lake)
    with connect(lake.address) as connection:
        pairs = connection.sql("""
            SELECT published_on, company_name, cause, coalesce(subject, '') || effect AS effect, sign
            FROM causal_pairs
            WHERE length(cause) BETWEEN 6 AND 30 AND length(effect) BETWEEN 8 AND 40 AND NOT is_repeat
            QUALIFY row_number() OVER (
                PARTITION BY company_code ORDER BY sign = '', segment IS NULL, confidence DESC, pair_id
            ) = 1
            ORDER BY company_code NULLS LAST LIMIT 5
        """).to_arrow_table()
    if len(pairs):
        print("\nA few pairs")
        for pair in pairs.to_pylist():
            print(f"  {pair['published_on'] or 'undated'}  {pair['company_name'] or ''}")
            print(f"    {pair['cause']} → {pair['effect']}" + (f"  [{pair['sign']}]" if pair["sign"] else ""))
    files = lake.url(partitions.file_of(CAUSAL_PAIRS, "*")).replace("'", "''")
    query = f"SELECT company_name, cause, effect FROM '{files}' WHERE cause LIKE '%円安%' LIMIT 10"
    data = f"--data {shlex.quote(lake.address)}"
    print(f'\nA query to try, in any DuckDB or with `ingaflow sql`\n  ingaflow sql {data} "{query}"')
    print(f"\nThen\n  ingaflow exposure {data} 円安\n  ingaflow chain {data} 円安\n  ingaflow serve {data}")
