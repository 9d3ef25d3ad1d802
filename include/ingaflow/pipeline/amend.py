"""The operator's word: correcting what a document is, and removing documents for good."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.errors import IngaflowError
from ingaflow.lake import arrivals
from ingaflow.lake.arrivals import CORRECTIONS, StoredFile
from ingaflow.lake.raw import ARRIVALS, FORGOTTEN, RawStore, facts_as_json, raw_file
from ingaflow.lake.store import Lake
from ingaflow.pipeline import publish, read, sweep
from ingaflow.pipeline.catalogue import Catalogue, Shard
from ingaflow.pipeline.settings import Settings
from ingaflow.pipeline.steps import Steps
from ingaflow.records import Facts


def correct(lake: Lake, document_id: str, facts: Facts, jobs: int | None = None) -> None:
    """Set facts of a document, above its content and any manifest, through every rebuild. No facts undoes that."""
    catalogue = _steps(lake, jobs).catalogue
    with lake.lock("publish"):
        (document_id,) = _known(documents := _documents(catalogue), [document_id])
        corrections = lake.read_json(CORRECTIONS, {})
        earlier = corrections.pop(document_id, {}).get("facts", {})
        if said := json.loads(facts_as_json(facts)):
            holders = documents.filter(pc.field("document_id") == document_id)["sha256"].to_pylist()
            corrections[document_id] = {"files": sorted(set(holders)), "facts": earlier | said}
        lake.write_json(CORRECTIONS, corrections)
    _rebuild(lake, jobs)


def forget(
    lake: Lake,
    document_ids: Collection[str] = (),
    source: str | None = None,
    jobs: int | None = None,
    dry: bool = False,
) -> pa.Table:
    """Remove documents, or all of a source, with their originals and all that derives from them. Returns them.

    They are barred first, so a run after a crash does not bring them back, and asking again finishes the job.
    """
    catalogue = _steps(lake, jobs).catalogue
    with lake.lock("publish"):
        documents, barred = _documents(catalogue), lake.read_json(FORGOTTEN, {})
        ids = _known(documents, [one for one in document_ids if one not in barred.get("documents", ())])
        doomed = pc.field("document_id").isin(pa.array([*ids, *document_ids], pa.string()))
        if source is not None:
            if source not in (known := {*documents["source"].to_pylist(), *barred.get("sources", ())}):
                raise IngaflowError(f"no document has the source {source!r}; there are: {', '.join(sorted(known))}")
            doomed |= pc.field("source") == source
        gone = documents.filter(doomed)
        if dry:
            return gone
        hit = set(gone["sha256"].to_pylist())
        mixed = hit & set(documents.filter(~doomed)["sha256"].to_pylist())
        # The address of a single document is barred too: a page's bytes differ at each visit.
        origins = {row["origin"] for row in arrivals.logged(lake) if row["sha256"] in hit - mixed}
        more = {
            "sources": [] if source is None else [source],
            "documents": [*ids],
            "files": hit,
            "origins": [origin for origin in origins if not origin.startswith("file:")],
        }
        lake.write_json(FORGOTTEN, {kind: sorted({*barred.get(kind, ()), *names}) for kind, names in more.items()})
        for file in arrivals.stored_files(lake):
            if file.sha256 in mixed:
                _store_the_rest(lake, file, gone.filter(pc.field("sha256") == file.sha256)["document_id"].to_pylist())
        _erase(catalogue, hit)
    _rebuild(lake, jobs)
    sweep.sweep(catalogue, grace=0)
    return gone


def _steps(lake: Lake, jobs: int | None) -> Steps:
    """With the settings of the last run, so that an amendment changes nothing else."""
    return Steps(lake.require(), Settings.load(jobs=jobs, **lake.read_json(publish.LAST_SETTINGS, {})))


def _rebuild(lake: Lake, jobs: int | None) -> None:
    steps = _steps(lake, jobs)
    steps.publish()
    steps.bootstrap()
    steps.chain()


def _documents(catalogue: Catalogue) -> pa.Table:
    """Every document of every stored file; a record that is in two files has two rows."""
    files = arrivals.stored_files(catalogue.lake)
    read.read(catalogue, files, Shard())
    names = ["document_id", "sha256", "source", "kind", "company_name", "title", "published_on", "key"]
    parts = [
        catalogue.lake.read_parquet(catalogue.file(part.name, "documents"), names) for part in catalogue.parts(files)
    ]
    if not parts:
        raise IngaflowError(f"{catalogue.lake.address} holds no documents")
    rows = pa.concat_tables(parts)
    place = pc.index_in(rows["key"], pa.array([file.key for file in files]))
    sources = pc.coalesce(rows["source"], pa.array([file.arrival.source for file in files]).take(place))
    return rows.set_column(names.index("source"), "source", sources).filter(place.is_valid()).drop_columns("key")


def _known(documents: pa.Table, wanted: Collection[str]) -> list[str]:
    """Whole ids for ids or their beginnings."""
    found = []
    for start in wanted:
        ids = documents["document_id"].filter(pc.starts_with(documents["document_id"], start)).unique().to_pylist()
        if len(ids) != 1 or len(start) < 6:
            raise IngaflowError(f"{start!r} is not the id of one document; ids are in the table `documents`")
        found += ids
    return found


def _store_the_rest(lake: Lake, file: StoredFile, document_ids: Collection[str]) -> None:
    """A file of records cannot lose some and keep its checksum, so the others are stored as a new file."""
    from ingaflow.reading.records import without

    rest = without(lake.read_bytes(raw_file(file.sha256)), file.arrival.columns, document_ids)
    with RawStore(lake) as store:
        store.add(rest, replace(file.arrival, columns={}))
    corrections = lake.read_json(CORRECTIONS, {})
    for document_id in file.corrections:
        corrections[document_id]["files"].append(hashlib.sha256(rest).hexdigest())
    lake.write_json(CORRECTIONS, corrections)


def _erase(catalogue: Catalogue, files: set[str]) -> None:
    lake = catalogue.lake
    for batch in catalogue.batches():
        held = (lake.read_parquet(catalogue.file(part.name, "documents"), ["sha256"]) for part in batch.parts)
        if any(files.intersection(rows["sha256"].to_pylist()) for rows in held):
            catalogue.drop(batch)  # its other files are read again
    for sha256 in files:
        lake.remove(raw_file(sha256))
    for name in lake.list(ARRIVALS):
        rows = lake.read_parquet(f"{ARRIVALS}/{name}")
        kept = rows.filter(~pc.field("sha256").isin(pa.array(files, pa.string())))
        if len(kept) < len(rows):
            lake.write_parquet(f"{ARRIVALS}/{name}", kept)
