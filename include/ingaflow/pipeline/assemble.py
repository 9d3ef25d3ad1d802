"""Gathers the rows of some quarters from the catalogue's parts, checks them and swaps them in."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingaflow.lake import checks, partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, DOCUMENTS, FACTOR_SPANS, PRODUCT_TERMS, SENTENCES, TABLES
from ingaflow.pipeline import products, repeats, rows
from ingaflow.pipeline.catalogue import Catalogue

_CONTEXT_COLUMNS = ["document_id", "part", "dropped", "company_code", "published_on", "year_end"]


def settled(lake: Lake, file: str, condition: Any, columns: Sequence[str] | None = None) -> pa.Table:
    with lake.open(file) as opened:
        return pq.read_table(opened, columns=columns, filters=condition, use_threads=False, partitioning=None)


def with_context(lake: Lake, file: str, quarters: Iterable[str]) -> pa.Table:
    """The readable documents of these quarters, and their companies' earlier ones."""
    readable = pc.field("status") == "ok"
    own = settled(lake, file, readable & pc.field("quarter").isin(list(quarters)), _CONTEXT_COLUMNS)
    filed = own.filter(pc.field("company_code").is_valid() & pc.field("published_on").is_valid())
    if not len(filed):
        return own
    earlier = settled(
        lake,
        file,
        readable
        & ~pc.field("quarter").isin(list(quarters))
        & pc.field("company_code").isin(pc.unique(filed["company_code"]))
        & (pc.field("published_on") < pc.max(filed["published_on"]))
        & (pc.field("year_end") >= pc.min(filed["year_end"]).as_py() - repeats.YEAR),
        _CONTEXT_COLUMNS,
    )
    return pa.concat_tables([own, earlier])


def assemble(catalogue: Catalogue, file: str | None, threads: int, stale: Mapping[str, Mapping[str, str]]) -> int:
    """Publish the stale tables of these quarters under their new fingerprints, and count the quarters."""
    lake = catalogue.lake
    documents = settled(lake, file, pc.field("quarter").isin(list(stale))) if file else None
    if file is None or documents is None or not len(documents):
        for quarter, fingerprints in stale.items():
            for name, fingerprint in fingerprints.items():
                partitions.publish(lake, TABLES[name], quarter, TABLES[name].schema.empty_table(), fingerprint)
        return len(stale)

    readable, context = documents.filter(pc.field("status") == "ok"), with_context(lake, file, stale)
    provenance = {"method": catalogue.settings.method, "model_version": catalogue.model_version}
    made = {DOCUMENTS.name: documents}
    with lake.duckdb() as connection:
        connection.execute("SET threads = ?", [threads])
        for table, content in ((CAUSAL_PAIRS, "pairs"), (FACTOR_SPANS, "factors")):
            nothing = (rows.pair_rows if table is CAUSAL_PAIRS else rows.factor_rows)([], [])
            nothing = nothing.append_column("gist", pa.array([], pa.uint64()))
            found = _new(_gather(catalogue, content, readable, nothing), readable)
            said = _new(
                _gather(catalogue, content, context, nothing.select(["document_id", "position", "gist"])), context
            )
            found = found.sort_by([(name, "ascending") for name in ("document_id", "position", table.key[-1])])
            is_repeat = repeats.find(connection, found, said, context)
            made[table.name] = rows.complete(table, found, documents, is_repeat=is_repeat, **provenance)

        sentences = _gather(catalogue, "sentences", readable, SENTENCES.schema.empty_table())
        # A correction's new pair may reach into a sentence that it did not change.
        cited = [made[CAUSAL_PAIRS.name][f"{part}_sentence_id"] for part in ("cause", "effect")]
        made[SENTENCES.name] = _new(sentences, readable, cited).sort_by(
            [("document_id", "ascending"), ("position", "ascending")]
        )
        del sentences, found, said

        pages = readable.filter((pc.field("kind") == "product_page") & (pc.field("format") == "html"))
        terms = _gather(catalogue, "terms", pages, products.SCHEMA.empty_table()).filter(pc.field("refusal").is_null())
        terms = terms.sort_by([("document_id", "ascending"), ("position", "ascending")])
        made[PRODUCT_TERMS.name] = rows.complete(PRODUCT_TERMS, terms, documents)

        for quarter, fingerprints in stale.items():
            ids = documents.filter(pc.field("quarter") == quarter)["document_id"]
            tables = {name: _of(whole, ids).select(TABLES[name].schema.names) for name, whole in made.items()}
            checks.check_quarter(connection, quarter, tables)
            for name, fingerprint in fingerprints.items():
                partitions.publish(lake, TABLES[name], quarter, tables[name], fingerprint)
    return len(stale)


def _of(table: pa.Table, document_ids: pa.ChunkedArray) -> pa.Table:
    wanted = pc.is_in(table["document_id"], document_ids.combine_chunks())
    return table if pc.all(wanted).as_py() else table.filter(wanted)


def _gather(catalogue: Catalogue, content: str, documents: pa.Table, nothing: pa.Table) -> pa.Table:
    """These documents' rows, each from the part that counts for it, with the columns of `nothing`."""
    found = [nothing]
    by_part = documents.group_by("part", use_threads=False).aggregate([("document_id", "list")])
    for part, ids in zip(by_part["part"].to_pylist(), by_part["document_id_list"], strict=True):
        stored = catalogue.lake.read_parquet(catalogue.file(part, content), nothing.column_names)
        found.append(_of(stored, pa.chunked_array([ids.values])))
    return pa.concat_tables(found)


def _new(found: pa.Table, documents: pa.Table, cited: Sequence[pa.ChunkedArray] = ()) -> pa.Table:
    """The rows, less those of the sentences that an earlier version of their document has."""
    partial = documents.filter(pc.greater(pc.list_value_length(documents["dropped"]), 0))
    if not len(partial):
        return found
    dropped = pa.array(
        f"{document_id}-{position}"
        for document_id, positions in zip(*partial.select(["document_id", "dropped"]).to_pydict().values(), strict=True)
        for position in positions
    )
    for sentence_ids in cited:
        dropped = dropped.filter(pc.invert(pc.is_in(dropped, sentence_ids.combine_chunks())))
    sentence_ids = pc.binary_join_element_wise(found["document_id"], found["position"].cast(pa.string()), "-")
    return found.filter(pc.invert(pc.is_in(sentence_ids, dropped)))
