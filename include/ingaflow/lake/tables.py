"""Every table, declared once. The declarations are enforced on write and generate the data dictionary."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import pyarrow as pa

from ingaflow import records

TEXT, INT, LONG, REAL, BOOL, DATE = pa.string(), pa.int32(), pa.int64(), pa.float64(), pa.bool_(), pa.date32()
TIME = pa.timestamp("us", "Asia/Tokyo")
UNDATED = "undated"


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    required: bool = False
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    partitioned: bool = True

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

    def pick(self, *names: str) -> tuple[Column, ...]:
        by_name = {column.name: column for column in self.columns}
        return tuple(by_name[name] for name in names)


DOCUMENTS = Table(
    "documents",
    "One file or record seen, whether it could be read or not.",
    ("document_id",),
    (
        Column("document_id", TEXT, "Hash of a file's bytes, or of a record's source, id, date and text.", True),
        Column("sha256", TEXT, "Checksum of the original file, which is `raw/<first two digits>/<sha256>`.", True),
        Column("file_name", TEXT, "Name of the original file, with the folders below the one that was given."),
        Column("format", TEXT, "`pdf`, `html`, `xbrl` or `record`."),
        Column("source", TEXT, "A record's own `source`, else where the file came from.", True),
        Column("source_id", TEXT, "A record's own `id`, or the source's id of the file."),
        Column("url", TEXT, "Where it was published."),
        Column("kind", TEXT, "What it is.", True, get_args(records.Kind)),
        Column("company_code", TEXT, "Securities code, such as `9999` or `999A`."),
        Column("company_name", TEXT, "The company's name as the document gives it."),
        Column("title", TEXT, "Its title."),
        Column("published_on", DATE, "Day of publication in Japan. Never guessed."),
        Column("published_at", TIME, "Time of publication, when known."),
        Column("date_source", TEXT, "Where the date was read."),
        Column("fiscal_year_end", DATE, "Last day of the fiscal year reported on."),
        Column("fiscal_quarter", INT, "1 to 4; an interim (中間) report is 2 and a full year is 4."),
        Column("period_start", DATE, "First day of the period reported on."),
        Column("period_end", DATE, "Last day of that period."),
        Column("status", TEXT, "`ok`, or why it gives no sentences.", True, get_args(records.Status)),
        Column("reason", TEXT, "The cause of that status, or of a readable document's having no narrative."),
        Column("corrects", TEXT, "`document_id` of the earlier document that this one corrects or re-issues."),
        Column("duplicate_of", TEXT, "`document_id` of the copy that counts, when the status is `duplicate`."),
    ),
)
_DOCUMENT_ID = replace(DOCUMENTS.columns[0], description="Its document.")

SENTENCES = Table(
    "sentences",
    "One narrative sentence.",
    ("sentence_id",),
    (
        Column("sentence_id", TEXT, "`<document_id>-<position>`.", True),
        _DOCUMENT_ID,
        Column("position", INT, "Place in the document's reading order, from 0.", True),
        Column("page", INT, "PDF page on which it starts, from 1."),
        Column("section", TEXT, "Part of the filing; null in news.", values=get_args(records.Section)),
        Column("segment", TEXT, "Business segment that the sentence is about."),
        Column("text", TEXT, "NFKC, with spaces only between Latin words. Offsets count its characters.", True),
    ),
)
_SENTENCE_ID = replace(SENTENCES.columns[0], description="Its sentence; for a pair, the one with the clue.")

DOCUMENT_CONTEXT = DOCUMENTS.pick(
    "kind", "company_code", "company_name", "published_on", "fiscal_year_end", "fiscal_quarter"
)
_CONTEXT = (*DOCUMENT_CONTEXT, *SENTENCES.pick("page", "section", "segment"))
_SIGN = Column("sign", TEXT, "Good (`+`) or bad (`-`) for the company; empty when neither.", True, ("+", "-", ""))
_PROVENANCE = (
    Column("is_repeat", BOOL, "The company said this before, in that fiscal year or the last, figures aside.", True),
    Column("method", TEXT, "`tagger` or `patterns`.", True),
    Column("model_version", TEXT, "Hash of the model that found it.", True),
)


def _place(part: str, required: bool) -> tuple[Column, ...]:
    return (
        Column(f"{part}_sentence_id", TEXT, f"Sentence that holds the {part}.", required),
        Column(f"{part}_start", INT, f"Offset of the {part}'s first character there, from 0.", required),
        Column(f"{part}_end", INT, "Offset just past its last character.", required),
    )


CAUSAL_PAIRS = Table(
    "causal_pairs",
    "One cause and its effect, as a model read them: the writer's claim, and not ground truth.",
    ("pair_id",),
    (
        Column("pair_id", TEXT, "`<sentence_id>-<number within the sentence>`.", True),
        _DOCUMENT_ID,
        _SENTENCE_ID,
        Column("cause", TEXT, "The stated reason.", True),
        Column("clue", TEXT, "The connecting words; null in an implicit pair."),
        Column("effect", TEXT, "The outcome.", True),
        Column("subject", TEXT, "The effect's subject, when it stands before the cause."),
        Column("pattern", TEXT, "Its shape.", True, (*"ABCDE", "adnominal", "verbal", "implicit")),
        Column("modality", TEXT, "Whether the effect happened or is forecast.", True, get_args(records.Modality)),
        _SIGN,
        Column("confidence", REAL, "Estimated chance that the pair is right."),
        *_PROVENANCE,
        *_CONTEXT,
        *_place("cause", True),
        *_place("clue", False),
        *_place("effect", True),
        *_place("subject", False),
        Column("cause_key", TEXT, "The cause, case-folded and without spaces, for search.", True),
        Column("effect_key", TEXT, "The subject and the effect, likewise.", True),
    ),
)

FACTOR_SPANS = Table(
    "factor_spans",
    "One part of a sentence that says what helped or hurt the company, as a model read it.",
    ("sentence_id", "start_char"),
    (
        _DOCUMENT_ID,
        _SENTENCE_ID,
        Column("start_char", INT, "Offset of its first character, from 0.", True),
        Column("end_char", INT, "Offset just past its last character.", True),
        Column("text", TEXT, "The span.", True),
        Column("label", TEXT, "A good factor, a bad one, or a reported result.", True, get_args(records.FactorLabel)),
        _SIGN,
        Column("polarity", REAL, "From -1 (bad) to 1 (good).", True),
        Column("metric", TEXT, "What a result reports, such as 売上高."),
        Column("amount_yen", LONG, "Its amount; negative for a loss."),
        Column("change_pct", REAL, "Its stated change on the year, in percent."),
        *_PROVENANCE,
        *_CONTEXT,
        Column("text_key", TEXT, "The span, case-folded and without spaces, for search.", True),
    ),
)

LEXICON = Table(
    "lexicon",
    "One clue or prefix pattern that a quarter's filings teach.",
    ("role", "text"),
    (
        Column("text", TEXT, "The words.", True),
        Column("role", TEXT, "Where they stand.", True, ("clue", "prefix")),
        Column("origin", TEXT, "The procedure that gave the entry.", True),
        Column("iteration", INT, "The bootstrap's round; 0 before it starts.", True),
        Column("score", REAL, "That procedure's score, from 0 to 1."),
    ),
)

CHAIN_LINKS = Table(
    "chain_links",
    "An earlier pair whose effect is a later pair's cause. The row is in the later pair's quarter.",
    ("to_pair_id", "from_pair_id"),
    (
        Column("from_pair_id", TEXT, "The earlier pair.", True),
        Column("to_pair_id", TEXT, "The later pair.", True),
        Column("from_published_on", DATE, "Date of the earlier pair.", True),
        Column("to_published_on", DATE, "Date of the later pair.", True),
        Column("score", REAL, "How surely the two name the same event, from 0 to 1.", True),
        Column("event", TEXT, "That event's label in `events`; null with the paper's method."),
    ),
)

EVENTS = Table(
    "events",
    "One event that a cause, an effect or a factor names, as rules read it. Chains and exposure are found from these.",
    ("sentence_id", "position"),
    (
        _DOCUMENT_ID,
        _SENTENCE_ID,
        Column("position", INT, "Place among the sentence's events, from 0.", True),
        Column("pair_id", TEXT, "Its pair; null for a factor."),
        Column("side", TEXT, "A factor helped or hurt the company's results.", True, ("cause", "effect", "factor")),
        Column("event", TEXT, "A label for people, such as `円安` or `中国 飲料 需要↑`.", True),
        Column("thing", TEXT, "What moved or happened, under its one name.", True),
        Column("qualifiers", TEXT, "The words that narrow the thing, with spaces between; often empty.", True),
        Column("direction", TEXT, "`up`, `down`, `short`, `swing` and so on; empty when none is said.", True),
        Column("phase", TEXT, "Empty for the event itself.", True, ("", "ended", "rebound", "before", "absent")),
        Column("place", TEXT, "Country or region; empty for Japan, and for what is the same everywhere.", True),
        Column("scope", TEXT, "Whose pairs it can link to; null for nobody's.", values=("public", "company")),
        Column("weight", REAL, "1 when it is stated plainly; less when it is indirect, forecast or vague.", True),
        Column("other_event", TEXT, "The main event of the pair's other side; for a factor, its stated reason.", True),
        Column("leads_on", BOOL, "Whether the pair's other side can link.", True),
        Column("claim", LONG, "Shared by the pairs of a quarter that say the same."),
        Column("sign", TEXT, "Whether a factor was good or bad.", values=("+", "-")),
        Column("basis", TEXT, "How it is said.", True, ("reported", "outlook", "risk")),
        Column("company", TEXT, "The company's code, else its name."),
        *CAUSAL_PAIRS.pick("is_repeat", "company_code", "company_name", "published_on", "fiscal_year_end", "segment"),
    ),
)

PRODUCT_TERMS = Table(
    "product_terms",
    "One term of a product, as a model read it from the product's page.",
    ("document_id", "position"),
    (
        _DOCUMENT_ID,
        Column("position", INT, "Place among the page's terms, from 0.", True),
        Column("product", TEXT, "The product's name."),
        Column("attribute", TEXT, "What the term is about.", True),
        Column("condition", TEXT, "When, or for whom, the value holds."),
        Column("value", TEXT, "The page's words.", True),
        *DOCUMENTS.pick("company_code", "company_name", "url"),
    ),
)

COMPANIES = Table(
    "companies",
    "One issuer, listed by the user or seen in a filing.",
    ("company_code",),
    (
        Column("company_code", TEXT, "Securities code.", True),
        Column("company_name", TEXT, "Its name in the company list, else in its latest filing."),
        Column("former_names", pa.list_(TEXT), "Other names in its filings."),
        Column("sector", TEXT, "From the company list."),
        Column("url", TEXT, "From the company list."),
        Column("listed", BOOL, "Whether it is in the company list.", True),
    ),
    partitioned=False,
)

TABLES = {
    table.name: table
    for table in (
        DOCUMENTS,
        SENTENCES,
        CAUSAL_PAIRS,
        FACTOR_SPANS,
        LEXICON,
        EVENTS,
        CHAIN_LINKS,
        PRODUCT_TERMS,
        COMPANIES,
    )
}
