"""The raw store: every original, unchanged, by checksum, and a log of how each one arrived."""

import hashlib
import json
import threading
import time
import uuid
from types import TracebackType

import pyarrow as pa

from ingaflow.lake.store import Lake
from ingaflow.records import Arrival, Facts

ARRIVALS = "catalogue/arrivals"
FORGOTTEN = "catalogue/forgotten.json"
_FLUSH_EVERY = 500

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("sha256", "source", "origin", "name", "stamp", "facts", "hints", "columns")]
    + [("refusal", pa.string()), ("size", pa.int64()), ("seen_at", pa.float64())]
)


def raw_file(sha256: str) -> str:
    return f"raw/{sha256[:2]}/{sha256}"


def facts_as_json(facts: Facts) -> str:
    said = {name: value for name in facts.__slots__ if (value := getattr(facts, name)) is not None}
    return json.dumps(said, default=str)


class RawStore:
    """Adds files to a lake. Arrivals are logged at `flush`, and at the end of a `with` block."""

    def __init__(self, lake: Lake) -> None:
        self.lake = lake.create()
        self._forgotten = {kind: set(names) for kind, names in lake.read_json(FORGOTTEN, {}).items()}
        self._pending: list[dict[str, object]] = []
        self._lock = threading.RLock()

    def is_forgotten(self, source: str, origin: str = "") -> bool:
        """Whether the operator has barred this source or address, which should then not be fetched."""
        return source in self._forgotten.get("sources", ()) or origin in self._forgotten.get("origins", ())

    def add(self, data: bytes, arrival: Arrival) -> str | None:
        """Store a file and return its checksum; None when the operator has barred it."""
        sha256 = hashlib.sha256(data).hexdigest()
        if self.is_forgotten(arrival.source, arrival.origin) or sha256 in self._forgotten.get("files", ()):
            return None
        if not self.lake.exists(raw_file(sha256)):
            self.lake.write_bytes(raw_file(sha256), data)
        self.note(sha256, arrival, len(data))
        return sha256

    def refuse(self, arrival: Arrival, status: str, reason: str) -> None:
        """Record a file whose bytes cannot be kept (`too_large`, `unreadable`), so that `documents` shows it."""
        self.note(hashlib.sha256(arrival.origin.encode()).hexdigest(), arrival, refusal=f"{status}: {reason}")

    def note(self, sha256: str, arrival: Arrival, size: int = 0, refusal: str | None = None) -> None:
        """Log an arrival of a file that is stored already: news of its withdrawal, say."""
        row = {
            **{name: getattr(arrival, name) for name in ("source", "origin", "name", "stamp")},
            "facts": facts_as_json(arrival.facts),
            "hints": facts_as_json(arrival.hints),
            "columns": json.dumps(dict(arrival.columns), sort_keys=True),
        }
        with self._lock:
            self._pending.append({**row, "sha256": sha256, "refusal": refusal, "size": size, "seen_at": time.time()})
            if len(self._pending) >= _FLUSH_EVERY:
                self.flush()

    def flush(self) -> None:
        """Make the arrivals so far last. A source calls this before it records its own progress."""
        with self._lock:
            if self._pending:
                rows = pa.Table.from_pylist(self._pending, SCHEMA)
                self.lake.write_parquet(f"{ARRIVALS}/{uuid.uuid4().hex}.parquet", rows)
                self._pending = []

    def __enter__(self) -> "RawStore":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.flush()
