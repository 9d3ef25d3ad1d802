"""When `ingest` runs, and which of its runs go first."""

from typing import TYPE_CHECKING

from airflow.plugins_manager import AirflowPlugin
from airflow.task.priority_strategy import PriorityWeightStrategy
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction, Timetable
from pendulum import DateTime, instance, now

if TYPE_CHECKING:
    from airflow.models.taskinstance import TaskInstance

JAPAN = "Asia/Tokyo"


def quarter_start(moment: DateTime) -> DateTime:
    return instance(moment).in_timezone(JAPAN).first_of("quarter").start_of("day")


def _run_for(start: DateTime) -> DagRunInfo:
    end = start.add(months=3)
    # Day 50 after a quarter's end, when the exchange expects every tanshin to be out, is the 19th or 20th.
    return DagRunInfo(run_after=end.add(months=1).set(day=20, hour=20), data_interval=DataInterval(start, end))


class EarningsSeasonTimetable(Timetable):
    """One run for each calendar quarter in Japan, on the evening of 20 February, May, August and November."""

    description = "20 February, May, August and November, at 20:00 Japan time"

    @property
    def summary(self) -> str:
        return "after each earnings season"

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        start = quarter_start(run_after)
        return DataInterval(start, start.add(months=3))

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        starts = []
        if last_automated_data_interval:
            starts.append(quarter_start(last_automated_data_interval.end))
        if restriction.earliest:
            # Rounded down: 1998-01-01 on the command line is in UTC, nine hours into its quarter.
            starts.append(quarter_start(restriction.earliest))
        if not restriction.catchup:
            last = quarter_start(now()).subtract(months=3)
            starts.append(last if _run_for(last).run_after <= now() else last.subtract(months=3))
        if not starts or (restriction.latest and max(starts) > restriction.latest):
            return None
        return _run_for(max(starts))


class BackfillsLast(PriorityWeightStrategy):
    """At equal weight Airflow takes the oldest logical date first, so 1998 would starve this season."""

    def get_weight(self, ti: "TaskInstance") -> int:
        return 1 if ti.run_id.startswith("backfill__") else 100


class SchedulePlugin(AirflowPlugin):
    name = "ingaflow_schedule"
    timetables = [EarningsSeasonTimetable]  # noqa: RUF012
    priority_weight_strategies = [BackfillsLast]  # noqa: RUF012
