"""`extract`, `terms` and `crawl` as Python calls that return DataFrames."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ingaflow.errors import IngaflowError
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import TABLES
from ingaflow.pipeline import extract as extraction
from ingaflow.pipeline.settings import Settings

log = logging.getLogger(__name__)
Paths = str | Path | Iterable[str | Path]


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)


def extract(
    files: Paths = (),
    *,
    text: str | None = None,
    table: str = "causal_pairs",
    columns: Mapping[str, str] | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """One table's rows from files and folders, or from `text`. `settings` are the fields of `Settings`."""
    chosen, inputs = Settings.load(**settings), _listed(files)
    extraction.check_table(table)
    if (text is None) == (not inputs):
        raise IngaflowError("give either files or text=")
    if text is not None:
        return extraction.extract_text(text, method=chosen.method, model=chosen.model)[table].to_pandas()
    lots = [TABLES[table].schema.empty_table()]
    for rows, notes in extraction.extract_files(inputs, table, chosen, columns):
        lots.append(rows)
        for note in notes:
            log.warning(note)
    return pa.concat_tables(lots).to_pandas()


def product_terms(pages: Paths, *, model: str | Path | None = None) -> pd.DataFrame:
    """The terms of the products on HTML pages."""
    from ingaflow.terms.extract import Term, extract_terms

    folder, listed = Path(model) if model else None, _listed(pages)
    if absent := [page for page in listed if not Path(page).is_file()]:
        raise IngaflowError(f"no such file: {absent[0]}")
    rows = [
        {"page": str(page), **term._asdict()}
        for page in listed
        for term in extract_terms(Path(page).read_bytes(), folder)
    ]
    return pd.DataFrame(rows, columns=["page", *Term._fields])


def crawl(
    companies: str | Path | None = None,
    data: str | Path | None = None,
    *,
    feeds: str | Path | None = None,
    **options: Any,
) -> pd.DataFrame:
    """One collection pass; a row for each source that was asked. `options` are the fields of `Sources`."""
    from ingaflow.pipeline import crawl as collection
    from ingaflow.sources.outcomes import Outcome

    lists = {name: Path(path) for name, path in (("companies", companies), ("feeds", feeds)) if path}
    sources = collection.Sources.from_environment(**lists, **options)
    if not sources.configured:
        raise IngaflowError("no source is configured: give companies=, feeds= or edinet_key=")
    outcomes = collection.crawl(Lake(data), sources).outcomes
    return pd.DataFrame(map(asdict, outcomes), columns=[field.name for field in fields(Outcome)])
