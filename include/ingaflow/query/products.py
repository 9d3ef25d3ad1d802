"""Products and their terms, for comparing side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa

if TYPE_CHECKING:
    import duckdb

# A page may describe several products, and the same name may be on several pages.
_PRODUCT_ID = "document_id || ':' || coalesce(product, '')"


def list_products(connection: "duckdb.DuckDBPyConnection") -> pa.Table:
    """Each product of each page, those with the most attributes first."""
    query = f"""
        SELECT {_PRODUCT_ID} AS product_id, product, document_id, company_name, url,
               count(DISTINCT attribute) AS attributes
        FROM product_terms GROUP BY ALL ORDER BY attributes DESC, product, product_id
    """
    return connection.sql(query).to_arrow_table()


def terms_of(connection: "duckdb.DuckDBPyConnection", product_ids: Sequence[str]) -> pa.Table:
    """The terms of those products. The attributes that most of them have come first, and figures before prose."""
    query = f"""
        SELECT attribute, product, condition, value, company_name, url, {_PRODUCT_ID} AS product_id
        FROM product_terms WHERE list_contains($1::VARCHAR[], product_id)
        ORDER BY count(DISTINCT product_id) OVER (PARTITION BY attribute) DESC,
                 avg(length(value)) OVER (PARTITION BY attribute), attribute, list_position($1, product_id), position
    """
    return connection.sql(query, params=[list(product_ids)]).to_arrow_table()
