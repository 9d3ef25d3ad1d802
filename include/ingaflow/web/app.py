"""The explorer as an ASGI app, which works at the root of a server or under any prefix."""

import logging
from collections.abc import Awaitable, Callable, Sequence

import duckdb
from fastapi import FastAPI, Request, Response, params
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from ingaflow.errors import IngaflowError
from ingaflow.query.connection import Data
from ingaflow.web import files
from ingaflow.web.pages import chain, company, coverage, document, extract, products, search, topic
from ingaflow.web.visit import Refusal, Visit

log = logging.getLogger(__name__)
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # a link to a company's site does not tell it what was searched for
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def create_app(
    data: Data = None, *, hosts: Sequence[str] = LOOPBACK, dependencies: Sequence[params.Depends] = ()
) -> FastAPI:
    """The explorer of a lake.

    It answers only to the names in `hosts`, so that another site cannot reach it by pointing a name at this machine.
    `dependencies` run before every route, static files and originals included.
    """
    app = FastAPI(openapi_url=None, dependencies=dependencies, telemetry={"auto_configure": False})
    app.state.data = data
    for module in (search, company, topic, chain, extract, coverage, products, document, files):
        app.include_router(module.router)
    app.add_api_route("/{path:path}", _nowhere, name="base")
    for kind in (Refusal, IngaflowError, duckdb.Error, OSError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=extract.MOST_BYTES)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)
    app.middleware("http")(_guard)
    return app


async def _guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    if request.method == "POST" and request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        response: Response = PlainTextResponse("Another site cannot post here.", 403)
    else:
        response = await answer(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _nowhere() -> None:
    raise Refusal("no_page", 404)


def _explain(request: Request, error: Exception) -> Response:
    """The page that was asked for, with its form as it was filled in, and what to do next."""
    if isinstance(error, HTTPException):
        if error.status_code in (401, 403):
            return PlainTextResponse(Visit(request).say("error.sign_in"), error.status_code, error.headers)
        error = Refusal("request", error.status_code, detail=error.detail)
    elif isinstance(error, IngaflowError):
        error = Refusal("request", 400, detail=str(error))
    elif not isinstance(error, Refusal):
        log.error("cannot answer %s", request.url.path, exc_info=error)
        error = Refusal("lake", 503)
    return Visit(request).page(error=error)
