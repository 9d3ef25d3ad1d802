"""How often a cause is named over time, and which causes are named most."""

from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.query.filters import Condition

if TYPE_CHECKING:
    import duckdb


def mentions(connection: "duckdb.DuckDBPyConnection", condition: Condition) -> pa.Table:
    """The matching pairs of each quarter, by sign. What a company repeats is counted once, where it first said it."""
    query = f"""
        SELECT quarter,
               count(*) FILTER (sign = '+') AS positive,
               count(*) FILTER (sign = '-') AS negative,
               count(*) FILTER (sign = '') AS unsigned,
               count(DISTINCT company_code) AS companies
        FROM causal_pairs WHERE {condition.sql} AND NOT is_repeat
        GROUP BY quarter ORDER BY quarter
    """
    return connection.sql(query, params=condition.values).to_arrow_table()


def common_causes(connection: "duckdb.DuckDBPyConnection", since: str, limit: int) -> list[str]:
    """Short causes that the most companies, or news items, have named from the quarter `since` on."""
    query = """
        SELECT regexp_replace(cause, '(など|等)?(の影響)?(など|等)?$', '') AS topic
        FROM causal_pairs
        WHERE quarter >= ? AND length(cause) <= 12 AND length(topic) >= 2
              AND coalesce(section, '') NOT IN ('financial_position', 'cash_flow')
        GROUP BY topic ORDER BY count(DISTINCT coalesce(company_code, document_id)) DESC, topic LIMIT ?
    """
    return [topic for (topic,) in connection.sql(query, params=[since, limit]).fetchall()]
