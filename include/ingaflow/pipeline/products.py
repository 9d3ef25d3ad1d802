"""The `terms` step: stored HTML pages into the terms of the products that they describe."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from ingaflow.errors import IngaflowError
from ingaflow.lake.raw import raw_file
from ingaflow.lake.tables import PRODUCT_TERMS, TEXT
from ingaflow.pipeline import workers
from ingaflow.pipeline.catalogue import Catalogue, Part
from ingaflow.pipeline.progress import track

# A page that cannot be cut into blocks has one row, with only its `refusal`.
SCHEMA = pa.schema([*list(PRODUCT_TERMS.schema)[:6], ("refusal", TEXT)])


def find_terms(catalogue: Catalogue, parts: Sequence[Part]) -> int:
    """Look for terms in the parts that hold pages and have not been looked at, and count those parts."""
    with catalogue.lake.lock("terms"):
        pending = catalogue.lacking([part for part in parts if part.has_pages], "terms")
        done = workers.side_by_side(partial(workers.stream, _find, catalogue), pending, catalogue.settings.jobs)
        track("terms", done, len(pending), "lots of pages")
    return len(pending)


def _find(catalogue: Catalogue, part: Part) -> int:
    from ingaflow.terms.extract import extract_terms

    lake, rows = catalogue.lake, []
    documents = lake.read_parquet(catalogue.file(part.name, "documents"), ["document_id", "sha256", "is_page"])
    for page in documents.filter(documents["is_page"]).to_pylist():
        try:
            terms = extract_terms(lake.read_bytes(raw_file(page["sha256"])), catalogue.settings.model)
        except FileNotFoundError:
            rows.append({**page, "refusal": "the original is gone from the raw store"})
            continue
        except (IngaflowError, ValueError, LookupError, RecursionError) as error:
            rows.append({**page, "refusal": str(error)})
            continue
        for position, term in enumerate(terms):
            said = {name: getattr(term, name) for name in ("product", "attribute", "condition", "value")}
            rows.append({**page, "position": position, **said})
    lake.write_parquet(catalogue.file(part.name, "terms"), pa.Table.from_pylist(rows, SCHEMA))
    return 1
