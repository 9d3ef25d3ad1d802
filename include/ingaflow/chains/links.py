"""A quarter's rows of `chain_links`, by the default method."""

from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.chains.matching import IDENTITY, closeness, linkable, same_event
from ingaflow.chains.options import LinkOptions

if TYPE_CHECKING:
    import duckdb

COLUMNS = (
    *IDENTITY.split(", "),
    *("pair_id", "side", "event", "scope", "weight", "other_event", "company", "is_repeat", "published_on"),
)


def best_links(
    connection: "duckdb.DuckDBPyConnection", earlier: pa.Table, later: pa.Table, options: LinkOptions
) -> pa.Table:
    """For each pair of `later`, its best links from `earlier`, each from a different cause.

    Thousands of pairs name 円安 on one day, so the search is made once for each event and day, and not for each pair.
    """
    connection.register("earlier", earlier)
    connection.register("later", later)
    query = f"""
        WITH causes AS ({linkable("cause", "later")} AND NOT is_repeat),
        effects AS (
            SELECT {IDENTITY}, audience, published_on, other_event,
                   min((-weight, pair_id)) AS best
            FROM ({linkable("effect", "earlier")} AND NOT is_repeat) GROUP BY ALL
        ),
        wanted AS (SELECT DISTINCT {IDENTITY}, audience, published_on FROM causes),
        stories AS (
            SELECT c.*, e.other_event AS story,
                   min((round(e.best[1] * {closeness("e", "c")}, 6), e.best[2], e.published_on)) AS best
            FROM wanted c JOIN effects e ON c.audience = e.audience AND {same_event("e", "c", options)}
            GROUP BY ALL
        ),
        shortlist AS (
            FROM stories QUALIFY row_number() OVER (
                PARTITION BY {IDENTITY}, audience, published_on ORDER BY best, story
            ) <= {options.links_per_pair + 1:d}
        ),
        links AS (
            SELECT s.best[2] AS from_pair_id, c.pair_id AS to_pair_id, s.best[3] AS from_published_on,
                   c.published_on AS to_published_on, min((round(s.best[1] * c.weight, 3), c.event)) AS best
            FROM causes c JOIN shortlist s USING ({IDENTITY}, audience, published_on)
            WHERE s.story <> c.other_event OR s.story = ''
            GROUP BY ALL
        )
        SELECT * EXCLUDE (best), -best[1] AS score, best[2] AS event FROM links WHERE -best[1] >= ?
        QUALIFY row_number() OVER (PARTITION BY to_pair_id ORDER BY score DESC, from_pair_id) <= ?
        ORDER BY to_pair_id, score DESC, from_pair_id
    """
    return connection.sql(query, params=[options.least_score, options.links_per_pair]).to_arrow_table()
