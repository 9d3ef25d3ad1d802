"""The operator's word: correcting what a document is, and removing documents for good."""

import json
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.errors import IngaflowError
from ingaflow.lake import arrivals, partitions
from ingaflow.lake.arrivals import CORRECTIONS
from ingaflow.lake.raw import FORGOTTEN, facts_as_json
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import DOCUMENTS
from ingaflow.pipeline import publish, purge, read
from ingaflow.pipeline.catalogue import Shard
from ingaflow.pipeline.settings import Settings
from ingaflow.pipeline.steps import Steps
from ingaflow.records import Facts


def correct(lake: Lake, document_id: str, facts: Facts, jobs: int | None = None) -> None:
    """Set facts of a document, above its content and any manifest, through every rebuild. No facts undoes that."""
    steps = _steps(lake, jobs)
    with lake.lock("publish"):
        documents = _documents(steps)
        document_id = _whole_id(documents, document_id)
        corrections = lake.read_json(CORRECTIONS, {})
        earlier, said = corrections.get(document_id, {}).get("facts", {}), json.loads(facts_as_json(facts))
        holders = documents.filter(pc.field("document_id") == document_id)["sha256"].to_pylist()
        # Naming the files has them read again, so an entry stays even when it is undone.
        corrections[document_id] = {"files": sorted(set(holders)), "facts": earlier | said if said else {}}
        lake.write_json(CORRECTIONS, corrections)
    _rebuild(steps)


def forget(
    lake: Lake,
    document_ids: Collection[str] = (),
    source: str | None = None,
    jobs: int | None = None,
    dry: bool = False,
) -> pa.Table:
    """Bar documents and their copies, or all of a source, and remove all that derives from them. Returns them."""
    steps = _steps(lake, jobs)
    with lake.lock("publish"):
        documents, bars = _documents(steps), lake.read_json(FORGOTTEN, {})
        ids = [_whole_id(documents, one) for one in document_ids if one not in bars.get("documents", ())]
        ids += _copies(lake, ids)
        named = (*documents["source"].unique().to_pylist(), *documents["brought_by"].drop_null().unique().to_pylist())
        sources = {*named, *bars.get("sources", ())}
        if source is not None and source not in sources:
            raise IngaflowError(f"no document has the source {source!r}; there are: {', '.join(sorted(sources))}")
        more = {"documents": ids, "sources": [] if source is None else [source]}
        if not dry:
            lake.write_json(FORGOTTEN, bars | {kind: sorted({*bars.get(kind, ()), *more[kind]}) for kind in more})
    if not dry:
        _rebuild(steps)
    return documents.filter(purge.barred(more))


def _copies(lake: Lake, document_ids: list[str]) -> list[str]:
    """Left alone, a copy would take the place of the document that is forgotten."""
    with partitions.connect(lake, [DOCUMENTS]) as connection:
        query = "SELECT document_id FROM documents WHERE list_contains(?::VARCHAR[], duplicate_of)"
        return [row[0] for row in connection.execute(query, [document_ids]).fetchall()]


def _steps(lake: Lake, jobs: int | None) -> Steps:
    """With the settings of the last run, so that an amendment changes nothing else."""
    return Steps(lake.require(), Settings.load(jobs=jobs, **lake.read_json(publish.LAST_SETTINGS, {})))


def _rebuild(steps: Steps) -> None:
    steps.publish()
    steps.bootstrap()
    steps.chain()


def _documents(steps: Steps) -> pa.Table:
    files = arrivals.stored_files(steps.lake)
    read.read(steps.catalogue, files, Shard())
    return purge.documents(steps.catalogue, files)


def _whole_id(documents: pa.Table, start: str) -> str:
    ids = documents["document_id"].filter(pc.starts_with(documents["document_id"], start)).unique().to_pylist()
    if len(ids) != 1 or len(start) < 6:
        raise IngaflowError(f"{start!r} is not the id of one document; ids are in the table `documents`")
    return str(ids[0])
