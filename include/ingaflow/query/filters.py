"""What a question is narrowed to, and its SQL. Users' text only ever travels as parameters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, get_args

from ingaflow.errors import IngaflowError
from ingaflow.japanese.dates import JAPAN, month_end, parse_date, why_no_date
from ingaflow.japanese.normalize import fold, mend
from ingaflow.lake.partitions import quarter_of
from ingaflow.lake.tables import CAUSAL_PAIRS, COMPANIES, DOCUMENTS, Table
from ingaflow.query.companies import find_companies, in_sector
from ingaflow.records import Kind, Modality, Section

if TYPE_CHECKING:
    import duckdb

Day = date | str | None
SIGNS = {"+": "+", "-": "-", "": "", "positive": "+", "negative": "-", "none": ""}
FILINGS = tuple(kind for kind in get_args(Kind) if kind not in ("news", "product_page", "other"))
KINDS = ("filing", *FILINGS, "news", "other")
MOST_WORDS = 32
_YEAR_OR_MONTH = re.compile(r"([12][0-9]{3})(?:年|[-/.年](0?[1-9]|1[0-2])月?)?")


@dataclass(frozen=True)
class Condition:
    """An SQL condition, and the values of its question marks."""

    sql: str = "true"
    values: tuple[object, ...] = ()

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(f"{self.sql} AND {other.sql}", self.values + other.values)


def words_of(text: str | None) -> list[str]:
    """The words of a query, in the form of the search keys."""
    words = [fold(word) for word in mend(text or "").split()]
    if len(words) > MOST_WORDS:
        raise IngaflowError(f"a search takes at most {MOST_WORDS} words, and this has {len(words)}")
    return words


def has_words(key: str, text: str | None) -> Condition:
    """Every word of the text occurs in the column `key`."""
    words = words_of(text)
    return Condition(" AND ".join(f"contains({key}, ?)" for _ in words) or "true", tuple(words))


def is_one_of(column: str, values: Iterable[object]) -> Condition:
    listed = tuple(values)
    return Condition(f"{column} IN ({', '.join('?' * len(listed))})" if listed else "false", listed)


def day_of(value: Day, last: bool = False) -> date | None:
    """A day as users give it. A bare year or month means its first day, or its `last`."""
    if isinstance(value, datetime):
        return (value.astimezone(JAPAN) if value.tzinfo else value).date()
    if value is None or isinstance(value, date):
        return value
    if stretch := _YEAR_OR_MONTH.fullmatch(fold(str(value))):
        year, month = int(stretch[1]), int(stretch[2] or (12 if last else 1))
        return month_end(year, month) if last else date(year, month, 1)
    if (day := parse_date(str(value))) is None:
        raise IngaflowError(why_no_date(str(value)))
    return day


def _choice(name: str, value: str, choices: Iterable[str]) -> str:
    if fold(value) not in choices:
        raise IngaflowError(f"{value!r} is no {name}: choose from {', '.join(filter(None, choices))}")
    return fold(value)


@dataclass(frozen=True)
class Filters:
    """Conditions on pairs. None leaves one out."""

    cause: str | None = None
    effect: str | None = None
    company: str | None = None
    sector: str | None = None
    date_from: Day = None
    date_to: Day = None
    as_of: Day = None
    section: str | None = None
    sign: str | None = None
    modality: str | None = None
    kind: str | None = None

    @property
    def tables(self) -> tuple[Table, ...]:
        """The views that a search needs. Each one costs a listing of its files."""
        return (CAUSAL_PAIRS, DOCUMENTS, COMPANIES) if self.company or self.sector else (CAUSAL_PAIRS,)

    def condition(self, connection: "duckdb.DuckDBPyConnection") -> Condition:
        """The condition on `causal_pairs`."""
        found = self._dates() & has_words("cause_key", self.cause) & has_words("effect_key", self.effect)
        if self.company:
            codes, names = find_companies(connection, self.company, day_of(self.as_of, last=True))
            by_code, by_name = is_one_of("company_code", codes), is_one_of("company_name", names)
            either = f"({by_code.sql} OR company_code IS NULL AND {by_name.sql})"
            found &= Condition(either, by_code.values + by_name.values)
        if self.sector:
            found &= is_one_of("company_code", in_sector(connection, self.sector))
        if self.section:
            found &= is_one_of("section", [_choice("section", self.section, get_args(Section))])
        if self.modality:
            found &= is_one_of("modality", [_choice("modality", self.modality, get_args(Modality))])
        if self.kind:
            kind = _choice("kind", self.kind, KINDS)
            found &= is_one_of("kind", FILINGS if kind == "filing" else [kind])
        if self.sign is not None:
            found &= is_one_of("sign", [SIGNS[_choice("sign", self.sign, SIGNS)]])
        return found

    def _dates(self) -> Condition:
        """An undated row fails every comparison. The bounds on `quarter` spare the other quarters' files."""
        first, last = day_of(self.date_from), day_of(self.date_to, last=True)
        if first and last and first > last:
            raise IngaflowError(f"the dates run backwards, from {first} to {last}: swap them")
        found = Condition()
        for relation, day in ((">=", first), ("<=", last), ("<=", day_of(self.as_of, last=True))):
            if day:
                found &= Condition(f"quarter {relation} ? AND published_on {relation} ?", (quarter_of(day), day))
        return found
