"""The list of companies, and one company's factors by fiscal period and segment."""

from collections import defaultdict
from collections.abc import Iterable

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from ingaflow.japanese.codes import parse_code
from ingaflow.lake.tables import COMPANIES, DOCUMENTS, FACTOR_SPANS
from ingaflow.query.evidence import Row
from ingaflow.query.filings import factors_of, filings_of
from ingaflow.query.filters import Filters
from ingaflow.web.visit import Refusal, Visiting

router = APIRouter()
COMPANIES_A_PAGE = 100
FILINGS_A_PAGE = 8


@router.get("/companies")
def companies(visit: Visiting) -> Response:
    with visit.connect([COMPANIES, DOCUMENTS]) as connection:
        where = Filters(company=visit.text("q"), sector=visit.text("sector")).condition(connection)
        query = f"FROM companies WHERE {where.sql} ORDER BY company_code"
        rows = connection.sql(query, params=where.values).to_arrow_table()
    if visit.wants_csv:
        return visit.csv("companies", rows)
    if visit.text("q") and len(rows) == 1:
        return RedirectResponse(visit.url("company", rows["company_code"][0].as_py()), 303)
    shown = rows.slice((visit.page_number - 1) * COMPANIES_A_PAGE, COMPANIES_A_PAGE)
    return visit.page(companies=shown.to_pylist(), total=len(rows), size=COMPANIES_A_PAGE)


@router.get("/company/{code}")
def company(visit: Visiting, code: str) -> Response:
    code = parse_code(code) or code
    with visit.connect([COMPANIES, DOCUMENTS, FACTOR_SPANS]) as connection:
        known = connection.sql("FROM companies WHERE company_code = ?", params=[code]).to_arrow_table().to_pylist()
        filings = filings_of(connection, code)
        if not known and not len(filings):
            raise Refusal("no_company", 404, code=code)
        if visit.wants_csv:
            return visit.csv(f"factors-{code}", factors_of(connection, code, filings))
        shown = filings.slice((visit.page_number - 1) * FILINGS_A_PAGE, FILINGS_A_PAGE)
        factors = factors_of(connection, code, shown).to_pylist()
    periods = [
        {**filing, "segments": _by_segment(span for span in factors if span["document_id"] == filing["document_id"])}
        for filing in shown.to_pylist()
    ]
    latest = periods[0] if periods and visit.page_number == 1 and len(filings) > 1 else None
    news = [span for span in factors if latest and span["document_id"] == latest["document_id"] and _is_new(span)]
    return visit.page(
        company=known[0] if known else {"company_code": code},
        periods=periods,
        latest=latest,
        new=_by_segment(news),
        total=len(filings),
        size=FILINGS_A_PAGE,
    )


def _is_new(span: Row) -> bool:
    return span["label"] != "result" and not span["is_repeat"]


def _by_segment(spans: Iterable[Row]) -> dict[tuple[bool, str], dict[str, list[Row]]]:
    """(is it the outlook, segment) → label → spans. What has happened comes first, the whole company before a part."""
    grouped: dict[tuple[bool, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for span in spans:
        grouped[span["section"] in ("outlook", "risks"), span["segment"] or ""][span["label"]].append(span)
    return dict(sorted(grouped.items(), key=lambda item: (item[0][0], bool(item[0][1]))))
