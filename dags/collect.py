"""### Collect

Runs every evening, Japan time: takes the feeds, EDINET's latest days, the inbox, and the known library pages of the
companies whose filing is due, and publishes what is new. `link` follows.

A **manual** run with `companies` crawls those companies' sites in full.
"""

from airflow.sdk import CronTriggerTimetable, dag

import ingaflow_tasks as tasks


@dag(
    schedule=CronTriggerTimetable("0 19 * * *", timezone="Asia/Tokyo"),
    catchup=False,
    max_active_runs=1,
    default_args=tasks.DEFAULTS,
    params={"companies": tasks.COMPANIES},
    doc_md=__doc__,
    tags=["ingaflow"],
)
def collect() -> None:
    collected = tasks.crawl(due_only=True)
    [collected, tasks.process(collected)] >> tasks.report()


collect()
