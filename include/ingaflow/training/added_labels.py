"""Our own labels on the corpus's text. That text is not ours to ship, so they are stored as ids and offsets."""

import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ingaflow.reading.files import read

FILE = Path(__file__).with_name("added_labels.jsonl.gz")


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def resolve(corpus: Path, labels: Path = FILE) -> Iterator[dict[str, Any]]:
    """The labelled documents that are in a corpus folder, each as a line of a labels file would give it.

    A stored `document` is a file of the corpus, with `#` and an id for one record of it. In place of its `text`, a
    sentence has its `checksum`.
    """
    by_file = defaultdict(list)
    with gzip.open(labels, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            by_file[document["document"].partition("#")[0]].append(document)
    for name, documents in by_file.items():
        if not (corpus / name).is_file():
            continue
        wanted = {document["document"].partition("#")[2] for document in documents}
        texts = {
            (found.source_id or ""): [sentence.text.replace(" ", "") for sentence in found.sentences]
            for found in read((corpus / name).read_bytes(), name)
            if (found.source_id or "") in wanted
        }
        for document in documents:
            yield from _with_text(document, texts.get(document["document"].partition("#")[2], []))


def _with_text(document: dict[str, Any], texts: list[str]) -> Iterable[dict[str, Any]]:
    """A sentence that the reader no longer gives is left out, and splits its document in two."""
    by_checksum = {checksum(text): text for text in texts}
    end: Any = {"checksum": ""}
    run: list[dict[str, Any]] = []
    for sentence in [*document["sentences"], end]:
        text = by_checksum.get(sentence["checksum"])
        if text and (run or not any("previous" in (pair["cause"], pair["effect"]) for pair in sentence["pairs"])):
            run.append({"text": text, **{name: value for name, value in sentence.items() if name != "checksum"}})
        elif run:
            yield {**document, "sentences": run}
            run = []
