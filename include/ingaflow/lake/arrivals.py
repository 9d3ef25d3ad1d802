"""What is known of each stored file, gathered from its arrivals and the operator's corrections."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Any

from ingaflow.lake.fingerprints import fingerprint
from ingaflow.lake.raw import ARRIVALS, FORGOTTEN, facts_as_json
from ingaflow.lake.store import Lake
from ingaflow.records import Arrival, Facts

CORRECTIONS = "catalogue/corrections.json"
_NO_FACTS = Facts()


@dataclass(frozen=True)
class StoredFile:
    sha256: str
    arrival: Arrival
    size: int = 0
    refusal: str | None = None  # "<status>: <reason>" when the bytes were not kept
    corrections: Mapping[str, Facts] = field(default_factory=dict)  # those made while it was stored, by document id

    @cached_property
    def key(self) -> str:
        """Names the bytes together with all that is said of them: a file is read once for each key."""
        said = (self.arrival.facts, self.arrival.hints, *self.corrections.values())
        if self.refusal or self.corrections or self.arrival.columns or any(facts is not _NO_FACTS for facts in said):
            told = [facts_as_json(facts) for facts in said]
            return fingerprint(self.sha256, told, list(self.corrections), self.arrival.columns, self.refusal)
        return self.sha256[:16]


def as_facts(said: Mapping[str, Any]) -> Facts:
    """Facts from their stored form."""
    if not said:
        return _NO_FACTS
    parsers: dict[str, Any] = {"published_on": date.fromisoformat, "published_at": datetime.fromisoformat}
    return Facts(**{name: parsers[name](value) if name in parsers else value for name, value in said.items()})


def corrections(lake: Lake) -> dict[str, Facts]:
    """The operator's word on each document. It holds in any file that brings the document, now or later."""
    return {document_id: as_facts(one["facts"]) for document_id, one in lake.read_json(CORRECTIONS, {}).items()}


def logged(lake: Lake) -> Iterator[dict[str, Any]]:
    """Every arrival as it was logged, in no order."""
    for name in lake.list(ARRIVALS):
        yield from lake.read_parquet(f"{ARRIVALS}/{name}").to_pylist()


def stored_files(lake: Lake) -> list[StoredFile]:
    """One entry for each checksum, by name. Only what the operator says depends on the order of arrival."""
    rows = sorted(logged(lake), key=lambda row: row["seen_at"])
    last_from = {row["origin"]: row for row in rows}
    by_file: defaultdict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    for row in rows:
        if not row["refusal"] or last_from[row["origin"]] is row:
            by_file[row["sha256"]][row["origin"]] = row
    corrected: defaultdict[str, dict[str, Facts]] = defaultdict(dict)
    for document_id, correction in sorted(lake.read_json(CORRECTIONS, {}).items()):
        for sha256 in correction["files"]:
            corrected[sha256][document_id] = as_facts(correction["facts"])
    barred = lake.read_json(FORGOTTEN, {}).get("sources", ())
    files = []
    for sha256, origins in by_file.items():
        # A file that a barred source brought stays when another source brought it too.
        allowed = [row for row in origins.values() if row["source"] not in barred]
        files.append(_merge(allowed or list(origins.values()), corrected.get(sha256, {})))
    return sorted(files, key=lambda file: (file.arrival.name, file.sha256))


def _merge(rows: list[dict[str, Any]], corrections: Mapping[str, Facts]) -> StoredFile:
    rows.sort(key=lambda row: row["seen_at"])
    first = min(rows, key=lambda row: (row["source"], row["name"], row["origin"]))
    facts: dict[str, Any] = {}
    hints: dict[str, Any] = {}
    columns: dict[str, str] = {}
    for row in rows:
        facts |= json.loads(row["facts"])
        columns = json.loads(row["columns"]) or columns
        for name, value in json.loads(row["hints"]).items():
            hints[name] = min(value, hints.get(name, value))
    arrival = Arrival(first["source"], first["origin"], first["name"], as_facts(facts), as_facts(hints), columns)
    return StoredFile(first["sha256"], arrival, max(row["size"] for row in rows), first["refusal"], corrections)
