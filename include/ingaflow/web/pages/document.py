"""One document's narrative, which gives a sentence its context where there is no PDF to open."""

from fastapi import APIRouter, Response

from ingaflow.lake.tables import TABLES
from ingaflow.query.filings import contents_of
from ingaflow.web.passages import FINDINGS, passages
from ingaflow.web.visit import Refusal, Visiting

router = APIRouter()
_CONTENTS = ("sentences", *FINDINGS)


@router.get("/document/{document_id}")
def document(visit: Visiting, document_id: str) -> Response:
    with visit.connect(TABLES[name] for name in ("documents", *_CONTENTS)) as connection:
        tables = contents_of(connection, document_id, _CONTENTS)
    if not len(tables["documents"]):
        raise Refusal("no_document", 404)
    if visit.wants_csv:
        name = "factor_spans" if visit.text("table") == "factor_spans" else "causal_pairs"
        return visit.csv(f"{name}-{document_id}", tables[name])
    tables["sentences"] = tables["sentences"].sort_by("position")
    return visit.page(document=tables["documents"].to_pylist()[0], passages=passages(tables))
