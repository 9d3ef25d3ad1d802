"""The companies that say an event helped or hurt them."""

import logging
from collections import Counter
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.chains.exposure import exposed
from ingaflow.chains.options import LinkOptions
from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import SENTENCES
from ingaflow.query.connection import Data
from ingaflow.query.empty import why_no_pairs
from ingaflow.query.events import add_events, days_of, look_up
from ingaflow.query.filters import Day

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)
BASES = ("reported", "outlook", "risk", "all")
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("company_code", "company_name", "sign", "link", "basis", "segment")),
        ("count", pa.int32()),
        ("mentions", pa.int32()),
        ("score", pa.float64()),
        ("event", pa.string()),
        ("first_published_on", pa.date32()),
        ("published_on", pa.date32()),
        *((name, pa.string()) for name in ("evidence", "document_id", "sentence_id", "via", "via_sentence_id")),
        ("via_published_on", pa.date32()),
    ]
)


def exposure(
    text: str, *, as_of: Day = None, since: Day = None, basis: str = "reported", direct: bool = False, data: Data = None
) -> "pd.DataFrame":
    """One row for each company and sign, those that said so in the most fiscal years first.

    `basis` is `reported`, `outlook`, `risk` or `all`. `direct` leaves out the companies that are one link away.
    Nothing published after `as_of` is used.
    """
    return exposure_table(text, as_of=as_of, since=since, basis=basis, direct=direct, data=data).to_pandas()


def exposure_table(
    text: str,
    *,
    as_of: Day = None,
    since: Day = None,
    basis: str = "reported",
    direct: bool = False,
    data: Data = None,
    quoted: slice = slice(None),
) -> pa.Table:
    """The rows of `exposure`, as Arrow. Sentences are fetched only for the `quoted` rows of each sign."""
    if basis not in BASES:
        raise IngaflowError(f"basis is {basis!r}: choose from {', '.join(BASES)}")
    days = days_of(since, as_of)
    lake = Lake(data).require()
    with partitions.connect(lake, (SENTENCES,)) as connection:
        add_events(connection, lake, days[1])
        options = LinkOptions.from_environment()
        found = exposed(connection, text, days if since or as_of else None, direct, options).to_pylist()
        rows = [row for row in found if basis in (row["basis"], "all")]
        shown = [row for sign in "+-" for row in [each for each in rows if each["sign"] == sign][quoted]]
        wanted = [(row[f"{via}sentence_id"], row[f"{via}published_on"]) for row in shown for via in ("", "via_")]
        texts = look_up(connection, "sentences", "sentence_id", "text", (each for each in wanted if each[0]))
    for row in rows:
        row["evidence"] = texts.get(row["sentence_id"], {}).get("text")
        row["via"] = texts.get(row["via_sentence_id"], {}).get("text")
    if not rows:
        nobody = f"no company says that {text} helped or hurt it; `ingaflow chain` also reads the news"
        log.info("%s", why_no_pairs(lake) or nobody)
    if apart := Counter(row["basis"] for row in found if basis not in (row["basis"], "all")):
        log.info("left out: %s; --basis all shows them", ", ".join(f"{n} {name}" for name, n in sorted(apart.items())))
    return pa.Table.from_pylist(rows, SCHEMA)
