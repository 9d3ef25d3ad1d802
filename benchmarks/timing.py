"""What a command costs, with all of its child processes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

INGAFLOW = Path(sys.executable).with_name("ingaflow")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: int  # the peak of its largest process


def cost(*command: object, **environment: object) -> Cost:
    start = time.perf_counter()
    env = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    process = subprocess.Popen(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    messages = process.stderr.read() if process.stderr else b""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[:3]} failed:\n{messages.decode()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss >> 10)


def quickest(*command: object, rounds: int = 5) -> float:
    return min(cost(*command).wall for _ in range(rounds))
