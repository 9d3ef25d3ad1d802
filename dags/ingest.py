"""### Ingest

Runs after each earnings season: crawls every source in full, then leaves all that has been collected in the tables.
Each step skips what is current, so a run is safe to repeat.

A **backfill** run does its own calendar quarter, and any built quarter that it made stale.
A **manual** run can be limited to some `companies`, or to one `quarter`.
"""

from airflow.sdk import Param, dag

import ingaflow_tasks as tasks
from ingaflow_schedule import EarningsSeasonTimetable


@dag(
    schedule=EarningsSeasonTimetable(),
    catchup=False,
    max_active_runs=1,
    default_args=tasks.DEFAULTS,
    params={
        "companies": tasks.COMPANIES,
        "quarter": Param(None, "Publish this quarter only", type=["null", "string"], pattern=r"^\d{4}Q[1-4]$"),
    },
    doc_md=__doc__,
    tags=["ingaflow"],
)
def ingest() -> None:
    collected = tasks.crawl()
    [collected, tasks.process(collected) >> tasks.chain()] >> tasks.report()


ingest()
