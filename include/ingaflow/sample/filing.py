"""What a fictional filing says, and how its year names periods and dates."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

from ingaflow.sample.wording import before, load, outcome, wide


@dataclass(frozen=True, slots=True)
class Segment:
    name: str
    text: str
    sales: int = 1000


@dataclass(frozen=True, slots=True)
class Filing:
    """One disclosure. Amounts are millions of yen for the year to date; a line break in a text starts a paragraph.

    A forecast revision prints `results` as its reason; a correction and an ordinary notice print it as their body.
    """

    code: str = "999A"
    name: str = "あおば清水飲料株式会社"
    published_on: date = date(2015, 5, 12)
    fiscal_year_end: date = date(2015, 3, 31)
    quarter: int = 4
    kind: Literal["tanshin", "forecast_revision", "correction", "other"] = "tanshin"
    results: str = ""
    segments: tuple[Segment, ...] = ()
    position: str = ""
    cash_flow: str = ""
    outlook: str = ""
    risks: str = ""
    sales: int = 48210
    sales_change_pct: float = 4.2
    profit: int = 3150
    profit_change_pct: float = 8.6
    subject: str = "本社移転に関するお知らせ"  # the title of an ordinary notice
    attached: "Filing | None" = None  # the corrected filing, printed in full behind a correction notice

    @property
    def era(self) -> dict[str, Any]:
        """The titles and headings in use when the filing was published."""
        return next(era for era in load("forms")["eras"] if self.published_on.year <= era["until"])

    @property
    def period_start(self) -> date:
        return month_end(self.fiscal_year_end, -12) + timedelta(days=1)

    @property
    def period_end(self) -> date:
        return month_end(self.fiscal_year_end, 3 * self.quarter - 12)

    @property
    def assets(self) -> tuple[int, int]:
        """Total assets, now and at the end of the previous year."""
        return self.sales * 3 // self.quarter, before(self.sales, self.sales_change_pct) * 3 // self.quarter

    @property
    def title(self) -> str:
        if self.kind == "forecast_revision":
            return "業績予想の修正に関するお知らせ"
        if self.kind == "correction":
            return f"（訂正）「{self.attached.title if self.attached else '決算短信'}」の一部訂正について"
        if self.kind == "other":
            return self.subject
        return f"{self.year_name()}　{self.era['titles'][self.quarter - 1]}"

    @property
    def compared_with(self) -> str:
        return "前期" if self.quarter == 4 else "前年同期"

    @property
    def figures(self) -> dict[str, str]:
        """Phrases for a narrative that agrees with the cover: `term`, `sales` and `profit`."""
        return {
            "term": self.era["terms"][self.quarter - 1],
            "sales": outcome(self.sales, self.sales_change_pct, self.compared_with),
            "profit": outcome(self.profit, self.profit_change_pct, self.compared_with),
        }

    def year_name(self, years_later: int = 0) -> str:
        """平成27年３月期"""
        return self._month(month_end(self.fiscal_year_end, 12 * years_later)) + "期"

    def period_name(self, years_later: int = 0) -> str:
        """平成27年３月期第１四半期"""
        return self.year_name(years_later) + self.era["periods"][self.quarter - 1]

    def spell(self, day: date) -> str:
        """A date as this filing writes it."""
        return f"{self._month(day)}{self._number(day.day)}日"

    def _month(self, day: date) -> str:
        if self.published_on.year < 2019 or (self._keeps_era_years and day < date(2019, 5, 1)):
            year = f"平成{self._number(day.year - 1988)}"
        elif self._keeps_era_years:
            year = f"令和{self._number(day.year - 2018) if day.year > 2019 else '元'}"
        else:
            year = str(day.year)
        return f"{year}年{self._number(day.month)}月"

    @property
    def _keeps_era_years(self) -> bool:
        # Few companies went on to 令和; here, those whose code ends in 7.
        return self.code.endswith("7")

    def _number(self, value: int) -> str:
        return wide(value) if value < 10 or self.published_on.year < 2003 else str(value)


def month_end(day: date, months_later: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_later, 12)
    return date(year, month + 1, monthrange(year, month + 1)[1])
