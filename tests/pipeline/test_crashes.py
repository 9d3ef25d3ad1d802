"""Kills, a full disk and rival runs. A reader never sees harm, and the next run ends as an undisturbed one."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress

import duckdb
import psutil
import pyarrow.parquet as pq
import pytest

import ingaflow
from ingaflow.lake.tables import TABLES
from ingaflow.pipeline import settle
from ingaflow.sample import generate
from tests.pipeline.lakes import cli, command, contents, write


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A lake, and inputs that add to it, move its documents to other quarters, and bring earlier copies."""
    folder = tmp_path_factory.mktemp("job")
    inbox, start, goal = folder / "inbox", folder / "start", folder / "goal"
    old = generate.filings(inbox, 24, 2015, 2015, part=slice(0, 12))
    ingaflow.run(inbox, start)
    generate.filings(inbox, 24, 2015, 2015, part=slice(12, 24))
    moved = "".join(f"{one.path.relative_to(inbox)},2015-{n % 4 * 3 + 3:02}-30\n" for n, one in enumerate(old[::-2]))
    write(inbox, "manifest.csv", f"file,published_on\n{moved}")
    shutil.copytree(start, goal)
    began = time.monotonic()
    assert cli("run", inbox, "--data", goal).returncode == 0
    return inbox, start, contents(goal), time.monotonic() - began


def assert_sound(data):
    rows = {}
    for table in TABLES.values():
        files = [path for path in (data / "tables" / table.name).rglob("*") if path.is_file()]
        assert all(path.name == "data.parquet" for path in files)
        rows[table.name] = [row for path in files for row in pq.ParquetFile(path).read().to_pylist()]
    for name in ("documents", "sentences", "causal_pairs", "factor_spans"):
        keys = Counter(tuple(row[column] for column in TABLES[name].key) for row in rows[name])
        assert max(keys.values(), default=1) == 1, f"{name} has a row twice"
        assert {row["document_id"] for row in rows[name]} <= {row["document_id"] for row in rows["documents"]}


def wait_for_the_workers(group):
    def is_alive(process):
        with suppress(psutil.Error, ProcessLookupError):
            return os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 60
    while any(map(is_alive, psutil.process_iter())):
        assert time.monotonic() < deadline, "a worker outlived its parent"
        time.sleep(0.05)


def kill_and_recover(job, tmp_path, kills):
    inbox, start, goal, seconds = job
    moments, landed = random.Random(7), 0
    while landed < kills:
        data = shutil.copytree(start, tmp_path / "data")
        run = subprocess.Popen(command("run", inbox, "--data", data), stderr=subprocess.DEVNULL, process_group=0)
        time.sleep(moments.uniform(0.05, 1) * seconds)
        # Every other kill spares the workers, which must notice by themselves.
        (os.killpg if landed % 2 else os.kill)(run.pid, signal.SIGKILL)
        if run.wait() == -signal.SIGKILL:
            landed += 1
            wait_for_the_workers(run.pid)  # the tables are read one by one, so they must have stopped changing
            assert_sound(data)
            ingaflow.run(inbox, data)
            assert contents(data) == goal
        else:
            seconds *= 0.9
        shutil.rmtree(data)


def test_a_few_kills(job, tmp_path):
    kill_and_recover(job, tmp_path, 3)


@pytest.mark.soak
def test_fifty_kills(job, tmp_path):
    kill_and_recover(job, tmp_path, 50)


def test_the_tables_are_sound_after_every_single_swap(job, tmp_path, monkeypatch):
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline import workers

    inbox, start, goal, _ = job
    data, swaps, write_parquet = shutil.copytree(start, tmp_path / "data"), [], Lake.write_parquet

    def write_and_look(lake, name, rows):
        write_parquet(lake, name, rows)
        if name.startswith("tables/"):
            swaps.append(name)
            assert_sound(data)

    monkeypatch.setattr(Lake, "write_parquet", write_and_look)
    monkeypatch.setattr(workers, "stream", lambda function, *arguments: [function(*arguments)])
    ingaflow.run(inbox, data, jobs=1)
    assert len(swaps) > 40
    assert contents(data) == goal


def test_two_runs_at_once(job, tmp_path):
    inbox, start, goal, _ = job
    data = shutil.copytree(start, tmp_path / "data")
    runs = [subprocess.Popen(command("run", inbox, "--data", data), stderr=subprocess.DEVNULL) for _ in range(2)]
    while any(run.poll() is None for run in runs):
        for path in (data / "tables").rglob("*.parquet"):
            pq.ParquetFile(path).read()
        time.sleep(0.2)
    assert [run.returncode for run in runs] == [0, 0]
    assert contents(data) == goal


def test_a_write_that_fails_ends_the_run_with_its_cause(job, tmp_path):
    inbox, start, goal, _ = job
    data = shutil.copytree(start, tmp_path / "data")
    done = cli(
        "run", inbox, "--data", data, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000,) * 2)
    )
    assert (done.returncode, "File too large" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert_sound(data)
    ingaflow.run(inbox, data)
    assert contents(data) == goal


@pytest.mark.soak
@pytest.mark.parametrize("kilobytes", [0, 100, 220, 300, 400])
def test_a_disk_that_fills_up(job, tmp_path, kilobytes):
    inbox, start, goal, _ = job
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", tmp_path]).returncode:
        pytest.skip("needs the right to mount a small tmpfs")
    try:
        data = shutil.copytree(start, tmp_path / "data")
        ballast = write(tmp_path, "ballast", b"x" * (shutil.disk_usage(tmp_path).free - (kilobytes << 10)))
        done = cli("run", inbox, "--data", data)
        assert (done.returncode, "No space left" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
        assert_sound(data)
        ballast.unlink()
        ingaflow.run(inbox, data)
        assert contents(data) == goal
    finally:
        subprocess.run(["umount", "-l", tmp_path], check=True)


def test_settling_takes_more_memory_when_the_least_is_not_enough(job, tmp_path, monkeypatch):
    inbox, start, goal, _ = job
    data = shutil.copytree(start, tmp_path / "data")
    monkeypatch.setattr(settle, "MEGABYTES", (1,))
    with pytest.raises(duckdb.OutOfMemoryException):
        ingaflow.run(inbox, data)
    monkeypatch.setattr(settle, "MEGABYTES", (1, 400))
    ingaflow.run(inbox, data)
    assert contents(data) == goal
