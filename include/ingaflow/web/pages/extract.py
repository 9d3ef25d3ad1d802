"""A pasted text or a dropped file, read in a guarded worker process. Nothing is stored."""

import base64
import threading
from collections.abc import Callable
from functools import partial

import pyarrow as pa
from fastapi import APIRouter, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from ingaflow.causal.extractor import METHODS
from ingaflow.lake.selection import selected_model
from ingaflow.lake.store import Lake
from ingaflow.pipeline.extract import extract_bytes, extract_text
from ingaflow.pipeline.workers import Died, isolated
from ingaflow.query.export import csv_chunks
from ingaflow.records import Kind
from ingaflow.web.passages import FINDINGS, passages
from ingaflow.web.visit import TEMPLATES, Refusal, Visit, Visiting

router = APIRouter()
MOST_BYTES = 64 << 20
MOST_CHARACTERS = 100_000
MOST_SENTENCES = 5_000
_LONGEST_SHARED = 800  # nine bytes a kanji in a URL, and proxies refuse more than 8 KB
_WORKERS = threading.BoundedSemaphore(2)
_WAIT_SECONDS = 20
TEMPLATES.globals |= {"METHODS": METHODS, "MOST_BYTES": MOST_BYTES}


@router.get("/extract")
def extract(visit: Visiting) -> Response:
    return _of_text(visit) if visit.fields.get("text", "").strip() else visit.page()


@router.post("/extract", name="extract")
async def extract_posted(visit: Visiting) -> Response:
    # The form is parsed here and not by FastAPI, which would store an upload before it checked the login.
    async with visit.request.form(max_files=1, max_fields=8) as form:
        visit.fields.update({name: value for name, value in form.items() if isinstance(value, str)})
        file = form.get("file")
        if isinstance(file, UploadFile) and file.filename:
            return await run_in_threadpool(_answer, visit, partial(extract_bytes, await file.read(), file.filename))
    if not visit.fields.get("text", "").strip():
        raise Refusal("no_input")
    return await run_in_threadpool(_of_text, visit)


def _of_text(visit: Visit) -> Response:
    text = visit.fields["text"]
    if len(text) > MOST_CHARACTERS:
        raise Refusal("long_text", 413, most=MOST_CHARACTERS)
    kind: Kind = "news" if visit.text("kind") == "news" else "tanshin"
    address = visit.url("extract", text=text, kind=visit.text("kind"), method=visit.text("method"))
    return _answer(visit, partial(extract_text, text, kind=kind), address if len(text) <= _LONGEST_SHARED else None)


def _answer(visit: Visit, work: Callable[..., dict[str, pa.Table]], address: str | None = None) -> Response:
    method = visit.text("method") if visit.text("method") in METHODS else METHODS[0]
    model = selected_model(Lake(visit.request.app.state.data))
    if not _WORKERS.acquire(timeout=_WAIT_SECONDS):
        raise Refusal("busy", 503)
    try:
        tables = isolated(partial(work, method=method, model=model))
    except Died as error:
        raise Refusal("died", 422, detail=visit.reason(str(error))) from error
    finally:
        _WORKERS.release()
    if len(tables["sentences"]) > MOST_SENTENCES:
        raise Refusal("many_sentences", 413, most=MOST_SENTENCES)
    if visit.wants_csv:
        name = "factor_spans" if visit.text("table") == "factor_spans" else "causal_pairs"
        return visit.csv(name, tables[name])
    # The CSV travels inside the page, since the server keeps nothing from which to make it later.
    downloads = {name: base64.b64encode(b"".join(csv_chunks(tables[name]))).decode() for name in FINDINGS}
    documents = tables["documents"].slice(0, MOST_SENTENCES).to_pylist()
    return visit.page(documents=documents, passages=passages(tables), downloads=downloads, address=address)
