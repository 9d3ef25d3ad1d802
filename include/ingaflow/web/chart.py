"""The geometry of the chart of mentions. Across, it is in percent, so that it fits any width with its text unscaled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ingaflow.japanese.dates import month_end
from ingaflow.lake.partitions import quarter_of
from ingaflow.query.evidence import Row

HEIGHT = 180
SERIES = ("negative", "unsigned", "positive")  # from the axis up: their order tells them apart, as does their fill
_FEWEST_QUARTERS = 8
_MOST_LABELS = 12


@dataclass(frozen=True)
class Bar:
    quarter: str
    first: date
    last: date
    left: float
    label: str
    counts: dict[str, int]
    blocks: list[tuple[str, float, float]]  # series, top, height


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    step: float
    ticks: list[tuple[int, float]]  # count, y


def chart(rows: Sequence[Row]) -> Chart | None:
    """Stacked bars for rows of `topics.mentions`, with a gap for each quarter that has none."""
    dated = {int(row["quarter"][:4]) * 4 + int(row["quarter"][5]) - 1: row for row in rows if row["quarter"][4] == "Q"}
    if not dated:
        return None
    quarters = range(min(min(dated), max(dated) + 1 - _FEWEST_QUARTERS), max(dated) + 1)
    most = max(sum(row[series] for series in SERIES) for row in dated.values())
    tick = next(size * 10**power for power in range(12) for size in (1, 2, 5) if size * 10**power * 4 >= most)
    top = tick * math.ceil(most / tick)
    years_apart = math.ceil(len(quarters) / 4 / _MOST_LABELS)
    bars = []
    for place, quarter in enumerate(quarters):
        counts = {name: dated.get(quarter, {}).get(name, 0) for name in (*SERIES, "companies")}
        blocks, y = [], float(HEIGHT)
        for series in SERIES:
            if height := HEIGHT * counts[series] / top:
                y -= height
                blocks.append((series, round(y, 2), round(height, 2)))
        year, index = divmod(quarter, 4)
        label = str(year) if index == 0 and year % years_apart == 0 else ""
        first, last = date(year, 3 * index + 1, 1), month_end(year, 3 * index + 3)
        bars.append(Bar(quarter_of(first), first, last, 100 * place / len(quarters), label, counts, blocks))
    return Chart(bars, 100 / len(quarters), [(count, HEIGHT * (1 - count / top)) for count in range(0, top + 1, tick)])
