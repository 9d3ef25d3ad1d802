"""manifest.csv: what the user says about the files in and below its folder."""

import posixpath
import unicodedata
from datetime import datetime
from pathlib import Path

from ingaflow.errors import IngaflowError
from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.dates import parse_date, parse_moment, why_no_date
from ingaflow.japanese.kinds import parse_kind, why_no_kind
from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.spreadsheet import Row, read_rows
from ingaflow.records import Facts

_HEADERS = {
    "file": ("path", "filename", "ファイル", "ファイル名", "パス"),
    "company_code": ("code", "証券コード", "銘柄コード", "コード"),
    "company_name": ("name", "company", "会社名", "企業名", "銘柄名", "社名"),
    "published_on": ("date", "published_at", "開示日", "公表日", "発表日", "提出日", "開示日時", "日付"),
    "kind": ("種別", "種類"),
    "title": ("表題", "タイトル", "件名"),
    "url": (),
}


def read_manifest(path: Path) -> dict[str, Facts]:
    """Facts by the file's path from the manifest's folder, with forward slashes and composed (NFC) kana."""
    manifest: dict[str, Facts] = {}
    try:
        for row in read_rows(path.read_bytes(), _HEADERS, ["file"]):
            file, facts = _entry(row)
            if manifest.setdefault(file, facts) != facts:
                raise IngaflowError(f"line {row.line}: {file} is described twice, in different ways")
    except (IngaflowError, OSError) as error:
        raise IngaflowError(f"{path}: {error}") from error
    return manifest


def _entry(row: Row) -> tuple[str, Facts]:
    cells = row.cells
    code, day, kind = (cells.get(name, "") for name in ("company_code", "published_on", "kind"))
    moment = parse_moment(day)
    facts = Facts(
        kind=parse_kind(kind),
        title=normalize(cells.get("title", "")) or None,
        company_code=parse_code(code),
        company_name=normalize(cells.get("company_name", "")) or None,
        published_on=parse_date(day),
        published_at=moment if isinstance(moment, datetime) else None,
        url=cells.get("url"),
    )
    faults = (
        row.fault,
        "file" not in cells and "the file column is empty",
        code and not facts.company_code and f"{code!r} is no securities code, such as 9999 or 999A",
        day and not moment and why_no_date(day),
        kind and not facts.kind and why_no_kind(kind),
    )
    if fault := next(filter(None, faults), None):
        raise IngaflowError(f"line {row.line}: {fault}")
    file = unicodedata.normalize("NFC", cells["file"]).replace("\\", "/").replace("¥", "/")
    return posixpath.normpath(file), facts
