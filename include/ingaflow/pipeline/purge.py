"""Erases what the operator has barred from the raw store and the catalogue.

Every publish does this first, which finishes an interrupted `forget` and catches barred records inside a new file.
"""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.lake import arrivals
from ingaflow.lake.arrivals import StoredFile
from ingaflow.lake.fingerprints import fingerprint
from ingaflow.lake.raw import ARRIVALS, FORGOTTEN, RawStore, raw_file
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import DOCUMENTS
from ingaflow.pipeline.catalogue import ROOT, Catalogue

_CLEAN = "work/purged.json"  # the bars and files that were last found to have nothing in common
_SHOWN = ["document_id", "sha256", "source", "kind", "title", "published_on"]


def documents(catalogue: Catalogue, files: Collection[StoredFile]) -> pa.Table:
    """Every document of files that have been read; a record that is in two files has two rows.

    `brought_by` is the source of its file, where that was given a name: its records may name sources of their own.
    """
    found = [DOCUMENTS.schema.empty_table().select(_SHOWN).append_column("brought_by", pa.array([], pa.string()))]
    keys = pa.array([file.key for file in files], pa.string())
    sources = pa.array([file.arrival.source for file in files], pa.string())
    named = pc.if_else(pc.equal(sources, "local"), None, sources)
    for part in catalogue.parts(files):
        rows = catalogue.lake.read_parquet(catalogue.file(part.name, "documents"), [*_SHOWN, "key"])
        place = pc.index_in(rows["key"], keys)
        rows = rows.drop_columns("source").append_column("source", pc.coalesce(rows["source"], sources.take(place)))
        found.append(rows.select(_SHOWN).append_column("brought_by", named.take(place)).filter(place.is_valid()))
    return pa.concat_tables(found)


def barred(bars: Mapping[str, Collection[str]]) -> pc.Expression:
    """Which of `documents` these bars apply to."""
    ids, sources = (pa.array(bars.get(kind, ()), pa.string()) for kind in ("documents", "sources"))
    return pc.field("document_id").isin(ids) | pc.field("source").isin(sources) | pc.field("brought_by").isin(sources)


def purge(catalogue: Catalogue, files: Collection[StoredFile]) -> bool:
    """Erase the barred documents among files that have been read, and say whether the stored files changed."""
    lake = catalogue.lake
    bars = lake.read_json(FORGOTTEN)
    if not bars or lake.read_json(_CLEAN) == (state := fingerprint(bars, [file.key for file in files])):
        return False
    held = documents(catalogue, files)
    gone = held.filter(barred(bars))
    hit = set(gone["sha256"].to_pylist()) | {file.sha256 for file in files}.intersection(bars.get("files", ()))
    if not hit:
        lake.write_json(_CLEAN, state)
        return False
    mixed = hit.intersection(held.filter(~barred(bars))["sha256"].to_pylist()) - set(bars.get("files", ()))
    for file in files:
        if file.sha256 in mixed:
            _store_the_rest(lake, file, gone.filter(pc.field("sha256") == file.sha256)["document_id"].to_pylist())
    # A page's bytes differ at each visit, and a source's export grows, so where they came from is barred too.
    whole = hit - mixed
    origins = {row["origin"] for row in arrivals.logged(lake) if row["sha256"] in whole and row["source"] != "local"}
    more = {"files": hit, "origins": origins}
    lake.write_json(FORGOTTEN, bars | {kind: sorted({*bars.get(kind, ()), *names}) for kind, names in more.items()})
    _erase(catalogue, hit)
    return True


def _store_the_rest(lake: Lake, file: StoredFile, document_ids: Collection[str]) -> None:
    """A file of records cannot lose some and keep its checksum, so the others are stored as a new file."""
    from ingaflow.reading.records import without

    rest = without(lake.read_bytes(raw_file(file.sha256)), file.arrival.columns, set(document_ids))
    with RawStore(lake) as store:  # not by `add`, which refuses all local files once `local` is barred
        lake.write_bytes(raw_file(sha256 := hashlib.sha256(rest).hexdigest()), rest)
        store.note(sha256, replace(file.arrival, columns={}), len(rest))


def _erase(catalogue: Catalogue, files: set[str]) -> None:
    lake = catalogue.lake
    for version in set(lake.list(ROOT)) - {catalogue.reader_version}:
        lake.remove(f"{ROOT}/{version}/batches")
        lake.remove(f"{ROOT}/{version}")
    for part in lake.list(f"{catalogue.folder}/parts"):
        with suppress(FileNotFoundError):
            held = lake.read_parquet(catalogue.file(part, "documents"), ["sha256"])["sha256"]
            if files.intersection(held.unique().to_pylist()):
                catalogue.drop(part.partition("-")[0])  # the batch's other files are read again
    for sha256 in files:
        lake.remove(raw_file(sha256))
    for name in lake.list(ARRIVALS):
        rows = lake.read_parquet(f"{ARRIVALS}/{name}")
        kept = rows.filter(~pc.field("sha256").isin(pa.array(files, pa.string())))
        if len(kept) < len(rows):
            lake.write_parquet(f"{ARRIVALS}/{name}", kept)
