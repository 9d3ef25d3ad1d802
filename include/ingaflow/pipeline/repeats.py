"""Whether a company has said something before. Tanshin are cumulative, so one hot summer returns in three."""

from datetime import timedelta
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

if TYPE_CHECKING:
    import duckdb

# What changes from one quarter's filing to the next while the statement stays: figures and names of periods.
_INCIDENTAL = (
    r"\([^()]*[0-9][^()]*\)"
    r"|(当|前年同|前年|前|同)(第[0-9])?(四半期|中間|連結|累計|会計|事業|期間|年度|期|末)+(における|の|は|では)?"
    r"|(平成|令和)?[△▲\-+]?[0-9][0-9,.]*([兆億千百万円%]|ポイント|年|月|日)*"
    r"|[、。]|いたしました|しました|しております"
)
YEAR = timedelta(weeks=53)  # some fiscal years are counted in weeks
# A condition on two documents, `earlier` and `later`.
IN_THE_SAME_OR_LAST_YEAR = f"""
    earlier.company_code = later.company_code AND earlier.published_on < later.published_on
    AND earlier.year_end >= later.year_end - {YEAR.days}
"""


def with_gist(rows: pa.Table, *columns: str) -> pa.Table:
    """The rows with `gist`: a hash of what each one says, figures aside."""
    said = [pc.replace_substring_regex(rows[column], _INCIDENTAL, "") for column in columns]
    gists = pc.binary_join_element_wise(*said, rows["sign"], rows["segment"].fill_null(""), "|").cast(pa.binary())
    return rows.append_column("gist", pa.array(map(xxh3_64_intdigest, gists.to_pylist()), pa.uint64()))


def find(connection: "duckdb.DuckDBPyConnection", rows: pa.Table, said: pa.Table, documents: pa.Table) -> pa.Array:
    """`is_repeat` of each row. `said` has the `document_id` and `gist` of all that may have come before."""
    connection.register("asked", rows.select(["document_id", "gist"]).append_column("n", pa.arange(0, len(rows))))
    connection.register("said", said)
    connection.register("filed", documents.select(["document_id", "company_code", "published_on", "year_end"]))
    repeated = connection.sql(f"""
        WITH firsts AS (
            SELECT gist, company_code, year_end, min(published_on) AS published_on
            FROM said JOIN filed USING (document_id) WHERE company_code IS NOT NULL GROUP BY ALL
        ), questions AS (FROM asked JOIN filed USING (document_id))
        SELECT n FROM questions later SEMI JOIN firsts earlier
        ON earlier.gist = later.gist AND {IN_THE_SAME_OR_LAST_YEAR}
    """).to_arrow_table()
    return pc.is_in(pa.arange(0, len(rows)), repeated["n"].combine_chunks())
