"""The user's company list, filled in from EDINET's code list."""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ingaflow.errors import IngaflowError
from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.normalize import mend
from ingaflow.japanese.spreadsheet import Row, read_rows
from ingaflow.lake.store import Lake
from ingaflow.records import Company
from ingaflow.sources import lists
from ingaflow.sources.web.urls import typed

log = logging.getLogger(__name__)

FILE = "catalogue/companies.json"

_HEADERS = {
    "code": ("company_code", "証券コード", "銘柄コード", "コード", "会社コード", "ticker"),
    "name": ("company_name", "会社名", "企業名", "銘柄名", "社名", "提出者名", "名称", "company"),
    "url": ("ir_url", "IRサイト", "IRページ", "ホームページ", "ウェブサイト", "サイト", "HP", "website", "homepage"),
    "sector": ("業種", "33業種区分", "提出者業種", "セクター", "industry"),
    "news": ("news_releases", "releases", "ニュース", "ニュースリリース", "プレスリリース"),
    "products": ("product_pages", "product_urls", "product_url", "商品ページ", "製品ページ"),
}


@dataclass(frozen=True)
class Entry:
    """A company, and what the list asks of its site."""

    company: Company
    news: bool = False
    products: tuple[str, ...] = ()
    fault: str | None = None  # why its url cannot be used


def read(path: Path) -> list[Entry]:
    """The list in a CSV or xlsx file. A row that is no company is passed over with a warning."""
    entries: dict[str, Entry] = {}
    with lists.naming(path, "company list"):
        for row in read_rows(lists.contents(path), _HEADERS, ["code"]):
            if not (code := parse_code(row.cells.get("code", ""))):
                log.warning(
                    "%s, line %d: %r is no securities code; passed over", path, row.line, row.cells.get("code", "")
                )
                continue
            entry = _entry(code, row)
            if entry.fault:
                log.warning("%s, %s", path, entry.fault)
            if entries.setdefault(code, entry) != entry:
                raise IngaflowError(f"line {row.line}: {code} is listed twice, with different values; keep one row")
        if not entries:
            raise IngaflowError("it has no row with a securities code")
    return list(entries.values())


def _entry(code: str, row: Row) -> Entry:
    if row.fault:
        raise IngaflowError(f"line {row.line}: {row.fault}")
    cells = {name: cell for name, cell in row.cells.items() if not lists.is_blank(cell)}
    url = typed(mend(cells.get("url", "")))
    fault = f"line {row.line}: the url is no http(s) address" if "url" in cells and not url else None
    products = [
        typed(text) for text in re.split(r"\s*[;,|]\s*(?=https?://)|\s+", mend(cells.get("products", ""))) if text
    ]
    if None in products:
        raise IngaflowError(f"line {row.line}: `products` takes http(s) addresses, with spaces between them")
    company = Company(code, _name(cells.get("name")), url, _name(cells.get("sector")))
    return Entry(company, lists.is_yes(row, "news", False), tuple(filter(None, products)), fault)


def _name(text: str | None) -> str | None:
    return " ".join(mend(text).split()) if text else None


def code_list(data: bytes) -> dict[str, Company]:
    """The listed companies of EDINET's Edinetcode.zip, or of the CSV in it."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            archive = zipfile.ZipFile(io.BytesIO(data))
            tables = [name for name in archive.namelist() if name.lower().endswith(".csv")]
            data = archive.open(tables[0]).read(lists.MAX_BYTES) if tables else data
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise IngaflowError(f"the zip is damaged ({error})") from error
    rows = ((parse_code(row.cells.get("code", "")), row.cells) for row in read_rows(data, _HEADERS, ["code", "name"]))
    return {
        code: Company(code, _name(cells.get("name")), None, _name(cells.get("sector"))) for code, cells in rows if code
    }


def filled(entry: Entry, known: dict[str, Company]) -> Entry:
    """The user's own words stay."""
    company, other = entry.company, known.get(entry.company.code, entry.company)
    return replace(
        entry, company=replace(company, name=company.name or other.name, sector=company.sector or other.sector)
    )


def store(lake: Lake, companies: Iterable[Company]) -> None:
    rows = [asdict(company) for company in sorted(companies, key=lambda company: company.code)]
    if rows != lake.read_json(FILE):
        lake.write_json(FILE, rows)


def stored(lake: Lake) -> list[Company]:
    """The list as it was last given, by code."""
    return [Company(**row) for row in lake.read_json(FILE, [])]
