"""The `publish` step: brings the quarters that are stale up to date with the catalogue."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from functools import partial

import pyarrow.compute as pc

from ingaflow.lake import partitions
from ingaflow.lake.arrivals import stored_files
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.lake.tables import CAUSAL_PAIRS, DOCUMENTS, FACTOR_SPANS, PRODUCT_TERMS, SENTENCES, UNDATED
from ingaflow.pipeline import assemble, companies, pairs, products, purge, read, workers
from ingaflow.pipeline.catalogue import Catalogue, Shard
from ingaflow.pipeline.progress import track
from ingaflow.pipeline.settle import Quarter, Settlement, settle

LAST_SETTINGS = "catalogue/settings.json"
# A row comes after those that it refers to, and goes before them.
ORDER = (DOCUMENTS, SENTENCES, CAUSAL_PAIRS, FACTOR_SPANS, PRODUCT_TERMS)
_GROUP_SENTENCES = 150_000  # quarters are gathered together, since a part may hold documents of many
Stale = dict[str, dict[str, str]]  # quarter → table → the fingerprint that it should have


def scope(catalogue: Catalogue, quarter: str | None) -> set[str] | None:
    """The quarters that a run answers for: all (None), or a backfill run's own and those already built."""
    return None if quarter is None else {quarter, UNDATED, *partitions.quarters(catalogue.lake, DOCUMENTS)}


def publish(catalogue: Catalogue, quarter: str | None = None) -> list[str]:
    """Publish the stale quarters in scope, and return them. Work that earlier steps left is done first."""
    lake = catalogue.lake
    with lake.lock("publish"):
        files = stored_files(lake)
        read.read(catalogue, files, Shard())
        if purge.purge(catalogue, files):
            read.read(catalogue, files := stored_files(lake), Shard())
        parts = catalogue.parts(files)
        products.find_terms(catalogue, parts)
        settlement = settle(catalogue, files)
        wanted = {*partitions.quarters(lake, DOCUMENTS), *settlement.quarters}
        if quarter is not None:
            wanted = wanted & (scope(catalogue, quarter) or set()) | {quarter}
        stale = _stale(catalogue, settlement, wanted)
        if stale and settlement.file and catalogue.lacking(parts, "pairs"):
            needed = set(assemble.with_context(lake, settlement.file, stale)["part"].unique().to_pylist())
            pairs.extract(catalogue, [part for part in parts if part.name in needed], Shard())
        for name in stale:
            _retract(catalogue, settlement, name)
        jobs = catalogue.settings.jobs
        groups = _groups(stale, settlement, jobs)
        work = partial(workers.stream, assemble.assemble, catalogue, settlement.file, jobs if len(groups) == 1 else 1)
        track("publish", workers.side_by_side(work, groups, jobs), len(stale), "quarters")
        companies.publish(lake)
        if stale:
            said = asdict(catalogue.settings)
            lake.write_json(LAST_SETTINGS, {name: said[name] for name in said.keys() - {"jobs", "model"}})
    return sorted(stale)


def _stale(catalogue: Catalogue, settlement: Settlement, quarters: Collection[str]) -> Stale:
    code = code_version("pipeline/assemble.py", "lake/tables.py")
    stale: Stale = {}
    for name in sorted(quarters):
        quarter = settlement.quarters.get(name, Quarter())
        inputs = (code, quarter.documents, catalogue.reader_version) if quarter.documents else (code,)
        model = catalogue.extractor_version if quarter.documents else ""
        more = {
            SENTENCES: model if quarter.has_corrections else "",
            CAUSAL_PAIRS: model + quarter.context,
            FACTOR_SPANS: model + quarter.context,
            PRODUCT_TERMS: catalogue.terms_version,
        }
        for table in ORDER:
            due = fingerprint(inputs, more.get(table))
            if partitions.stored_fingerprint(catalogue.lake, table, name) != due:
                stale.setdefault(name, {})[table.name] = due
    return stale


def _retract(catalogue: Catalogue, settlement: Settlement, quarter: str) -> None:
    """Take out the documents that leave a quarter before any quarter gains them, so no row is ever there twice."""
    lake = catalogue.lake
    leaving = partitions.read(lake, DOCUMENTS, quarter, ["document_id"])["document_id"].combine_chunks()
    if settlement.file and len(leaving):
        staying = assemble.settled(lake, settlement.file, pc.field("quarter") == quarter, ["document_id"])
        leaving = leaving.filter(pc.invert(pc.is_in(leaving, staying["document_id"].combine_chunks())))
    if not len(leaving):
        return
    for table in reversed(ORDER):
        if (old := partitions.stored_fingerprint(lake, table, quarter)) is not None:
            rows = partitions.read(lake, table, quarter).filter(~pc.field("document_id").isin(leaving))
            partitions.rewrite(lake, table, quarter, rows, fingerprint(old, leaving.to_pylist()))


def _groups(stale: Stale, settlement: Settlement, jobs: int) -> list[Mapping[str, Mapping[str, str]]]:
    sizes = {name: settlement.quarters.get(name, Quarter()).sentences for name in stale}
    most = min(_GROUP_SENTENCES, max(20_000, sum(sizes.values()) // jobs))
    groups: list[Stale] = [{}]
    for name, tables in stale.items():
        if groups[-1] and sum(sizes[other] for other in groups[-1]) + sizes[name] > most:
            groups.append({})
        groups[-1][name] = tables
    return [group for group in groups if group]
