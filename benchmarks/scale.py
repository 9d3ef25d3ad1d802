"""The first paper's scale and a tenth of it, stage by stage: generated filings of 1998-2016 and the comments."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks import queries
from benchmarks.pipeline import SEASON
from benchmarks.timing import INGAFLOW, cost
from ingaflow.pipeline.workers import run_all
from ingaflow.sample import generate

FILINGS = 100_000
_STEP = """
import sys
from ingaflow.lake.store import Lake
from ingaflow.pipeline.intake import take
from ingaflow.pipeline.settings import Settings
from ingaflow.pipeline.steps import Steps
step, inbox = sys.argv[1:]
take(Lake(), [inbox], jobs=2) if step == "store" else getattr(Steps(Lake(), Settings.load()), step)()
"""
_PEAKS = """
import resource, sys, ingaflow
ingaflow.run(*sys.argv[1:], jobs=2)
print(*(resource.getrusage(who).ru_maxrss >> 10 for who in (resource.RUSAGE_CHILDREN, resource.RUSAGE_SELF)))
"""


def _generate(folder: Path, count: int, job: int) -> None:
    generate.filings(folder, count, part=slice(job, None, 2))


def _season(folder: Path, number: int) -> None:
    year, quarter = divmod(2014 * 4 + number, 4)
    generate.filings(folder, 4 * SEASON, year, year, part=slice(quarter, None, 4))


def memory(corpus: Path, scratch: Path) -> dict[str, float]:
    """The peaks of a first run on one season, and on ten in a row."""
    figures: dict[str, float] = {}
    inbox = scratch / "seasons"
    for new in range(1), range(1, 10):
        run_all(partial(_season, inbox), new, 2)
        command = (sys.executable, "-c", _PEAKS, inbox, scratch / f"data-{new.stop}")
        worker, parent = map(float, subprocess.run(command, check=True, capture_output=True).stdout.split())
        size = f"{new.stop * SEASON} filings"
        figures |= {f"{size}: largest worker, MB": worker, f"{size}: their parent, MB": parent}
    return figures


def _megabytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) >> 20


def scale(corpus: Path, scratch: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    comments = sorted((corpus / "watchers").glob("*.jsonl.gz"))
    for size, share in (("tenth", 10), ("full", 1)):
        inbox, data = scratch / size / "inbox", scratch / size / "data"
        run_all(partial(_generate, inbox, FILINGS // share), range(2), 2)
        for path in comments[: round(len(comments) / share)]:
            shutil.copy(path, inbox)
        disk = 0
        for step in ("store", "read", "filter", "extract", "publish", "bootstrap", "chain"):
            spent = cost(sys.executable, "-c", _STEP, step, inbox, INGAFLOW_DATA=data)
            before, disk = disk, _megabytes(data)
            units = {"CPU s": spent.cpu, "wall s": spent.wall, "peak MB": spent.megabytes, "disk MB": disk - before}
            figures |= {f"{size}: {step}, {unit}": value for unit, value in units.items()}
            print(size, step, spent, file=sys.stderr)
        figures[f"{size}: rerun, CPU s"] = cost(INGAFLOW, "run", inbox, "--data", data).cpu
    return figures | {f"{name} / LIKE, CPU": ratio for name, ratio in queries.measure(data).items()}
