"""The pipeline's steps as Airflow tasks, for the DAGs to wire. ingaflow is imported only when a task runs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import Asset, Param, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException

from ingaflow_schedule import quarter_start

if TYPE_CHECKING:
    from ingaflow.pipeline.steps import Steps

log = logging.getLogger(__name__)

PAIRS = Asset("ingaflow_causal_pairs")
WORK, CRAWL = "ingaflow_work", "ingaflow_crawl"  # pools; see include/pools.json
DEFAULTS = {
    "owner": "ingaflow",
    "retries": 3,
    "retry_delay": timedelta(seconds=30),
    "retry_exponential_backoff": 2,
    "execution_timeout": timedelta(hours=3),
    "trigger_rule": "none_failed",  # a step with no shards is skipped, and the next one still runs
    "weight_rule": "ingaflow_schedule.BackfillsLast",  # by name: a mapped task cannot serialise an instance
    "pool": WORK,
}
COMPANIES = Param(None, "Crawl these codes only", type=["null", "array"], items={"type": ["string", "integer"]})
_SHARDED: dict[str, Any] = {"map_index_template": "shard {{ shard }}"}


def own_quarter(context: Any) -> str | None:
    """The one quarter that a run answers for: a backfill's, or the one asked for. Other runs do everything."""
    if context["dag_run"].run_type != "backfill":
        return context["params"].get("quarter")
    start = quarter_start(context["logical_date"])
    return f"{start.year}Q{start.quarter}"


@contextmanager
def _steps() -> Iterator["Steps"]:
    from ingaflow.errors import IngaflowError
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline import workers
    from ingaflow.pipeline.settings import Settings
    from ingaflow.pipeline.steps import Steps

    try:
        with workers.released():
            yield Steps(Lake(), Settings.load(), own_quarter(get_current_context()))
    except workers.Died:
        raise
    except IngaflowError as error:  # trying again would not mend a setting or a file
        logging.getLogger("ingaflow").error(error)
        raise AirflowFailException(str(error)) from None


def _shard(shard: list[int]) -> Any:
    from ingaflow.pipeline.catalogue import Shard

    context: Any = get_current_context()
    context["shard"] = Shard(*shard)
    return context["shard"]


@task(task_display_name="Crawl the sources and the inbox", pool=CRAWL, execution_timeout=timedelta(hours=48))
def crawl(due_only: bool = False) -> None:
    with _steps() as steps:
        steps.collect(due_only, get_current_context()["params"].get("companies") or ())


@task(task_display_name="Share out the unread files", trigger_rule="all_done")  # what was collected is not held up
def plan_reading() -> list[list[int]]:
    with _steps() as steps:
        return [[shard.number, shard.of] for shard in steps.reading_shards()]


@task(task_display_name="Read documents", **_SHARDED)
def read(shard: list[int]) -> int:
    with _steps() as steps:
        return steps.read(_shard(shard))


@task(task_display_name="Share out the new sentences")
def plan_extraction() -> list[list[int]]:
    with _steps() as steps:
        return [[shard.number, shard.of] for shard in steps.extraction_shards()]


@task(task_id="filter", task_display_name="Filter sentences", **_SHARDED)
def filter_sentences(shard: list[int]) -> int:
    with _steps() as steps:
        return steps.filter(_shard(shard))


@task(task_display_name="Extract pairs and factors", **_SHARDED)
def extract(shard: list[int]) -> int:
    with _steps() as steps:
        return steps.extract(_shard(shard))


@task(task_display_name="Extract product terms")
def terms() -> int:
    with _steps() as steps:
        return steps.terms()


@task(task_display_name="Check and publish", outlets=[PAIRS])
def publish() -> list[str]:
    with _steps() as steps:
        return steps.publish()


@task(task_display_name="Learn clues")
def bootstrap() -> list[str]:
    with _steps() as steps:
        return steps.bootstrap()


@task(task_display_name="Link chains")
def chain() -> list[str]:
    with _steps() as steps:
        return steps.chain()


@task(task_display_name="Report warnings", pool="default_pool")
def report() -> list[str]:
    """The last task. It follows the crawl too, so a run whose crawl failed ends as failed."""
    import ingaflow

    warnings = list(ingaflow.status("warnings")["warning"])
    for warning in warnings:
        log.warning(warning)
    return warnings


def process(collected: Any) -> Any:
    """Wire the tasks from the raw store to the published tables after `collected`, and return the last."""
    files, sentences, last = plan_reading(), plan_extraction(), bootstrap()
    collected >> files
    read.expand(shard=files) >> sentences
    filter_sentences.expand(shard=sentences) >> extract.expand(shard=sentences) >> terms() >> publish() >> last
    return last
