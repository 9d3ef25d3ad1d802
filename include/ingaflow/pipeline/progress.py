"""Progress on standard error: a bar in a terminal, a line now and then in a log."""

import logging
import re
import sys
import time
from collections.abc import Iterable

log = logging.getLogger(__name__)
_LINE_SECONDS = 30


def track(step: str, done: Iterable[int], total: int, unit: str) -> None:
    """Run a step to its end. `done` yields how many units each piece of work finished; `unit` is a plural."""
    if not total:
        return
    if total == 1:
        unit = re.sub(r"s\b", "", unit, count=1)
    if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = (
            f"{step:<10}",
            BarColumn(),
            MofNCompleteColumn(),
            unit,
            TimeRemainingColumn(elapsed_when_finished=True),
        )
        with Progress(*columns, console=Console(stderr=True)) as bar:
            task = bar.add_task(step, total=total)
            for units in done:
                bar.advance(task, units)
        return
    count, start = 0, time.monotonic()
    said = start
    for units in done:
        count += units
        if count >= total or time.monotonic() - said > _LINE_SECONDS:
            said = time.monotonic()
            log.info("%-10s%d/%d %s in %.1f s", step, count, total, unit, said - start)
