"""Run the real DAGs once, with no service: on the inputs, or on the bundled sample."""

import argparse
import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import local_airflow
from ingaflow.cli.summary import print_tour
from ingaflow.errors import IngaflowError
from ingaflow.lake.store import Lake


@contextmanager
def sample() -> Iterator[Lake]:
    """The sample's sites on loopback, as the only sources."""
    from ingaflow.pipeline.sample_lake import for_sample
    from ingaflow.sample import site

    with for_sample() as lake, tempfile.TemporaryDirectory() as folder, site.serve(Path(folder)) as served:
        os.environ.pop("INGAFLOW_EDINET_KEY", None)
        os.environ.pop("INGAFLOW_EDINET_CODES", None)
        os.environ.update(
            INGAFLOW_COMPANIES=str(served.companies),
            INGAFLOW_FEEDS=str(served.feeds),
            INGAFLOW_INBOX=str(served.files),
            INGAFLOW_DELAY="0",
        )
        yield lake


@contextmanager
def output_to(log: Path) -> Iterator[None]:
    """Airflow's own talk goes to a file; ingaflow's progress stays on the terminal."""
    terminal = os.dup(1), os.dup(2)
    with log.open("w") as file, os.fdopen(os.dup(2), "w") as progress:
        logger = logging.getLogger("ingaflow")
        logger.addHandler(handler := logging.StreamHandler(progress))
        logger.setLevel(logging.INFO)
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
        try:
            yield
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            logger.removeHandler(handler)
            for stream, saved in enumerate(terminal, 1):
                os.dup2(saved, stream)


def run_dags(lake: Lake, names: list[str], log: Path) -> None:
    os.environ["INGAFLOW_DATA"] = lake.address
    print(f"Running {' and '.join(names)}; Airflow's log is {log}", file=sys.stderr)
    failed = []
    from airflow.dag_processing.dagbag import DagBag
    from airflow.settings import dispose_orm

    with output_to(log):
        bag = DagBag()
        for name in names:
            dag: Any = bag.dags[name]
            for task in dag.tasks:  # someone is waiting to hear what is wrong
                task.retries = 0
            run = dag.test(logical_date=None)
            failed += [f"{name}.{ti.task_id}" for ti in run.get_task_instances(state=["failed"])]
        dispose_orm()  # left to the exit, closing SQLite's async connection prints a harmless traceback
    if failed:
        raise IngaflowError(f"{', '.join(failed)} failed: see {log}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=Path, metavar="INPUT")
    parser.add_argument("--dag", action="append", choices=("collect", "ingest", "link"), help="(default: ingest, link)")
    arguments = parser.parse_args()
    if missing := [str(path) for path in arguments.inputs if not path.exists()]:
        raise IngaflowError(f"no such file or folder: {', '.join(missing)}")
    home = local_airflow.configure()
    local_airflow.prepare(home)
    names, log = arguments.dag or ["ingest", "link"], home / "run.log"
    if arguments.inputs:
        os.environ["INGAFLOW_INBOX"] = os.pathsep.join(str(path.absolute()) for path in arguments.inputs)
        run_dags(lake := Lake(), names, log)
    else:
        with sample() as lake:
            run_dags(lake, names, log)
    print_tour(lake)


if __name__ == "__main__":
    try:
        main()
    except IngaflowError as error:
        sys.exit(f"ingaflow: {error}")
