"""The last outcome and the last success of each company site, each feed and EDINET."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Literal

import pyarrow as pa

from ingaflow.lake.store import Lake

FILE = "catalogue/outcomes.parquet"
SITE, FEED, EDINET = "company_site", "feed", "edinet"

Status = Literal["ok", "gap", "partial", "no_url", "no_filings", "changed", "blocked", "down", "failed"]
SUCCESSES = ("ok", "gap")

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("source", "target", "url", "status", "reason")]
    + [("documents", pa.int64())]
    + [(name, pa.timestamp("ms", "Asia/Tokyo")) for name in ("attempted_at", "succeeded_at")]
)


@dataclass(frozen=True)
class Outcome:
    """How one attempt on one target ended."""

    source: str
    target: str  # a company's code, a feed's name, or "edinet"
    url: str | None
    status: Status = "ok"
    reason: str | None = None
    documents: int = 0  # stored by this attempt
    attempted_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def succeeded(self) -> bool:
        return self.status in SUCCESSES


def read(lake: Lake) -> pa.Table:
    """One row for each target that has been tried."""
    return lake.read_parquet(FILE) if lake.exists(FILE) else SCHEMA.empty_table()


def record(lake: Lake, outcomes: Iterable[Outcome]) -> None:
    """Replace the rows of these targets. A failure keeps the time of the last success."""
    rows = {(row["source"], row["target"]): row for row in read(lake).to_pylist()}
    for outcome in outcomes:
        key = outcome.source, outcome.target
        success = outcome.attempted_at if outcome.succeeded else rows.get(key, {}).get("succeeded_at")
        rows[key] = {**asdict(outcome), "succeeded_at": success}
    lake.write_parquet(FILE, pa.Table.from_pylist([rows[key] for key in sorted(rows)], SCHEMA))


def retain(lake: Lake, source: str, targets: Collection[str]) -> None:
    """Drop the rows of a source's targets that the user no longer lists."""
    rows = read(lake).to_pylist()
    kept = [row for row in rows if row["source"] != source or row["target"] in targets]
    if len(kept) < len(rows):
        lake.write_parquet(FILE, pa.Table.from_pylist(kept, SCHEMA))
