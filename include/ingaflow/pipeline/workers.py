"""Worker processes. They are fresh interpreters, because pools that fork fail inside Celery tasks and threads."""

import atexit
import gc
import inspect
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import Full, Queue
from typing import Any, TypeVar

from ingaflow.errors import IngaflowError

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.2
_idle: list["_Worker"] = []
_parent: Connection | None = None  # set in a worker
_cancelled = threading.local()


@dataclass(frozen=True)
class Limits:
    """What one document may cost. CPU time, so that a busy machine does not condemn a good file."""

    seconds: float = 120.0
    megabytes: int = 2048


class Died(IngaflowError):
    """A worker crashed, or was stopped at a limit. `at` is what it last passed to `guard`."""

    def __init__(self, reason: str, at: object = None, over_limit: bool = False) -> None:
        super().__init__(reason)
        self.at, self.over_limit = at, over_limit


def guard(at: object, limits: Limits | None = None) -> None:
    """In a worker: say what comes next, and start its limits. `guard(None)` lifts them."""
    if _parent is not None:
        _parent.send(("guard", (at, limits)))


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({theirs.fileno()}, {os.getpid()})"],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=2,
            env={**os.environ, **one_thread, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.pipe.close()

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
        import psutil

        at, limits, since = None, None, None
        try:
            process = psutil.Process(self.process.pid)
            self.pipe.send((function, arguments))
            while True:
                while not self.pipe.poll(_POLL_SECONDS):
                    _check_cancelled()
                    if limits is None:
                        continue
                    cpu, clock = sum(process.cpu_times()[:2]), time.monotonic()
                    since = since or (cpu, clock)
                    if cpu - since[0] > limits.seconds or clock - since[1] > 10 * limits.seconds:
                        raise Died(f"reading took more than {limits.seconds:g} seconds", at, over_limit=True)
                    if process.memory_info().rss > limits.megabytes << 20:
                        raise Died(f"reading took more than {limits.megabytes} MB of memory", at, over_limit=True)
                kind, value = self.pipe.recv()
                if kind == "guard":
                    (at, limits), since = value, None
                    continue
                yield kind, value
        except (EOFError, ConnectionError, psutil.NoSuchProcess):
            code = self.process.wait()
            ending = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            raise Died(f"the worker process crashed ({ending})", at) from None


def _check_cancelled() -> None:
    if (event := getattr(_cancelled, "event", None)) and event.is_set():
        raise InterruptedError


def _take() -> _Worker:
    with suppress(IndexError):
        while True:
            if (worker := _idle.pop()).process.poll() is None:
                return worker
    return _Worker()


def stream(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    """What a module-level function yields (or its one result), computed in a worker."""
    worker, reusable = _take(), False
    try:
        for kind, value in worker.call(function, arguments):
            if kind == "value":
                yield value
                continue
            reusable = True
            if kind == "error":
                raise value
            return
    finally:
        _idle.append(worker) if reusable else worker.stop()


def _guarded(function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
    guard(function, Limits())
    return function(*arguments)


def isolated(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function on one untrusted document. A crash or a hang raises `Died`. Safe from any thread."""
    (result,) = stream(_guarded, function, arguments)
    return result


def side_by_side(produce: Callable[[Item], Iterable[Result]], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """All that `produce` yields for each item, in order. It runs on `jobs` threads, which wait on workers."""
    cancelled, end = threading.Event(), object()

    def fill(item: Item, results: Queue[Any]) -> None:
        def put(result: object) -> None:
            while not cancelled.is_set():
                with suppress(Full):
                    return results.put(result, timeout=_POLL_SECONDS)
            raise InterruptedError

        _cancelled.event = cancelled
        try:
            for result in produce(item):
                put(result)
        finally:
            put(end)

    def drain(future: Future[None], results: Queue[Any]) -> Iterator[Result]:
        while (result := results.get()) is not end:
            yield result
        future.result()

    ahead: deque[tuple[Future[None], Queue[Any]]] = deque()
    threads = ThreadPoolExecutor(jobs)
    try:
        for item in items:
            results: Queue[Any] = Queue(16)
            ahead.append((threads.submit(fill, item, results), results))
            if len(ahead) > 4 * jobs:
                yield from drain(*ahead.popleft())
        while ahead:
            yield from drain(*ahead.popleft())
    finally:
        cancelled.set()
        threads.shutdown(cancel_futures=True)


def run_all(function: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> list[Result]:
    """`function` (module-level, or a `partial` of one) of each item, on `jobs` workers, in order."""
    return list(side_by_side(lambda item: stream(function, item), items, jobs))


@contextmanager
def released() -> Iterator[None]:
    """Give the idle workers' memory back at the end of a block."""
    try:
        yield
    finally:
        _stop_idle()


@atexit.register
def _stop_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle.pop().stop()


def serve(handle: int, parent_pid: int) -> None:
    """A worker's life: answer calls until the parent goes."""
    global _parent
    _parent = pipe = Connection(handle)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000, 20, 100)  # the work makes millions of small objects and no cycles; this saves a tenth

    def follow_parent() -> None:  # an orphan would write on, outside its dead parent's locks
        while os.getppid() == parent_pid:
            time.sleep(_POLL_SECONDS / 2)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = pipe.recv()
            try:
                result = function(*arguments)
                for value in result if inspect.isgenerator(result) else [result]:
                    pipe.send(("value", value))
                pipe.send(("done", None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                pipe.send(("error", error))
            if arrow := sys.modules.get("pyarrow"):  # or one step's freed tables add to the next step's peak
                arrow.default_memory_pool().release_unused()
    os._exit(0)
