"""One request to the explorer: what it asks for, in which language, and the page or CSV that answers it."""

import tomllib
import zlib
from collections.abc import Iterable
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote, urlencode

import jinja2
import pyarrow as pa
from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse

from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, Table
from ingaflow.query.empty import has_rows
from ingaflow.query.export import csv_chunks
from ingaflow.query.filters import day_of
from ingaflow.web import highlight
from ingaflow.web.reasons import in_japanese

if TYPE_CHECKING:
    import duckdb

LANGUAGES = ("ja", "en")
STATIC = Path(__file__).with_name("static")
MESSAGES: dict[str, dict[str, list[str]]] = tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8"))
_COOKIE = "ingaflow_lang"
_LONGEST_FIELD = 500

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("ingaflow.web"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=lambda value: "" if value is None else value,
)
TEMPLATES.globals |= {
    each.__name__: each for each in (highlight.pieces, highlight.pair_pieces, highlight.quoted_pieces)
}
TEMPLATES.filters["grouped"] = "{:,}".format
# A `url` comes from a document, and `javascript:` is a URL too.
TEMPLATES.tests["web_address"] = lambda url: str(url).lower().startswith(("http://", "https://"))


class Refusal(Exception):
    """A request that cannot be answered. `key` names its message in the `error` section of messages.toml."""

    def __init__(self, key: str, status: int = 400, **values: object) -> None:
        super().__init__(key)
        self.key, self.status, self.values = key, status, values


class Visit:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.query = request.query_params
        self.fields = dict(self.query)  # a posted form adds to them
        self.prefix = quote(request.scope.get("root_path", ""))
        browser = request.headers.get("accept-language", "ja")[:2].lower()
        wishes = (self.query.get("lang"), request.cookies.get(_COOKIE), browser)
        self.language = next((wish for wish in wishes if wish in LANGUAGES), "en")

    def text(self, name: str) -> str | None:
        """A short field; None when it is blank."""
        value = self.fields.get(name, "").strip()
        if len(value) > _LONGEST_FIELD:
            raise Refusal("long_field", most=_LONGEST_FIELD)
        return value or None

    def day(self, name: str, last: bool = False) -> date | None:
        try:
            return day_of(self.text(name), last)
        except IngaflowError:
            raise Refusal("date", text=self.text(name)) from None

    @property
    def page_number(self) -> int:
        text = self.query.get("page", "")
        return max(1, int(text)) if text.isdecimal() and len(text) < 9 else 1

    @property
    def wants_csv(self) -> bool:
        return self.fields.get("format") == "csv"

    @property
    def lake(self) -> Lake:
        lake = Lake(self.request.app.state.data)
        try:
            return lake.require()
        except IngaflowError:
            raise Refusal("no_lake", 503) from None

    def connect(self, tables: Iterable[Table]) -> "duckdb.DuckDBPyConnection":
        """A connection of this request's own, so that it sees whatever has been published by now."""
        return partitions.connect(self.lake, tables)

    def say(self, key: str, **values: object) -> str:
        """A message in the visitor's language. A value with no message, such as a new status, stands for itself."""
        section, _, name = key.partition(".")
        forms = MESSAGES[section].get(name)
        return forms[LANGUAGES.index(self.language)].format(**values) if forms else name

    def reason(self, text: str | None) -> str | None:
        """A stored reason in the visitor's language."""
        return in_japanese(text) if text and self.language == "ja" else text

    def advice(self, key: str) -> str:
        """What to try after an empty answer. While the lake has no pairs, no other question would do better."""
        return self.say(key if has_rows(self.lake, CAUSAL_PAIRS) else "label.fill_lake")

    def url(self, *path: str, **query: Any) -> str:
        """An address in the explorer. Blank fields are left out."""
        fields = urlencode({name: value for name, value in query.items() if value}, doseq=True)
        return f"{self.prefix}/{'/'.join(quote(part, safe='') for part in path)}{'?' if fields else ''}{fields}"

    def here(self, **changes: Any) -> str:
        """This view's address, with some fields changed."""
        fields = {name: list(filter(None, self.query.getlist(name))) for name in self.query if name != "lang"}
        return "?" + urlencode({name: value for name, value in (fields | changes).items() if value}, doseq=True)

    def static(self, name: str) -> str:
        return self.url("static", name, v=_version(name))

    def page(self, template: str | None = None, error: Refusal | None = None, **context: Any) -> Response:
        """The route's template, filled in."""
        name = template or getattr(self.request.scope.get("route"), "name", "base")
        html = TEMPLATES.select_template([f"{name}.html", "base.html"]).render(
            visit=self, say=self.say, url=self.url, here=self.here, route=name, error=error, **context
        )
        response = HTMLResponse(html, error.status if error else 200)
        if self.query.get("lang") in LANGUAGES:
            response.set_cookie(_COOKIE, self.language, 365 * 86_400, path=self.prefix or "/", httponly=True)
        return response

    def csv(self, name: str, rows: pa.Table) -> Response:
        return StreamingResponse(csv_chunks(rows), media_type="text/csv", headers=disposition(f"ingaflow-{name}.csv"))


def disposition(file_name: str, how: str = "attachment") -> dict[str, str]:
    return {"Content-Disposition": f"{how}; filename*=UTF-8''{quote(file_name, safe='')}"}


@cache
def _version(name: str) -> str:
    """Changes with the file, so that browsers may keep each version for good."""
    return f"{zlib.crc32((STATIC / name).read_bytes()):08x}"


Visiting = Annotated[Visit, Depends()]
