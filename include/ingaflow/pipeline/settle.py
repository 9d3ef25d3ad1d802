"""Settles the whole catalogue's copies and corrections, and names the inputs of each quarter."""

import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ingaflow.lake.arrivals import StoredFile
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.pipeline import products, repeats
from ingaflow.pipeline.catalogue import Batch, Catalogue

SETTLED = "catalogue/settled"
_FILES = pa.schema([(name, pa.string()) for name in ("key", "batch", "file_name", "source", "corrects")])
MEGABYTES = (400, 900, 2500, 8000)  # the first does for 800,000 documents, the second for 4 million
_Inputs = dict[str, dict[str, object]]  # a `Quarter` for each quarter, as JSON


@dataclass(frozen=True)
class Quarter:
    documents: str = ""  # fingerprint of its settled documents
    context: str = ""  # fingerprint of the earlier documents on which `is_repeat` depends
    sentences: int = 0
    has_corrections: bool = False


@dataclass(frozen=True)
class Settlement:
    file: str | None  # the settled documents, by quarter; None when the lake is empty
    quarters: dict[str, Quarter]


def settle(catalogue: Catalogue, files: Collection[StoredFile]) -> Settlement:
    """The settlement of files that have all been read. It is kept until its inputs change."""
    lake, readings = catalogue.lake, catalogue.readings(files)
    if not readings:
        lake.remove(SETTLED)
        return Settlement(None, {})
    current = [
        (file.key, readings[file.key].name, file.arrival.name, file.arrival.source, file.arrival.facts.corrects)
        for file in files
    ]
    code = code_version("pipeline/settle.py", "pipeline/settle.sql", "pipeline/repeats.py")
    name = fingerprint(current, code, catalogue.terms_version)
    file = f"{SETTLED}/{name}/documents.parquet"
    quarters = lake.read_json(f"{SETTLED}/{name}/quarters.json")
    if quarters is None:
        batches = {batch.name: batch for batch in readings.values()}.values()
        table = pa.table(list(map(list, zip(*current, strict=True))), schema=_FILES)
        quarters = _in_least_memory(partial(_settle, catalogue, batches, table, file))
        lake.write_json(f"{SETTLED}/{name}/quarters.json", quarters)
    for other in set(lake.list(SETTLED)) - {name}:
        lake.remove(f"{SETTLED}/{other}/quarters.json")
        lake.remove(f"{SETTLED}/{other}")
    return Settlement(file, {quarter: Quarter(**inputs) for quarter, inputs in quarters.items()})


def _in_least_memory(work: Callable[[int], _Inputs]) -> _Inputs:
    """DuckDB fills whatever it is allowed and spills the rest, but a part that grows with the lake cannot spill."""
    import duckdb

    *tight, most = MEGABYTES
    for megabytes in tight:
        with suppress(duckdb.OutOfMemoryException):
            return work(megabytes)
    return work(most)


def _settle(catalogue: Catalogue, batches: Collection[Batch], files: pa.Table, out: str, megabytes: int) -> _Inputs:
    lake = catalogue.lake
    parts = [part for batch in batches for part in batch.parts]
    terms = [lake.read_parquet(catalogue.file(part.name, "terms")) for part in parts if part.has_pages]
    with lake.duckdb() as connection, tempfile.TemporaryDirectory() as spill:
        connection.execute("SET memory_limit = ?", [f"{megabytes}MB"])
        connection.execute("SET temp_directory = ?", [spill])
        connection.execute("SET threads = ?", [min(catalogue.settings.jobs, 4)])
        paths = [lake.url(catalogue.file(part.name, "documents")) for part in parts]
        connection.read_parquet(paths, hive_partitioning=False).create_view("readings")
        connection.register("files", files)
        connection.register("terms", pa.concat_tables([products.SCHEMA.empty_table(), *terms]))
        connection.execute("""
            CREATE TABLE pages AS
            SELECT document_id, count(value) AS terms, min(refusal) AS refusal FROM terms GROUP BY ALL
        """)
        connection.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
        reader = connection.sql("FROM settled ORDER BY quarter, document_id").to_arrow_reader(32_768)
        with lake.replace(out) as file, pq.ParquetWriter(file, reader.schema, compression="zstd") as writer:
            for batch in reader:
                writer.write_batch(batch)
        # The part is left out of a document's digest: reading it again in another batch changes nothing.
        connection.execute("""
            CREATE TABLE digested AS
            SELECT quarter, company_code, published_on, year_end, status, sentences, len(dropped) > 0 AS is_partial,
                hash(document_id, key, file_name, source, kind, status, reason, corrects, dropped)::HUGEINT AS digest
            FROM settled
        """)
        found = connection.sql(f"""
            WITH filed AS (
                SELECT quarter, company_code, published_on, year_end, sum(digest) AS digest
                FROM digested WHERE company_code IS NOT NULL AND status = 'ok' GROUP BY ALL
            ), context AS (
                SELECT later.quarter, sum(earlier.digest) AS context
                FROM filed later JOIN filed earlier ON {repeats.IN_THE_SAME_OR_LAST_YEAR} GROUP BY ALL
            )
            SELECT quarter, sum(digest)::VARCHAR, coalesce(any_value(context), 0)::VARCHAR, sum(sentences),
                bool_or(is_partial)
            FROM digested LEFT JOIN context USING (quarter) GROUP BY quarter
        """).fetchall()
    return {quarter: asdict(Quarter(*inputs)) for quarter, *inputs in found}
