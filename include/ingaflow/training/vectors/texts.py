"""A sample of sentences to learn vectors from, and of causes and effects to count words in."""

import heapq
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh64_intdigest

from ingaflow.causal import extractor
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, SENTENCES
from ingaflow.training import corpus

_PROSE = (corpus.COMMENTS, corpus.ANNUAL_REPORTS, "wikinews.jsonl.gz")
_BATCH = 2000


class Texts(NamedTuple):
    sentences: list[str]
    spans: list[str]


def of_lake(lake: Lake, most: int, seed: int) -> Texts:
    """At most `most` sentences, and the causes and effects of as many pairs."""
    with partitions.connect(lake, (SENTENCES, CAUSAL_PAIRS)) as connection:
        sentences = connection.sql(
            "SELECT text FROM sentences ORDER BY hash(sentence_id, ?), sentence_id LIMIT ?", params=[seed, most]
        ).fetchall()
        pairs = connection.sql(
            "SELECT cause, concat(subject, effect) FROM causal_pairs ORDER BY hash(pair_id, ?), pair_id LIMIT ?",
            params=[seed, most],
        ).fetchall()
    return Texts([text for (text,) in sentences], [span for pair in pairs for span in pair])


def of_corpus(folders: Sequence[Path], most: int, seed: int) -> Texts:
    """At most `most` sentences in whole documents, and the causes and effects that the shipped tagger finds there."""
    found = corpus.documents(folders, _PROSE)
    drawn = heapq.nsmallest(most, found, key=lambda each: xxh64_intdigest(each.document_id.encode(), seed))
    documents, room = [], most
    for document in drawn:
        if room > 0:
            documents.append(document)
            room -= len(document.sentences)
    tagger, spans = extractor.load("tagger"), []
    for start in range(0, len(documents), _BATCH):
        batch = documents[start : start + _BATCH]
        for document, findings in zip(batch, tagger.extract(batch, tagger.filter(batch)), strict=True):
            for pair in findings.pairs:
                cause, subject, effect = (
                    document.sentences[span.position].text[span.start : span.end] if span else ""
                    for span in (pair.cause, pair.subject, pair.effect)
                )
                spans += [cause, subject + effect]
    return Texts([sentence.text for document in documents for sentence in document.sentences][:most], spans)
