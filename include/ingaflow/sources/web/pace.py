"""One request at a time to each host, with a pause after each."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from ingaflow.sources.web.failures import FetchError

LONGEST_WAIT = 300.0  # seconds; a host that asks for more is left for a later pass


class Stopped(Exception):
    """The pass is being ended."""


@dataclass
class Host:
    ready_at: float = 0.0  # Unix time
    crawl_delay: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def rest(self, seconds: float) -> None:
        self.ready_at = max(self.ready_at, time.time() + seconds)


class Pace:
    """Shared by all threads of a pass. `resting` is what the last pass left, so that pauses hold across passes."""

    def __init__(self, delay: float, resting: Mapping[str, float] | None = None) -> None:
        self.delay = delay
        self._hosts = defaultdict(Host, {name: Host(ready_at) for name, ready_at in (resting or {}).items()})
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def host(self, name: str) -> Host:
        with self._lock:
            return self._hosts[name]

    @contextmanager
    def turn(self, name: str) -> Iterator[Host]:
        """Wait until the host may be asked, and keep others out meanwhile."""
        host = self.host(name)
        with host.lock:
            wait = host.ready_at - time.time()
            if wait > max(LONGEST_WAIT, self.delay):
                raise FetchError("down", f"{name} asks us to wait {wait / 60:.0f} minutes")
            if self._stopped.wait(max(wait, 0)):
                raise Stopped
            try:
                yield host
            finally:
                host.rest(max(self.delay, host.crawl_delay))

    def resting(self) -> dict[str, float]:
        with self._lock:
            return {name: host.ready_at for name, host in self._hosts.items() if host.ready_at > time.time()}

    def stop(self) -> None:
        """Make every thread that waits for a turn, now or later, raise Stopped."""
        self._stopped.set()
