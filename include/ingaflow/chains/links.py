"""A quarter's rows of `chain_links`, by the default method."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.chains.matching import IDENTITY, closeness, linkable, same_event
from ingaflow.chains.options import LinkOptions
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import EVENTS

_COLUMNS = (
    *("thing", "qualifiers", "direction", "phase", "place"),
    *("pair_id", "side", "event", "scope", "weight", "other_event", "company", "is_repeat", "published_on"),
)


def best_links(lake: Lake, window: Sequence[str], options: LinkOptions) -> pa.Table:
    """For each pair of the last quarter of `window`, its best links, each from a different cause.

    Thousands of pairs name 円安 on one day, so the search is made once for each event and day, and not for each pair.
    """
    new = pc.field("scope").is_valid() & ~pc.field("is_repeat")
    events = pa.concat_tables(
        partitions.read(lake, EVENTS, quarter, _COLUMNS).filter(
            new & pc.field("side").isin(["cause", "effect"] if quarter == window[-1] else ["effect"])
        )
        for quarter in window
    )
    query = f"""
        WITH causes AS ({linkable("cause")}),
        effects AS (
            SELECT {IDENTITY}, other_event,
                   min((-weight, pair_id)) AS best
            FROM ({linkable("effect")}) GROUP BY ALL
        ),
        wanted AS (SELECT DISTINCT {IDENTITY} FROM causes),
        stories AS (
            SELECT c.*, e.other_event AS story,
                   min((round(e.best[1] * {closeness("e", "c")}, 6), e.best[2], e.published_on)) AS best
            FROM wanted c JOIN effects e ON {same_event("e", "c", options)}
            GROUP BY ALL
        ),
        shortlist AS (
            FROM stories QUALIFY row_number() OVER (
                PARTITION BY {IDENTITY} ORDER BY best, story
            ) <= {options.links_per_pair + 1:d}
        ),
        links AS (
            SELECT s.best[2] AS from_pair_id, c.pair_id AS to_pair_id, s.best[3] AS from_published_on,
                   c.published_on AS to_published_on, min((round(s.best[1] * c.weight, 3), c.event)) AS best
            FROM causes c JOIN shortlist s USING ({IDENTITY})
            WHERE s.story <> c.other_event OR s.story = ''
            GROUP BY ALL
        )
        SELECT * EXCLUDE (best), -best[1] AS score, best[2] AS event FROM links WHERE -best[1] >= ?
        QUALIFY row_number() OVER (PARTITION BY to_pair_id ORDER BY score DESC, from_pair_id) <= ?
        ORDER BY to_pair_id, score DESC, from_pair_id
    """
    with lake.duckdb() as connection:
        connection.execute("SET threads = 1")  # quarters are the unit of parallel work
        connection.register("events", events)
        values = [options.least_score, options.links_per_pair]
        return connection.sql(query, params=values).to_arrow_table()
