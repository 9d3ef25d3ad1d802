"""Pairs by their cause, effect, company and date: section 9 of Sakaji et al. (2015)."""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, UNDATED
from ingaflow.query.connection import Data
from ingaflow.query.filters import Condition, Day, Filters, is_one_of

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

log = logging.getLogger(__name__)
_LEADING = ("published_on", "company_code", "company_name", "cause", "clue", "subject", "effect", "sign", "modality")
COLUMNS = (*_LEADING, *(name for name in CAUSAL_PAIRS.schema.names if name not in _LEADING and name[-4:] != "_key"))


@dataclass(frozen=True)
class Found:
    """Some of the pairs that match, and how many match in all."""

    rows: pa.Table
    total: int


def search(
    cause: str | None = None,
    effect: str | None = None,
    company: str | None = None,
    sector: str | None = None,
    date_from: Day = None,
    date_to: Day = None,
    as_of: Day = None,
    section: str | None = None,
    sign: str | None = None,
    modality: str | None = None,
    limit: int | None = None,
    data: Data = None,
    *,
    kind: str | None = None,
) -> "pd.DataFrame":
    """The pairs that meet every condition, newest first.

    Each word of `cause` and of `effect` must occur, in any width or letter case; the effect includes its subject.
    `company` is a code, a name or a former name. `as_of` uses nothing published after that day, and nothing undated.
    `kind` is a kind of document, or `filing` for any company filing.
    `attrs["total"]` counts all that match, and a warning is logged when `limit` leaves some out.
    """
    code_or_name = None if company is None else str(company)
    filters = Filters(cause, effect, code_or_name, sector, date_from, date_to, as_of, section, sign, modality, kind)
    found = search_lake(Lake(data).require(), filters, limit)
    frame: pd.DataFrame = found.rows.to_pandas()
    frame.attrs["total"] = found.total
    return frame


def search_lake(lake: Lake, filters: Filters, limit: int | None = None) -> Found:
    """`search` with the rows in Arrow, which spares the import of pandas."""
    if limit is not None and limit < 1:
        raise IngaflowError(f"the limit must be 1 or more, not {limit}")
    with partitions.connect(lake, filters.tables) as connection:
        found = find_pairs(connection, filters.condition(connection), limit)
    if len(found.rows) < found.total:
        log.warning("the newest %s of %s pairs; raise the limit for more", f"{len(found.rows):,}", f"{found.total:,}")
    return found


def find_pairs(
    connection: "duckdb.DuckDBPyConnection", condition: Condition, limit: int | None = None, offset: int = 0
) -> Found:
    """A page of pairs. Counting reads the filtered columns alone, and tells which quarters hold the page."""
    if limit is None:
        rows = _ordered(connection, condition).to_arrow_table()
        return Found(rows, len(rows))
    counting = f"SELECT quarter, count(*) FROM causal_pairs WHERE {condition.sql} GROUP BY ALL"
    counts = dict(connection.sql(counting, params=condition.values).fetchall())
    needed, skipped, total = [], 0, 0
    for quarter in sorted(counts, key=lambda name: (name != UNDATED, name), reverse=True):
        if total + counts[quarter] <= offset:
            skipped += counts[quarter]
        elif total < offset + limit:
            needed.append(quarter)
        total += counts[quarter]
    page = _ordered(connection, is_one_of("quarter", needed) & condition).limit(min(limit, total), offset - skipped)
    return Found(page.to_arrow_table(), total)


def _ordered(connection: "duckdb.DuckDBPyConnection", condition: Condition) -> "duckdb.DuckDBPyRelation":
    order = "published_on DESC NULLS LAST, document_id, length(sentence_id), pair_id"
    query = f"SELECT {', '.join(COLUMNS)} FROM causal_pairs WHERE {condition.sql} ORDER BY {order}"
    return connection.sql(query, params=condition.values)
