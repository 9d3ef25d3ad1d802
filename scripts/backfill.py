"""Backfill whole years through Airflow's scheduler, which is started for the job and stopped after it."""

import argparse
import os
import sys
import time
from collections import Counter
from pathlib import Path

import local_airflow

POLL_SECONDS = 3


def create(first: int, last: int, parallel: int, reverse: bool = False) -> int:
    """Queue a run for each quarter, and return the backfill's id. One that was interrupted is taken up instead."""
    from airflow.models.backfill import Backfill
    from airflow.utils.session import create_session

    def unfinished() -> int | None:
        with create_session() as session:
            backfill = session.query(Backfill).filter_by(dag_id="ingest", completed_at=None).first()
            return backfill.id if backfill else None

    local_airflow.airflow("dags", "reserialize")
    local_airflow.airflow("dags", "unpause", "ingest")
    if found := unfinished():
        print("Taking up the backfill that was interrupted; run this again after it for other years.", file=sys.stderr)
        return found
    options = ["--from-date", f"{first}-01-01", "--to-date", f"{last}-12-31", "--max-active-runs", str(parallel)]
    options += ["--reprocess-behavior", "completed", *(["--run-backwards"] if reverse else [])]
    local_airflow.airflow("backfill", "create", "--dag-id", "ingest", *options)
    return unfinished() or sys.exit("Airflow created no runs for those years")


def states(backfill: int) -> tuple[Counter[str], bool]:
    """How many of a backfill's runs are in each state, and whether Airflow has closed it."""
    from airflow.models.backfill import Backfill
    from airflow.models.dagrun import DagRun
    from airflow.utils.session import create_session

    with create_session() as session:
        runs = Counter(str(state) for (state,) in session.query(DagRun.state).filter_by(backfill_id=backfill))
        return runs, session.query(Backfill.completed_at).filter_by(id=backfill).scalar() is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", type=Path, metavar="INPUT", help="archives to add to the lake first")
    parser.add_argument("--from", dest="first", type=int, default=1998, metavar="YEAR")
    parser.add_argument("--to", dest="last", type=int, default=2016, metavar="YEAR")
    parser.add_argument("--parallel", type=int, default=2, metavar="N", help="quarters at a time")
    parser.add_argument("--backwards", action="store_true", help="the latest quarter first")
    arguments = parser.parse_args()

    from ingaflow.cli.summary import print_totals
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline.intake import take
    from ingaflow.pipeline.settings import Settings
    from ingaflow.pipeline.steps import Steps

    lake = Lake()
    take(lake, arguments.inputs)
    os.environ["INGAFLOW_DATA"] = lake.address
    os.environ.setdefault("AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE", "False")  # this scheduler is for the backfill alone
    home = local_airflow.configure()
    local_airflow.prepare(home)
    # Before the scheduler starts: beside a running one, SQLite answers "database is locked".
    backfill = create(arguments.first, arguments.last, arguments.parallel, arguments.backwards)
    with local_airflow.running(local_airflow.services(local_airflow.SCHEDULING[:2]), home / "logs") as servers:
        runs: Counter[str] = Counter()
        closed = False
        while not closed:
            time.sleep(POLL_SECONDS)
            if stopped := [name for name, server in servers.items() if server.poll() is not None]:
                sys.exit(f"{stopped[0]} stopped: see {home / 'logs' / stopped[0]}.log. Is `make airflow` running?")
            before, (runs, closed) = runs, states(backfill)
            if (before["success"], before["failed"]) != (runs["success"], runs["failed"]):
                print(f"{runs['success']} of {runs.total()} quarters done, {runs['failed']} failed", file=sys.stderr)
    print_totals(lake)
    if left := Steps(lake, Settings.load()).unpublished():
        print(
            f"Documents of {', '.join(left)} are stored but not published: `ingaflow run` does that.", file=sys.stderr
        )
    if runs["failed"]:
        sys.exit(
            f"{runs['failed']} quarters failed: their logs are in {home / 'logs'}; running this again retries them"
        )


if __name__ == "__main__":
    import logging

    from ingaflow.errors import IngaflowError

    logging.basicConfig(format="%(message)s", level=logging.INFO)
    try:
        main()
    except IngaflowError as error:
        sys.exit(f"ingaflow: {error}")
