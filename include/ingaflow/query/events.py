"""What `chain` and `exposure` share: the events of the days asked about, and the sentences behind an answer."""

import logging
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.chains import mentions
from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, EVENTS, UNDATED
from ingaflow.query.filters import Day, day_of

if TYPE_CHECKING:
    import duckdb

log = logging.getLogger(__name__)
FIRST_DAY, LAST_DAY = date(1800, 1, 1), date(2999, 12, 31)
_QUICK_BYTES = 5_000_000  # about 35,000 pairs


def days_of(since: Day, as_of: Day) -> tuple[date, date]:
    first, last = day_of(since) or FIRST_DAY, day_of(as_of, last=True) or LAST_DAY
    if first > last:
        raise IngaflowError(f"the dates run backwards, from {first} to {last}: swap them")
    return max(first, FIRST_DAY), min(last, LAST_DAY)


def add_events(connection: "duckdb.DuckDBPyConnection", lake: Lake, last: date) -> None:
    """Make the view `events`. A quarter that the chain step has not caught up with is read now, in memory."""
    quarters = [
        quarter
        for quarter in partitions.quarters(lake, CAUSAL_PAIRS)
        if quarter <= partitions.quarter_of(last) or (quarter == UNDATED and last == LAST_DAY)
    ]
    stale, parts = _stale(lake, quarters), []
    if stored := [lake.url(partitions.file_of(EVENTS, quarter)) for quarter in quarters if quarter not in stale]:
        files = ", ".join("'" + file.replace("'", "''") + "'" for file in stored)
        parts.append(f"FROM read_parquet([{files}], hive_types = {{quarter: VARCHAR}})")
    if stale or not stored:
        fresh = [EVENTS.schema.append(pa.field("quarter", pa.string())).empty_table()]
        for quarter in stale:
            rows = mentions.read_quarter(lake, quarter)
            fresh.append(rows.append_column("quarter", pa.repeat(quarter, len(rows))))
        connection.register("fresh_events", pa.concat_tables(fresh))
        parts.append("FROM fresh_events")
    connection.execute(f"CREATE TEMP VIEW events AS {' UNION ALL '.join(parts)}")


def _stale(lake: Lake, quarters: Sequence[str]) -> list[str]:
    """The quarters whose pairs have changed; and those that older code linked, unless they would take minutes."""
    changed: list[str] = []
    outdated: list[str] = []
    for quarter in quarters:
        current = mentions.current_fingerprint(lake, quarter)
        stored = partitions.stored_fingerprint(lake, EVENTS, quarter) or ""
        if stored != current:
            (outdated if stored.split("-")[0] == current.split("-")[0] else changed).append(quarter)
    if sum(lake.fs.size(lake.path(partitions.file_of(CAUSAL_PAIRS, each))) for each in outdated) > _QUICK_BYTES:
        log.warning("another version of ingaflow linked this lake, so some links may be missing: run `ingaflow run`")
        outdated = []
    if changed or outdated:
        log.info("some quarters are not linked yet, so this takes longer; `ingaflow run` links them")
    return changed + outdated


def look_up(
    connection: "duckdb.DuckDBPyConnection",
    table: str,
    key: str,
    columns: str,
    wanted: Iterable[tuple[str, date | None]],
) -> dict[str, dict[str, object]]:
    """Rows by id, read from the files of their dates alone."""
    days = dict(wanted)
    if not days:
        return {}
    connection.register("wanted_ids", pa.table({key: list(days)}))
    quarters = ", ".join(f"'{quarter}'" for quarter in {partitions.quarter_of(day) for day in days.values()})
    query = f"SELECT {key}, {columns} FROM {table} SEMI JOIN wanted_ids USING ({key}) WHERE quarter IN ({quarters})"
    return {row[key]: row for row in connection.sql(query).to_arrow_table().to_pylist()}
