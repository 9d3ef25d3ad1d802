"""The `filter` and `extract` steps: a part's stored sentences into its pairs and factor spans."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby, islice
from operator import itemgetter

import pyarrow as pa

from ingaflow.causal import extractor
from ingaflow.pipeline import repeats, rows, workers
from ingaflow.pipeline.catalogue import Catalogue, Part, Shard
from ingaflow.pipeline.progress import track
from ingaflow.records import Sentence


def filter_sentences(catalogue: Catalogue, parts: Sequence[Part], shard: Shard) -> int:
    """Mark the sentences that may hold a pair or a factor, and count those looked at."""
    return _each_part(catalogue, parts, shard, "filter", "kept", _filter)


def extract(catalogue: Catalogue, parts: Sequence[Part], shard: Shard) -> int:
    """Extract from the marked sentences, and count those looked at."""
    return _each_part(catalogue, parts, shard, "extract", "pairs", _extract)


def _each_part(
    catalogue: Catalogue,
    parts: Sequence[Part],
    shard: Shard,
    step: str,
    output: str,
    work: Callable[[Catalogue, Part], int],
) -> int:
    with catalogue.lake.lock(f"{step}-{shard}"):
        pending = catalogue.lacking(parts[shard.number :: shard.of], output)
        pending.sort(key=lambda part: -part.sentences)  # the small ones last, so that the workers end together
        done = workers.side_by_side(partial(workers.stream, work, catalogue), pending, catalogue.settings.jobs)
        total = sum(part.sentences or 1 for part in pending)
        track(step, done, total, "sentences")
    return total


@contextmanager
def naming_the_document(method: extractor.Extractor, texts: Sequence[rows.Text]) -> Iterator[None]:
    """Add to a fault of the extractor the first document that raises it alone.

    The step still fails: going on would store a broken model's silence as documents with no pairs.
    """
    try:
        yield
    except Exception as error:
        for text in texts:
            try:
                method.extract([text], method.filter([text]))
            except type(error):
                error.add_note(f"the extractor fails on the document {text.document_id}")
                break
        raise


def _texts(catalogue: Catalogue, part: Part) -> list[rows.Text]:
    documents = catalogue.lake.read_parquet(catalogue.file(part.name, "documents"), ["document_id", "kind"]).to_pydict()
    kinds = dict(zip(documents["document_id"], documents["kind"], strict=True))
    columns = ["document_id", "text", "page", "section", "segment"]
    stored = catalogue.lake.read_parquet(catalogue.file(part.name, "sentences"), columns).to_pydict().values()
    texts = []
    for document_id, group in groupby(zip(*stored, strict=True), itemgetter(0)):
        if rows.wanted(kinds[document_id], catalogue.settings):
            texts.append(rows.Text(document_id, kinds[document_id], [Sentence(*row[1:]) for row in group]))
    return texts


def _filter(catalogue: Catalogue, part: Part) -> int:
    _mark(catalogue, part, _texts(catalogue, part))
    return part.sentences or 1


def _mark(catalogue: Catalogue, part: Part, texts: Sequence[rows.Text]) -> list[list[bool]]:
    method = extractor.load(catalogue.settings.method, catalogue.settings.model)
    with naming_the_document(method, texts):
        kept = method.filter(texts)
    marks = pa.array([mark for document in kept for mark in document], pa.bool_())
    catalogue.lake.write_parquet(catalogue.file(part.name, "kept"), pa.table({"kept": marks}))
    return kept


def _extract(catalogue: Catalogue, part: Part) -> int:
    lake, texts = catalogue.lake, _texts(catalogue, part)
    try:
        marks = iter(lake.read_parquet(catalogue.file(part.name, "kept"))["kept"].to_pylist())
        kept = [list(islice(marks, len(text.sentences))) for text in texts]
    except FileNotFoundError:
        kept = _mark(catalogue, part, texts)
    method = extractor.load(catalogue.settings.method, catalogue.settings.model)
    with naming_the_document(method, texts):
        findings = method.extract(texts, kept)
    factors, pairs = rows.factor_rows(texts, findings), rows.pair_rows(texts, findings)
    lake.write_parquet(catalogue.file(part.name, "factors"), repeats.with_gist(factors, "text_key"))
    lake.write_parquet(catalogue.file(part.name, "pairs"), repeats.with_gist(pairs, "cause_key", "effect_key"))
    return part.sentences or 1
