"""Causes, effects and their chains from Japanese earnings filings and news. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ingaflow.errors import IngaflowError as IngaflowError
    from ingaflow.pipeline.frames import crawl as crawl
    from ingaflow.pipeline.frames import extract as extract
    from ingaflow.pipeline.frames import product_terms as product_terms
    from ingaflow.pipeline.run import run as run
    from ingaflow.query.chain import chain as chain
    from ingaflow.query.connection import connect as connect
    from ingaflow.query.exposure import exposure as exposure
    from ingaflow.query.search import search as search
    from ingaflow.query.status import status as status

_HOMES = {
    "IngaflowError": "errors",
    "chain": "query.chain",
    "connect": "query.connection",
    "crawl": "pipeline.frames",
    "exposure": "query.exposure",
    "extract": "pipeline.frames",
    "product_terms": "pipeline.frames",
    "run": "pipeline.run",
    "search": "query.search",
    "status": "query.status",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ingaflow' has no attribute {name!r}")
    from ingaflow.arguments import checked

    found = getattr(import_module(f"ingaflow.{_HOMES[name]}"), name)
    return globals().setdefault(name, found if isinstance(found, type) else checked(found))


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
