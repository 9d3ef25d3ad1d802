"""Any number of distinct fictional filings, spread evenly over calendar quarters."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random

from ingaflow.errors import IngaflowError
from ingaflow.sample.filing import Filing, month_end
from ingaflow.sample.grammar import expand, narrate
from ingaflow.sample.pdf import render
from ingaflow.sample.wording import load

# Numbers below those of listed companies, then codes with a letter from above the range in use.
_CODES = [str(n) for n in range(1000, 1200)] + [f"{n}{c}" for n in range(600, 999) for c in "ACDFGHJKLMNPRSTUWXY"]
_YEAR_END_MONTHS = (3, 12, 3, 2, 3, 6, 3, 12, 3, 9, 3, 5, 3, 12, 3, 8, 3, 1, 3, 12)
_FIRST_QUARTERLY_YEAR = 2003  # before it, companies reported twice a year


@dataclass(frozen=True, slots=True)
class Generated:
    """A written file and the facts on its cover."""

    path: Path
    code: str
    name: str
    published_on: date
    fiscal_year_end: date
    quarter: int


def filings(
    folder: Path, count: int, first_year: int = 1998, last_year: int = 2016, seed: int = 0, part: slice = slice(None)
) -> list[Generated]:
    """Writes `count` filings as <year>Q<quarter>/<code>.pdf, dealing them to the calendar quarters in turn.

    `part` picks among the `count`, and the files are the same however they are divided: job j of n passes
    slice(j, None, n).
    """
    quarters = [(year, quarter) for year in range(first_year, last_year + 1) for quarter in (1, 2, 3, 4)]
    room = min((len(_filers(quarter, year >= _FIRST_QUARTERLY_YEAR)) for year, quarter in quarters), default=0)
    if count > room * len(quarters):
        raise IngaflowError(f"{first_year} to {last_year} has room for {room * len(quarters):,} filings, not {count:,}")
    written = []
    for number in range(count)[part]:
        rank, slot = divmod(number, len(quarters))
        year, quarter = quarters[slot]
        f = _filing(_filers(quarter, year >= _FIRST_QUARTERLY_YEAR)[rank], year, quarter, seed)
        path = folder / f"{year}Q{quarter}" / f"{f.code}.pdf"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(render(f))
        written.append(Generated(path, f.code, f.name, f.published_on, f.fiscal_year_end, f.quarter))
    return written


@cache
def _filers(calendar_quarter: int, quarterly: bool) -> list[int]:
    return [company for company in range(len(_CODES)) if quarterly or _period(company, calendar_quarter)[1] % 2 == 0]


def _period(company: int, calendar_quarter: int) -> tuple[int, int]:
    """The month in which the company reports in that quarter, two after its period ends, and the fiscal quarter."""
    year_end = _YEAR_END_MONTHS[company % len(_YEAR_END_MONTHS)]
    month = 3 * calendar_quarter - 2 + (year_end + 1) % 3
    return month, (month - 2 - year_end) % 12 // 3 or 4


def _filing(company: int, year: int, calendar_quarter: int, seed: int) -> Filing:
    lasting, random = Random(f"{seed} {company}"), Random(f"{seed} {company} {year} {calendar_quarter}")
    trade = lasting.choice(list(load("grammar")["trades"]))
    month, quarter = _period(company, calendar_quarter)
    day = date(year, month, random.randint(3, 15))
    sales = round(10 ** lasting.uniform(3.6, 5.6) * random.uniform(0.9, 1.1) * quarter / 4)
    filing = Filing(
        code=_CODES[company],
        name=f"{expand('stem', lasting)}{expand('place', lasting)}{trade}株式会社",
        published_on=day - timedelta(days=max(0, day.weekday() - 4)),
        fiscal_year_end=month_end(day, 10 - 3 * quarter),
        quarter=quarter,
        sales=sales,
        sales_change_pct=round(random.uniform(-12, 16), 1),
        profit=round(sales * random.uniform(0.02, 0.12)),
        profit_change_pct=round(random.uniform(-45, 60), 1),
    )
    return narrate(filing, trade, seed)
