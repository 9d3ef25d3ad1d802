"""Extraction against `pdftotext` and fugashi, and the pipeline's interfaces against one another."""

import shutil
import sys
from pathlib import Path

from benchmarks.timing import INGAFLOW, cost, quickest
from ingaflow.sample import generate

SEASON = 3800
_REPEATS = 60  # spreads start-up over 720 real filings; `extract` keeps nothing from one file to the next
_FUGASHI_PASS = """
import fugashi, gzip, json, sys
tagger = fugashi.Tagger()
for path in sys.argv[1:]:
    for line in gzip.open(path, "rt", encoding="utf-8"):
        for node in tagger(json.loads(line)["text"]):
            node.surface, node.feature_raw
"""


def pdfs(corpus: Path, scratch: Path) -> dict[str, float]:
    files = sorted((corpus / "tanshin_pdf").glob("*.pdf")) * _REPEATS
    baseline = cost("sh", "-c", 'for file; do pdftotext "$file" -; done', "sh", *files).cpu
    return {"PDF to pairs / pdftotext, CPU": cost(INGAFLOW, "extract", "--jobs", 1, *files).cpu / baseline}


def text(corpus: Path, scratch: Path) -> dict[str, float]:
    files = sorted((corpus / "watchers").glob("*.jsonl.gz"))
    baseline = cost(sys.executable, "-c", _FUGASHI_PASS, *files).cpu
    return {"text to pairs / fugashi pass, CPU": cost(INGAFLOW, "extract", *files).cpu / baseline}


def start(corpus: Path, scratch: Path) -> dict[str, float]:
    pandas, pdf = quickest(sys.executable, "-c", "import pandas"), min((corpus / "tanshin_pdf").glob("*.pdf"))
    return {
        "--help / import pandas, wall": quickest(INGAFLOW, "--help") / pandas,
        "extract one PDF / import pandas, wall": quickest(INGAFLOW, "extract", pdf) / pandas,
    }


def season(corpus: Path, scratch: Path) -> dict[str, float]:
    inbox, data = scratch / "season", scratch / "data"
    generate.filings(inbox, 4 * SEASON, 2016, 2016, part=slice(1, None, 4))

    def fresh(*command: object, **environment: object) -> tuple[float, float, int]:
        shutil.rmtree(data, ignore_errors=True)
        return cost(*command, INGAFLOW_DATA=data, **environment)

    dags = (sys.executable, Path(__file__).parents[1] / "scripts" / "run_dags.py")
    fresh(*dags, min(inbox.rglob("*.pdf")), AIRFLOW_HOME=scratch / "airflow")  # sets up Airflow's database
    _, dag, _ = fresh(*dags, "--dag", "ingest", inbox, AIRFLOW_HOME=scratch / "airflow", INGAFLOW_JOBS=2)
    unlinked, _, _ = fresh(INGAFLOW, "run", inbox, "--no-chains", "--jobs", 2)
    _, alone, _ = fresh(INGAFLOW, "run", inbox, "--jobs", 1)
    cpu, wall, megabytes = fresh(INGAFLOW, "run", inbox, "--jobs", 2)
    again = cost(INGAFLOW, "run", inbox, "--data", data)
    return {
        "run without chains / extract, CPU": unlinked / cost(INGAFLOW, "extract", inbox, "--jobs", 2).cpu,
        "DAG / run, wall": dag / wall,
        "1 job / 2 jobs, wall": alone / wall,
        "rerun / first run, CPU": again.cpu / cpu,
        "run with 2 jobs, seconds": wall,
        "largest process, MB": megabytes,
    }
