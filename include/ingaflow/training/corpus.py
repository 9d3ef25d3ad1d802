"""The unlabelled documents that models learn from."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from ingaflow.reading import files
from ingaflow.records import Document
from ingaflow.sources import local

log = logging.getLogger(__name__)

# The research corpus also holds web pages, and the tanshin on which models are scored, so only these parts are used.
ANNUAL_REPORTS = "edinet/mdna.jsonl.gz"
COMMENTS = "watchers"


def documents(corpus: Sequence[Path], parts: Sequence[str]) -> Iterator[Document]:
    """The documents with prose in the named parts of each folder or, where it has none of them, in the whole of it."""
    inputs = [each for path in corpus for each in [path / name for name in parts if (path / name).exists()] or [path]]
    for arrival in local.find(inputs):
        try:
            data = local.load(arrival)
        except local.Refused as refusal:
            log.warning("leaving out %s: %s", arrival.name, refusal.reason)
            continue
        yield from (each for each in files.read(data, arrival.name, kind=arrival.facts.kind) if each.sentences)
