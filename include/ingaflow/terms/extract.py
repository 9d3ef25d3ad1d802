"""A page's bytes into its terms."""

from functools import lru_cache
from pathlib import Path

from ingaflow import models
from ingaflow.errors import IngaflowError
from ingaflow.japanese.encoding import decode
from ingaflow.terms.blocks import Page, cut
from ingaflow.terms.features import page_features
from ingaflow.terms.model import Model, load
from ingaflow.terms.pairing import Term, pair
from ingaflow.terms.relevance import mentions_topic, on_topic, states_terms

MAX_BYTES = 10_000_000


def extract_terms(page: bytes, model: Path | None = None) -> list[Term]:
    """The terms of the products on an HTML page, in page order. A page about no product has none."""
    html = page_text(page)
    scorer = open_model(model)
    return read_terms(cut(html), scorer) if mentions_topic(html, scorer.domain) else []


def page_text(page: bytes) -> str:
    """The HTML in a file, or the reason why there is none."""
    if len(page) > MAX_BYTES:
        raise IngaflowError(f"the page is larger than {MAX_BYTES // 1_000_000} MB")
    if page.startswith(b"%PDF"):
        raise IngaflowError("this is a PDF; terms are read from HTML pages")
    html = decode(page)
    if "\0" in html[:1000] or "<" not in html:
        raise IngaflowError("this is no HTML page" if html.strip() else "the file is empty")
    return html


def read_terms(page: Page, model: Model) -> list[Term]:
    if not on_topic(page, model.domain):
        return []
    scores = model.score(page_features(page, model.domain))
    return pair(page, scores, model.domain) if states_terms(page, scores, model.domain) else []


def html_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".html", ".htm") and path.is_file())


def open_model(model: Path | None) -> Model:
    folder = models.locate("terms", model)
    return _load(folder, tuple(path.stat().st_mtime_ns for path in sorted(folder.glob("*"))))


@lru_cache(maxsize=4)
def _load(folder: Path, modified: tuple[int, ...]) -> Model:
    """`modified` keys the cache, so that a model trained again in place is read again."""
    return load(folder)
