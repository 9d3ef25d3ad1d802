"""1998 to 2016 through the scheduler, on each database: generated filings, and the comments where they are at hand."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest

import cluster
import ingaflow
from ingaflow.lake.tables import TABLES
from ingaflow.sample import generate
from tests.airflow.homes import script
from tests.pipeline.lakes import column, differences


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    generate.filings(folder / "inbox", 760, 1998, 2016)
    shared = Path(os.environ.get("INGAFLOW_SHARED", Path(__file__).parents[3] / "shared"))
    for path in (shared / "corpus" / "watchers").glob("*.jsonl.gz"):
        if path.name[:4] <= "2016":
            shutil.copy(path, folder / "inbox")
    ingaflow.run(folder / "inbox", folder / "direct")
    return folder


@pytest.mark.parametrize(
    ("database", "options"),
    [
        pytest.param("sqlite", ["--parallel", 2], marks=pytest.mark.soak, id="sqlite"),
        pytest.param("postgres", ["--parallel", 4, "--backwards"], marks=pytest.mark.cluster, id="postgres"),
    ],
)
def test_the_backfill_equals_one_run(archive, tmp_path, database, options):
    data = tmp_path / "data"
    with cluster.postgres(tmp_path) if database == "postgres" else nullcontext({}) as settings:
        done = script("backfill.py", tmp_path, *options, archive / "inbox", INGAFLOW_DATA=data, **settings)
    assert done.returncode == 0, done.stderr
    assert "76 of 76 quarters done" in done.stderr
    assert column(data, "SELECT count(DISTINCT quarter) FROM causal_pairs") == [76]
    # December 2016's comments are dated January 2017, which is outside the backfill.
    assert differences(data, archive / "direct", "quarter <= '2016Q4'") == dict.fromkeys(TABLES, 0)
