import json
import os
import sqlite3
import subprocess
import sys
from datetime import date

import pytest

import ingaflow
from local_airflow import ROOT
from tests.airflow.homes import script
from tests.pipeline.lakes import column, contents, filing, write

DESCRIBE = """
import json, local_airflow
local_airflow.configure()
import pendulum
from types import SimpleNamespace as Run
from airflow.dag_processing.dagbag import DagBag
from airflow.timetables.base import TimeRestriction
from ingaflow_schedule import BackfillsLast, EarningsSeasonTimetable
from ingaflow_tasks import own_quarter

def runs(restriction, most):
    last, found = None, []
    while len(found) < most and (info := EarningsSeasonTimetable().next_dagrun_info(
        last_automated_data_interval=last, restriction=restriction
    )):
        last = info.data_interval
        context = {"dag_run": Run(run_type="backfill"), "logical_date": info.logical_date.in_timezone("UTC")}
        found.append((own_quarter(context), str(context["logical_date"].date()), info.run_after.isoformat()))
    return found

bag = DagBag()
print(json.dumps({
    "errors": bag.import_errors,
    "dags": {name: {"doc": dag.doc_md, "schedule": type(dag.timetable).__name__, "tasks": {
        task.task_id: [task.retries, bool(task.execution_timeout), task.pool, task.task_display_name,
                       sorted(task.downstream_task_ids), task.is_mapped] for task in dag.tasks
    }} for name, dag in bag.dags.items()},
    "backfill": runs(TimeRestriction(pendulum.datetime(1998, 1, 1), pendulum.datetime(2016, 12, 31), True), 99),
    "scheduled": runs(TimeRestriction(None, None, False), 2),
    "manual": own_quarter({"dag_run": Run(run_type="manual"), "params": {"quarter": None}}),
    "weights": [BackfillsLast().get_weight(Run(run_id=f"{kind}__x")) for kind in ("backfill", "scheduled", "manual")],
}))
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("airflow")


@pytest.fixture(scope="module")
def described(home):
    env = {**os.environ, "AIRFLOW_HOME": str(home), "PYTHONPATH": f"{ROOT / 'scripts'}{os.pathsep}{ROOT / 'plugins'}"}
    done = subprocess.run([sys.executable, "-c", DESCRIBE], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def states(home, dag):
    """Each task's state in the DAG's latest run."""
    with sqlite3.connect(home / "airflow.db") as database:
        latest = "SELECT run_id FROM dag_run WHERE dag_id = :dag ORDER BY id DESC LIMIT 1"
        return dict(
            database.execute(f"SELECT task_id, state FROM task_instance WHERE run_id = ({latest})", {"dag": dag})
        )


def test_every_dag_loads_with_docs_retries_limits_pools_and_names(described):
    assert described["errors"] == {}
    assert sorted(described["dags"]) == ["collect", "ingest", "link"]
    pools = {"default_pool", *json.loads((ROOT / "include" / "pools.json").read_text())}
    for dag in described["dags"].values():
        assert dag["doc"]
        for name, (retries, limited, pool, shown, _, _) in dag["tasks"].items():
            assert retries and limited and pool in pools and shown != name


def test_ingest_has_the_papers_steps_and_link_follows_an_asset(described):
    tasks = described["dags"]["ingest"]["tasks"]
    assert {"crawl", "read", "filter", "extract", "terms", "publish", "bootstrap", "chain"} <= set(tasks)
    assert {name for name, task in tasks.items() if task[-1]} == {"read", "filter", "extract"}
    assert described["dags"]["link"]["schedule"] == "AssetTriggeredTimetable"


def test_a_backfill_of_1998_to_2016_is_76_quarters_in_japan(described):
    runs = described["backfill"]
    assert [run[0] for run in runs] == [f"{year}Q{quarter}" for year in range(1998, 2017) for quarter in (1, 2, 3, 4)]
    assert runs[0][1] == "1997-12-31"
    assert [run[2] for run in runs[:4]] == [
        f"{day}T20:00:00+09:00" for day in ("1998-05-20", "1998-08-20", "1998-11-20", "1999-02-20")
    ]


def test_the_schedule_starts_at_the_latest_season_and_a_manual_run_does_everything(described):
    first, second = (date.fromisoformat(run[2][:10]) for run in described["scheduled"])
    assert (first - date.today()).days <= 1 and (second - date.today()).days >= -1
    assert described["manual"] is None
    backfill, *others = described["weights"]
    assert backfill < min(others)


def test_with_no_input_the_dags_crawl_the_sample_and_show_a_chain(home, tmp_path):
    done = script("run_dags.py", home, INGAFLOW_DATA=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    assert "A few pairs" in done.stdout and "ingaflow sql" in done.stdout
    assert set(states(home, "ingest").values()) == set(states(home, "link").values()) == {"success"}
    assert column(tmp_path, "SELECT DISTINCT source FROM documents WHERE kind = 'tanshin'") == ["company_site"]
    assert ingaflow.chain("猛暑", depth=4, data=tmp_path)["depth"].max() >= 2
    assert column(tmp_path, "SELECT count(*) FROM product_terms")[0] > 0


def test_collect_publishes_the_inbox_even_when_a_source_fails(home, tmp_path):
    inbox = write(tmp_path / "inbox", "a.pdf", filing()).parent
    settings = {"INGAFLOW_DATA": tmp_path / "data", "INGAFLOW_COMPANIES": tmp_path / "absent.csv"}
    done = script("run_dags.py", home, "--dag", "collect", "--dag", "link", inbox, **settings)
    assert done.returncode == 1
    assert "collect.crawl failed" in done.stderr and "absent.csv" in done.stderr
    ingaflow.run(inbox, tmp_path / "direct")
    assert contents(tmp_path / "data") == contents(tmp_path / "direct")


def test_a_backfill_through_the_scheduler_equals_one_run(home, tmp_path):
    inbox = write(tmp_path / "inbox", "a.pdf", filing()).parent
    write(inbox, "news.jsonl", [{"published_on": "2014-02-03", "text": "金融緩和により、円安が進行した。"}])
    done = script(
        "backfill.py", home, "--from", 2014, "--to", 2014, "--backwards", inbox, INGAFLOW_DATA=tmp_path / "data"
    )
    assert done.returncode == 0, done.stderr
    assert "4 of 4 quarters done" in done.stderr
    assert len(list((tmp_path / "data" / "tables" / "chain_links").iterdir())) == 4
    ingaflow.run(inbox, tmp_path / "direct")
    assert contents(tmp_path / "data") == contents(tmp_path / "direct")
