"""Locks between the processes that write to one lake."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    from ingaflow.lake.store import Lake

LEASE_SECONDS = 60.0


def lock(lake: "Lake", name: str) -> AbstractContextManager[object]:
    """The operating system's lock in a folder; a lease in an object store, which has no locks."""
    return FileLock(lake.path(f"work/locks/{name}")) if lake.is_local else lease(lake, f"work/locks/{name}")


@contextmanager
def lease(lake: "Lake", name: str) -> Iterator[None]:
    """Create an object that must not exist yet, and keep changing it. One that stops changing has a dead holder."""
    seen, since = b"", time.monotonic()
    while True:
        try:
            lake.fs.pipe_file(lake.path(name), uuid.uuid4().bytes, mode="create")
            break
        except FileExistsError:
            time.sleep(0.5)
        try:
            beat = lake.read_bytes(name)
        except FileNotFoundError:
            continue
        if beat != seen:
            seen, since = beat, time.monotonic()
        elif time.monotonic() - since > LEASE_SECONDS:
            # Of several waiters, only the one that claims this last beat may clear it.
            try:
                lake.fs.pipe_file(lake.path(f"{name}.{beat.hex()}"), b"", mode="create")
                lake.remove(name)
            except FileExistsError:
                since = time.monotonic()

    released = threading.Event()

    def renew() -> None:
        while not released.wait(LEASE_SECONDS / 6):
            lake.write_bytes(name, uuid.uuid4().bytes)

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        released.set()
        renewer.join()
        lake.remove(name)
