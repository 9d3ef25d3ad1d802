"""Locks between the processes that write to one lake."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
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
    owner, released = uuid.uuid4().bytes, threading.Event()
    _acquire(lake, name, owner)

    def is_ours() -> bool:
        with suppress(FileNotFoundError):
            return lake.read_bytes(name).startswith(owner)
        return False

    def renew() -> None:
        while not released.wait(LEASE_SECONDS / 6):
            with suppress(Exception):  # the store may be back for the next beat
                if is_ours():
                    lake.write_bytes(name, owner + uuid.uuid4().bytes)

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        released.set()
        renewer.join()
        if kept := is_ours():
            lake.remove(name)
    if not kept:
        raise TimeoutError(f"another run took over {name} while the store was out of reach: run again")


def _acquire(lake: "Lake", name: str, owner: bytes) -> None:
    seen, since, claims = b"", time.monotonic(), 0
    while not _create(lake, name, owner):
        time.sleep(0.5)
        try:
            beat = lake.read_bytes(name)
        except FileNotFoundError:
            continue
        if beat != seen:
            seen, since, claims = beat, time.monotonic(), 0
        elif time.monotonic() - since > LEASE_SECONDS:
            # Of several waiters, the one that claims this last beat clears it. Should that one die too, claim anew.
            if _create(lake, f"{name}.{beat.hex()}.{claims}", b""):
                lake.remove(name)
            since, claims = time.monotonic(), claims + 1


def _create(lake: "Lake", name: str, data: bytes) -> bool:
    try:
        lake.fs.pipe_file(lake.path(name), data, mode="create")
    except FileExistsError:
        return False
    except OSError as error:  # s3fs knows only AWS's own wording of a lost race
        if getattr(error.__cause__, "response", {}).get("ResponseMetadata", {}).get("HTTPStatusCode") in (409, 412):
            return False
        raise
    return True
