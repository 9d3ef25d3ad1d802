"""The `bootstrap` step: the clues and prefix patterns that each quarter's filings teach."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.lake import partitions
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import DOCUMENTS, LEXICON, SENTENCES
from ingaflow.pipeline import workers
from ingaflow.pipeline.progress import track
from ingaflow.pipeline.settings import Settings


def bootstrap(lake: Lake, settings: Settings) -> list[str]:
    """Write `lexicon` for the published quarters where it is stale, and return them."""
    code = code_version("causal", "pipeline/bootstrap.py", "models/lexicon")
    with lake.lock("publish"):
        stale = []
        for quarter in partitions.quarters(lake, SENTENCES):
            due = fingerprint(code, settings.bootstrap, partitions.stored_fingerprint(lake, SENTENCES, quarter))
            if partitions.stored_fingerprint(lake, LEXICON, quarter) != due:
                stale.append((quarter, due))
        done = workers.side_by_side(partial(workers.stream, _learn, lake, settings), stale, settings.jobs)
        track("bootstrap", done, len(stale), "quarters")
    return [quarter for quarter, _ in stale]


def _learn(lake: Lake, settings: Settings, work: tuple[str, str]) -> int:
    from ingaflow.causal.bootstrap import learn

    quarter, due = work
    documents = partitions.read(lake, DOCUMENTS, quarter, ["document_id", "kind"])
    filings = documents.filter(~pc.field("kind").isin(["news", "product_page", "other"]))["document_id"]
    texts = []
    if len(filings):
        sentences = partitions.read(lake, SENTENCES, quarter, ["document_id", "text"])
        texts = sentences.filter(pc.field("document_id").isin(filings.combine_chunks()))["text"].to_pylist()
    entries = learn(texts, algorithm=settings.bootstrap)  # type: ignore[arg-type]
    rows = [{name: getattr(entry, name) for name in LEXICON.schema.names} for entry in entries]
    partitions.publish(lake, LEXICON, quarter, pa.Table.from_pylist(rows, LEXICON.schema), due)
    return 1
