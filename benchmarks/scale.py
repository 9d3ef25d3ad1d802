"""The first paper's scale and a tenth of it, stage by stage: generated filings of 1998-2016 and the comments."""

import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks import queries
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
take(Lake(), [inbox]) if step == "store" else getattr(Steps(Lake(), Settings.load()), step)()
"""


def _generate(folder: Path, count: int, job: int) -> None:
    generate.filings(folder, count, part=slice(job, None, 2))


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
