"""Search, with each pair in its sentence."""

from typing import get_args

import pyarrow as pa
from fastapi import APIRouter, Response

from ingaflow.lake.tables import CAUSAL_PAIRS, COMPANIES
from ingaflow.query import evidence
from ingaflow.query.filters import KINDS, Filters, words_of
from ingaflow.query.search import find_pairs
from ingaflow.records import Modality, Section
from ingaflow.web.visit import TEMPLATES, Refusal, Visiting

router = APIRouter()
PAGE_SIZE = 30
MOST_CSV_ROWS = 100_000
_TEXTS = ("cause", "effect", "company", "sector", "kind", "section", "sign", "modality")
TEMPLATES.globals |= {"KINDS": KINDS, "SECTIONS": get_args(Section), "MODALITIES": get_args(Modality)}


@router.get("/")
def search(visit: Visiting) -> Response:
    filters = Filters(
        date_from=visit.day("from"),
        date_to=visit.day("to", last=True),
        as_of=visit.day("as_of", last=True),
        **{name: visit.text(name) for name in _TEXTS},
    )
    with visit.connect([CAUSAL_PAIRS, COMPANIES, *evidence.TABLES]) as connection:
        condition = filters.condition(connection)
        if visit.wants_csv:
            found = find_pairs(connection, condition, MOST_CSV_ROWS)
            if found.total > MOST_CSV_ROWS:
                raise Refusal("large_csv", total=found.total, most=MOST_CSV_ROWS)
            pairs = evidence.with_evidence(connection, found.rows.to_pylist())
            sentences = pa.array(["".join(pair["sentences"].values()) for pair in pairs], pa.string())
            urls = pa.array([pair["url"] for pair in pairs], pa.string())
            after = found.rows.column_names.index("modality") + 1
            return visit.csv("pairs", found.rows.add_column(after, "url", urls).add_column(after, "text", sentences))
        found = find_pairs(connection, condition, PAGE_SIZE, (visit.page_number - 1) * PAGE_SIZE)
        sectors = connection.sql("SELECT DISTINCT sector FROM companies WHERE sector IS NOT NULL ORDER BY 1").fetchall()
        return visit.page(
            pairs=evidence.with_evidence(connection, found.rows.to_pylist()),
            total=found.total,
            size=PAGE_SIZE,
            most_csv_rows=MOST_CSV_ROWS,
            filtered=filters != Filters(),
            words=words_of(filters.cause) + words_of(filters.effect),
            sectors=[sector for (sector,) in sectors],
        )
