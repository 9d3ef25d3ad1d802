"""One company's filings with their factors, and one document with all that was found in it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.query.filters import FILINGS, is_one_of

if TYPE_CHECKING:
    import duckdb


def filings_of(connection: "duckdb.DuckDBPyConnection", code: str) -> pa.Table:
    """A company's readable filings, newest first. An undated one stands where its period ends."""
    where = is_one_of("company_code", [code]) & is_one_of("kind", FILINGS)
    query = f"""
        SELECT document_id, quarter, kind, published_on, fiscal_year_end, fiscal_quarter, sha256, format, reason
        FROM documents WHERE {where.sql} AND status = 'ok'
        ORDER BY coalesce(published_on, period_end) DESC NULLS LAST, period_end DESC NULLS LAST, document_id
    """
    return connection.sql(query, params=where.values).to_arrow_table()


def factors_of(connection: "duckdb.DuckDBPyConnection", code: str, filings: pa.Table) -> pa.Table:
    """The factor spans of some of a company's filings, newest filing first, then in reading order."""
    where = is_one_of("quarter", set(filings["quarter"].to_pylist())) & is_one_of("company_code", [code])
    ids = filings["document_id"].to_pylist()
    query = f"""
        SELECT company_code, company_name, published_on, fiscal_year_end, fiscal_quarter, kind, section, segment,
               label, sign, polarity, text, metric, amount_yen, change_pct, is_repeat, page, document_id, sentence_id
        FROM factor_spans
        WHERE {where.sql} AND list_contains(?::VARCHAR[], document_id)
        ORDER BY list_position(?::VARCHAR[], document_id), length(sentence_id), sentence_id, start_char
    """
    return connection.sql(query, params=[*where.values, ids, ids]).to_arrow_table()


def contents_of(
    connection: "duckdb.DuckDBPyConnection", document_id: str, tables: Sequence[str]
) -> dict[str, pa.Table]:
    """A document's row in `documents`, and its rows in the other tables."""
    where = is_one_of("document_id", [document_id])
    documents = connection.sql(f"FROM documents WHERE {where.sql}", params=where.values).to_arrow_table()
    where &= is_one_of("quarter", documents["quarter"].to_pylist())
    return {"documents": documents} | {
        table: connection.sql(f"FROM {table} WHERE {where.sql}", params=where.values).to_arrow_table()
        for table in tables
    }
