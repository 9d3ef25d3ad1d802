"""### Link

Runs whenever `ingest` or `collect` has published pairs, and rebuilds `chain_links` for the quarters that went stale.
"""

from airflow.sdk import dag

import ingaflow_tasks as tasks


@dag(schedule=[tasks.PAIRS], max_active_runs=1, default_args=tasks.DEFAULTS, doc_md=__doc__, tags=["ingaflow"])
def link() -> None:
    tasks.chain()


link()
