"""The explorer's own assets, and originals from the raw store. Both are routes, so that a login covers them."""

import re
from collections.abc import Iterator
from typing import IO

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, StreamingResponse

from ingaflow.lake.raw import raw_file
from ingaflow.lake.tables import DOCUMENTS
from ingaflow.web.visit import STATIC, Refusal, Visiting, disposition

router = APIRouter()
_ASSETS = {path.name: path for path in STATIC.iterdir()}
_CHECKSUM = re.compile("[0-9a-f]{64}")
_BLOCK = 1 << 20


@router.get("/static/{name}")
def static(name: str) -> Response:
    if name not in _ASSETS:
        raise Refusal("no_page", 404)
    return FileResponse(_ASSETS[name], headers={"Cache-Control": "private, max-age=31536000, immutable"})


@router.get("/original/{sha256}")
def original(visit: Visiting, sha256: str) -> Response:
    """A PDF opens in the browser's viewer. Anything else may hold scripts, and is only ever a download."""
    lake = visit.lake
    if not _CHECKSUM.fullmatch(sha256) or not lake.exists(raw_file(sha256)):
        raise Refusal("no_original", 404)
    file = lake.open(raw_file(sha256))
    start = file.read(1024)
    if start.lstrip().startswith(b"%PDF-"):
        kind, headers = "application/pdf", disposition(f"{sha256[:12]}.pdf", "inline")
    else:
        with visit.connect([DOCUMENTS]) as connection:
            names = connection.sql("SELECT file_name FROM documents WHERE sha256 = ? LIMIT 1", params=[sha256])
            name = next((name for (name,) in names.fetchall() if name), sha256).rpartition("/")[2]
        kind, headers = "application/octet-stream", disposition(name)
        headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
    return StreamingResponse(_blocks(start, file), media_type=kind, headers=headers)


def _blocks(start: bytes, file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield start
        while block := file.read(_BLOCK):
            yield block
