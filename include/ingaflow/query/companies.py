"""Which companies a code, a name or a sector means."""

import logging
import re
from datetime import date
from typing import TYPE_CHECKING

from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.normalize import fold

if TYPE_CHECKING:
    import duckdb

log = logging.getLogger(__name__)
_LEGAL_FORM = re.compile(r"株式会社|\(株\)")


def find_companies(
    connection: "duckdb.DuckDBPyConnection", text: str, as_of: date | None = None
) -> tuple[list[str], list[str]]:
    """The codes that the text means, and the names that it means in documents that have no code.

    A whole name wins over part of one, so that 北斗 is not also 北斗発動機. A name is known from the company list,
    and from the documents published by `as_of`. The connection needs `documents` and `companies`.
    """
    if code := parse_code(text):
        return [code], []
    known = connection.sql(
        """
        SELECT company_code, company_name FROM documents
        WHERE company_name IS NOT NULL AND ($1::DATE IS NULL OR published_on <= $1)
        UNION SELECT company_code, company_name FROM companies
        WHERE company_name IS NOT NULL AND ($1::DATE IS NULL OR listed)
        UNION SELECT company_code, unnest(former_names) FROM companies WHERE $1::DATE IS NULL
        """,
        params=[as_of],
    ).fetchall()
    wanted = _key(text) or fold(text)
    holding = [(code, name) for code, name in known if wanted in _key(name)]
    meant = [(code, name) for code, name in holding if wanted == _key(name)] or holding
    if not meant:
        log.warning("no company is known as %s%s", text, f" by {as_of}" if as_of else "")
    return sorted({code for code, _ in meant if code}), sorted({name for code, name in meant if not code})


def in_sector(connection: "duckdb.DuckDBPyConnection", text: str) -> list[str]:
    """The codes in the sector of that name, or else in those whose name holds it."""
    rows = connection.sql("SELECT sector, list(company_code) FROM companies WHERE sector IS NOT NULL GROUP BY ALL")
    holding = [(fold(sector), codes) for sector, codes in rows.fetchall() if fold(text) in fold(sector)]
    meant = [codes for sector, codes in holding if sector == fold(text)] or [codes for _, codes in holding]
    if not meant:
        log.warning("no company is in the sector %s; sectors come from the `sector` column of the company list", text)
    return sorted(code for codes in meant for code in codes)


def _key(name: str) -> str:
    return _LEGAL_FORM.sub("", fold(name))
