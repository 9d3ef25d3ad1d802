"""The values that pass between the stages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple

Kind = Literal[
    "tanshin", "correction", "forecast_revision", "annual_report", "interim_report", "news", "product_page", "other"
]
Status = Literal["ok", "no_text", "garbled", "locked", "unreadable", "too_large", "duplicate", "withdrawn"]
Section = Literal["results", "financial_position", "cash_flow", "outlook", "risks", "other"]
Modality = Literal["actual", "outlook"]
Sign = Literal["+", "-", ""]
FactorLabel = Literal["positive", "negative", "result"]


@dataclass(frozen=True, slots=True)
class Sentence:
    """One narrative sentence, normalised. News has no section."""

    text: str
    page: int | None = None
    section: Section | None = None
    segment: str | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One file, or one record of a file, as its own content describes it."""

    document_id: str
    kind: Kind = "other"
    status: Status = "ok"
    reason: str | None = None
    format: str | None = None  # pdf, html, xbrl or record
    title: str | None = None
    company_code: str | None = None
    company_name: str | None = None
    published_on: date | None = None
    published_at: datetime | None = None
    date_source: str | None = None
    fiscal_year_end: date | None = None
    fiscal_quarter: int | None = None
    period_start: date | None = None
    period_end: date | None = None
    source: str | None = None
    source_id: str | None = None
    url: str | None = None
    sentences: tuple[Sentence, ...] = ()


@dataclass(frozen=True, slots=True)
class Facts:
    """What a manifest, a list page or the operator says about a file. None is "not said"."""

    kind: Kind | None = None
    title: str | None = None
    company_code: str | None = None
    company_name: str | None = None
    published_on: date | None = None
    published_at: datetime | None = None
    url: str | None = None
    source_id: str | None = None
    corrects: str | None = None  # the source_id, in the same source, of the document that this one corrects
    withdrawn: bool | None = None


@dataclass(frozen=True)
class Arrival:
    """How a file came. A later arrival of the same bytes from the same origin replaces what the earlier one said."""

    source: str  # local, company_site, edinet, or a feed's name
    origin: str  # its path or URL; never a secret
    name: str
    facts: Facts = field(default_factory=Facts)  # win over what is read from the file
    hints: Facts = field(default_factory=Facts)  # fill in what the file does not say
    columns: Mapping[str, str] = field(default_factory=dict)  # for text records: our column → the file's header
    stamp: str = ""  # a local file's size and time, which spare a second look


class Span(NamedTuple):
    """Characters [start, end) of the sentence at `position` in its document."""

    position: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Pair:
    """A cause and its effect. `position` is the sentence that holds the clue; an implicit pair has no clue."""

    position: int
    cause: Span
    clue: Span | None
    effect: Span
    subject: Span | None
    pattern: str  # A to E, adnominal, verbal or implicit
    modality: Modality = "actual"
    sign: Sign = ""
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Factor:
    """One part of a factor sentence."""

    span: Span
    label: FactorLabel
    sign: Sign
    polarity: float
    metric: str | None = None
    amount_yen: int | None = None
    change_pct: float | None = None


@dataclass(frozen=True, slots=True)
class Findings:
    """All that an extractor finds in one document."""

    pairs: tuple[Pair, ...] = ()
    factors: tuple[Factor, ...] = ()


@dataclass(frozen=True, slots=True)
class Company:
    """One row of the user's company list."""

    code: str
    name: str | None = None
    url: str | None = None
    sector: str | None = None
