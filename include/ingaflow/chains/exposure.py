"""The factors that are an event, or are known to follow from it."""

from datetime import date
from typing import TYPE_CHECKING

import pyarrow as pa

from ingaflow.chains.matching import IDENTITY, closeness, is_topic, linkable, named_by, same_event
from ingaflow.chains.options import LinkOptions
from ingaflow.chains.walk import between

if TYPE_CHECKING:
    import duckdb

# An event is behind a later one only while it has this share of all the reasons given for it.
LEAST_SHARE = 0.25


def exposed(
    connection: "duckdb.DuckDBPyConnection",
    text: str,
    days: tuple[date, date] | None,
    direct: bool,
    options: LinkOptions,
) -> pa.Table:
    """One row for each company, sign, link and basis, with its best sentence. With no `days`, undated ones count."""
    direct = direct or is_topic(text)  # something follows from 米国の利上げ, but nothing from 米国
    sides = "side = 'factor'" if direct else "side <> 'effect'"
    named, values = named_by(text, f"{sides} AND {between(*days)}" if days else sides)
    connection.execute(f"CREATE TEMP TABLE named AS {named}", values)
    indirect = "" if direct else f"UNION ALL BY NAME {_one_link_away(days, options)}"
    query = f"""
        WITH found AS (
            SELECT *, 'direct' AS link, NULL::VARCHAR AS via_sentence_id, NULL::DATE AS via_published_on
            FROM named WHERE side = 'factor' {indirect}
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
    return connection.sql(f"SELECT * EXCLUDE (company) FROM ({query}) ORDER BY {order}").to_arrow_table()


def _one_link_away(days: tuple[date, date] | None, options: LinkOptions) -> str:
    """Factors that earlier pairs put down to the event, of companies that do not name it themselves."""
    dated = between(*days) if days else "published_on IS NOT NULL"
    return f"""(
        WITH effects AS (
            SELECT {IDENTITY}, sentence_id, weight,
                   pair_id IN (SELECT pair_id FROM named WHERE side = 'cause' AND score >= 0.8) AS follows
            FROM ({linkable("effect")} AND basis = 'reported' AND NOT is_repeat AND {dated})
        ),
        daily AS (
            SELECT {IDENTITY}, count(*) AS reasons, count(*) FILTER (follows) AS ours,
                   max((weight, sentence_id)) FILTER (follows) AS best
            FROM effects SEMI JOIN (FROM effects WHERE follows) USING (anchor, audience) GROUP BY ALL
        ),
        factors AS (
            FROM ({linkable("factor")} AND other_event = '' AND weight >= 0.9 AND phase = '' AND {dated}
                  AND company NOT IN (SELECT company FROM named WHERE side = 'factor'))
            SEMI JOIN daily USING (anchor, audience)
        ),
        bridges AS (
            SELECT f.*, sum(ours) / sum(reasons) AS share, sum(ours) AS witnesses,
                   max((round(best[1] * {closeness("d", "f")}, 3), best[2], d.published_on)) FILTER (ours > 0) AS best
            FROM (SELECT DISTINCT {IDENTITY} FROM factors) f
            JOIN daily d ON d.qualifiers = f.qualifiers AND {same_event("d", "f", options)}
            GROUP BY ALL
        )
        SELECT factors.*, best[1] * weight AS score, 'indirect' AS link,
               best[2] AS via_sentence_id, best[3] AS via_published_on
        FROM factors JOIN bridges USING ({IDENTITY})
        WHERE share >= {LEAST_SHARE} AND (witnesses > 1 OR share >= 0.5) AND (audience = '' OR qualifiers <> '')
    )"""
