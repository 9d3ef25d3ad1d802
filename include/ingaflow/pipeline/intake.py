"""Local files into the raw store."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from ingaflow.lake import arrivals
from ingaflow.lake.raw import RawStore, facts_as_json
from ingaflow.lake.store import Lake
from ingaflow.pipeline import workers
from ingaflow.pipeline.progress import track
from ingaflow.pipeline.sample_lake import make_way
from ingaflow.plural import counted
from ingaflow.records import Arrival
from ingaflow.sources import local

log = logging.getLogger(__name__)

_GROUP_FILES = 250
_DISK_THREADS, _NETWORK_THREADS = 4, 16
_SMALL_BYTES = 16 << 20


def take(
    lake: Lake,
    inputs: Iterable[str | Path],
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    jobs: int = 1,
) -> int:
    """Store the files in and below the inputs that are new or changed, and count them.

    A file keeps the source and the column mapping that it was last given, unless it is given others.
    """
    found = local.find(inputs, source or "local", columns, skip=lake.root if lake.is_local else "")
    if found:
        make_way(lake)
    last = {row["origin"]: row for row in sorted(arrivals.logged(lake), key=lambda row: row["seen_at"])}
    store = RawStore(lake)
    new: list[Arrival] = []
    barred: list[Arrival] = []
    for arrival in found:
        if row := last.get(arrival.origin):
            arrival = replace(arrival, source=source or row["source"], columns=columns or json.loads(row["columns"]))
            known = (row["stamp"], row["source"], row["facts"], json.loads(row["columns"]))
            may_pass = (row["refusal"] or "").startswith("unreadable")  # a share that was away, say
            if known == (arrival.stamp, arrival.source, facts_as_json(arrival.facts), arrival.columns) and not may_pass:
                continue
        (barred if store.is_forgotten(arrival.source, arrival.origin) else new).append(arrival)
    if barred:
        log.warning("left out %s of a forgotten source, such as %s", counted(len(barred), "file"), barred[0].name)
    groups = (new[start : start + _GROUP_FILES] for start in range(0, len(new), _GROUP_FILES))
    track("store", workers.side_by_side(partial(workers.stream, _store, lake), groups, jobs), len(new), "files")
    return len(new)


def _store(lake: Lake, group: Sequence[Arrival]) -> int:
    """Small files go several at a time, since each waits on the disk or the network. Large ones go one by one."""

    def add(arrival: Arrival) -> list[int]:
        try:
            store.add(local.load(arrival), arrival)
        except local.Refused as refusal:
            store.refuse(arrival, refusal.status, refusal.reason)
        return [1]

    threads = _DISK_THREADS if lake.is_local else _NETWORK_THREADS
    with RawStore(lake) as store:
        runs = groupby(group, lambda arrival: local.size(arrival) < _SMALL_BYTES)
        return sum(sum(workers.side_by_side(add, files, threads if small else 1)) for small, files in runs)
