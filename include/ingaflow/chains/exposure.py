"""The factors that are an event, or are known to follow from it."""

from datetime import date
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.chains.matching import freshness, in_window
from ingaflow.chains.options import THRESHOLDS, LinkOptions
from ingaflow.chains.phrases import Phrase, phrase_of
from ingaflow.chains.vocabulary import vocabulary
from ingaflow.chains.walk import between

if TYPE_CHECKING:
    import duckdb

# An event is behind a later one only while it has this share of all the reasons given for it.
LEAST_SHARE = 0.25
_REPORTED = "basis = 'reported' AND NOT is_repeat"
_SHARED = "scope = 'public' AND phase = ''"
# Two writers' 為替の変動 may be opposite moves.
_UNEXPLAINED = f"{_SHARED} AND other_event = '' AND weight >= 0.9 AND direction <> 'swing'"
_COLUMNS = """document_id, sentence_id, position, event, weight, sign, basis, is_repeat, published_on,
    fiscal_year_end, segment, company_code, company_name, coalesce(company_code, company_name) AS company"""


def exposed(
    connection: "duckdb.DuckDBPyConnection",
    text: str,
    days: tuple[date, date] | None,
    direct: bool,
    options: LinkOptions,
) -> pa.Table:
    """One row for each company, sign, link and basis, with its best sentence. With no `days`, undated ones count."""
    phrase = phrase_of(text)
    direct = direct or phrase.is_topic  # something follows from 米国の利上げ, but nothing from 米国
    within = between(*days) if days else "true"
    wanted, indirect = f"{phrase.things} AND fit IS NOT NULL", ""
    if not direct:
        _find_reasons(connection, phrase, f"{within} AND published_on IS NOT NULL")
        wanted += f" OR {_UNEXPLAINED} AND event IN (SELECT event FROM reasons)"
        indirect = f"UNION ALL BY NAME {_one_link_away(options)}"
    # Most of a scan's cost is in these columns, so both kinds of row are fetched in one.
    factors = f"""
        SELECT {_COLUMNS}, thing, {phrase.fit} AS fit FROM events WHERE side = 'factor' AND {within} AND ({wanted})
    """
    query = f"""
        WITH factors AS MATERIALIZED ({factors}),
        found AS (
            SELECT *, round(weight * fit, 3) AS score, 'direct' AS link,
                   NULL::VARCHAR AS via_sentence_id, NULL::DATE AS via_published_on
            FROM factors WHERE fit IS NOT NULL {indirect}
        )
        SELECT arg_max(company_code, (published_on, document_id)) AS company_code,
               arg_max(company_name, (published_on IS NOT NULL, published_on, document_id)) AS company_name,
               sign, link, basis, nullif(array_to_string(list_sort(list_distinct(list(segment))), '、'), '') AS segment,
               greatest(1, count(DISTINCT year(coalesce(fiscal_year_end, published_on))) FILTER (NOT is_repeat))
                   AS count,
               greatest(1, count(DISTINCT sentence_id) FILTER (NOT is_repeat)) AS mentions,
               min(published_on) AS first_published_on,
               unnest(arg_max(
                   {{published_on: published_on, score: round(score, 3), event: event, document_id: document_id,
                     sentence_id: sentence_id, via_sentence_id: via_sentence_id, via_published_on: via_published_on}},
                   (NOT is_repeat, round(score, 1), coalesce(published_on, DATE '0001-01-01'), sentence_id, -position)
               )),
               company
        FROM found GROUP BY company, sign, link, basis
    """
    order = "basis <> 'reported', basis, link, count DESC, mentions DESC, published_on DESC NULLS LAST, company, sign"
    query = f"SELECT * EXCLUDE (company) FROM ({query}) ORDER BY {order}"
    return connection.sql(query, params=phrase.values).to_arrow_table()


def _find_reasons(connection: "duckdb.DuckDBPyConnection", phrase: Phrase, within: str) -> None:
    """Make the table `reasons`: for each event that may follow from the phrase, the reasons given for it each day."""
    # The pairs of one `claim` have the same causes and effects, and a number is far cheaper to read than a pair's id.
    query = f"""
        CREATE TEMP TABLE reasons AS
        WITH causes AS (
            SELECT claim, published_on, max(sentence_id) AS via FROM events
            WHERE side = 'cause' AND {_REPORTED} AND {within} AND {phrase.things} AND weight * {phrase.fit} >= 0.8
            GROUP BY ALL
        ),
        effects AS (
            SELECT event, published_on, claim, weight FROM events
            WHERE side = 'effect' AND {_SHARED} AND {_REPORTED} AND {within} AND weight >= {THRESHOLDS["events"]}
        ),
        daily AS (
            SELECT event, published_on, count(*) AS given, count(via) AS ours,
                   max((weight, via)) FILTER (via IS NOT NULL) AS best
            FROM effects LEFT JOIN causes USING (claim, published_on) GROUP BY ALL
        )
        FROM daily QUALIFY max(ours / given) OVER (PARTITION BY event) >= {LEAST_SHARE}
    """
    connection.execute(query, phrase.values)


def _one_link_away(options: LinkOptions) -> str:
    """Factors that earlier pairs put down to the event, of companies that do not name it themselves."""
    # Everyone pays the same prices, but one writer's demand says little of another's.
    prices = tuple(sorted(vocabulary().burdens))
    return f"""(
        WITH others AS (
            FROM factors WHERE fit IS NULL AND company NOT IN (SELECT company FROM factors WHERE fit IS NOT NULL)
        ),
        bridges AS (
            SELECT f.*, sum(ours) / sum(given) AS share, sum(ours) AS witnesses,
                   max((round(best[1] * {freshness("r", "f")}, 3), best[2], r.published_on)) FILTER (ours > 0) AS best
            FROM (SELECT DISTINCT event, published_on FROM others) f
            JOIN reasons r ON r.event = f.event AND {in_window("r", "f", options)}
            GROUP BY ALL
        )
        SELECT others.*, best[1] * weight AS score, 'indirect' AS link,
               best[2] AS via_sentence_id, best[3] AS via_published_on
        FROM others JOIN bridges USING (event, published_on)
        WHERE share >= {LEAST_SHARE} AND (witnesses > 1 OR share >= 0.5 AND thing IN {prices})
    )"""
