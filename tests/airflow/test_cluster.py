"""CeleryExecutor with PostgreSQL, Redis, two workers and the lake in an S3 store."""

import os
import subprocess
import time
from unittest.mock import patch

import psutil
import psycopg
import pytest

import cluster
import ingaflow
from ingaflow.lake.tables import TABLES
from ingaflow.sample import generate
from local_airflow import airflow
from tests.pipeline.lakes import cli, column, command, differences

pytestmark = pytest.mark.cluster


def until(condition, seconds):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


def ask(query):
    with psycopg.connect(os.environ["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"].replace("+psycopg", "")) as database:
        return database.execute(query).fetchall()


def busy(servers):
    """The processes of a worker that is in the middle of a step."""
    for name in cluster.WORKERS:
        family = [process := psutil.Process(servers[name].pid), *process.children(recursive=True)]
        if any("ingaflow.pipeline.workers" in " ".join(member.cmdline()) for member in family):
            return family
    return None


def test_killing_a_worker_mid_run_changes_no_row(tmp_path, sample_files):
    generate.filings(tmp_path / "inbox", 2200, 2015, 2016)
    inputs = [tmp_path / "inbox", sample_files]
    ingaflow.run(inputs, tmp_path / "direct")
    settings = {
        "INGAFLOW_INBOX": os.pathsep.join(map(str, inputs)),
        "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "45",
    }
    with patch.dict(os.environ, settings), cluster.cluster(tmp_path) as servers:
        airflow("dags", "unpause", "link")
        airflow("dags", "unpause", "ingest")  # which starts the latest season's run
        until(lambda: len(ask("SELECT 1 FROM task_instance WHERE task_id = 'read' AND state = 'running'")) == 2, 600)
        for process in until(lambda: busy(servers), 60):
            process.kill()
        runs = "SELECT dag_id, state FROM dag_run ORDER BY dag_id"
        until(lambda: ("ingest", "failed") in (found := ask(runs)) or [row[1] for row in found] == ["success"] * 2, 900)

        assert ask(runs) == [("ingest", "success"), ("link", "success")]
        assert ask("SELECT max(try_number) FROM task_instance WHERE task_id = 'read'") == [(2,)]
        assert differences("s3://lake/data", tmp_path / "direct") == dict.fromkeys(TABLES, 0)
        assert len(ingaflow.exposure("猛暑", data="s3://lake/data")) > 0


def test_a_lake_in_an_object_store_runs_locks_and_forgets(tmp_path, sample_files):
    with cluster.object_store(tmp_path) as store, patch.dict(os.environ, store):
        runs = [subprocess.Popen(command("run", sample_files, "--data", "s3://lake/two")) for _ in range(2)]
        assert [run.wait() for run in runs] == [0, 0]
        ingaflow.run(sample_files, tmp_path / "direct")
        (source,) = column(tmp_path / "direct", "SELECT min(source) FROM documents WHERE kind = 'news'")
        for data in ("s3://lake/two", tmp_path / "direct"):
            assert cli("forget", "--source", source, "--data", data).returncode == 0
        assert differences("s3://lake/two", tmp_path / "direct") == dict.fromkeys(TABLES, 0)
