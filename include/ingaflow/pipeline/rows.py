"""Documents and findings as rows."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.japanese.normalize import fold
from ingaflow.lake.tables import CAUSAL_PAIRS, DOCUMENT_CONTEXT, DOCUMENTS, FACTOR_SPANS, INT, SENTENCES, Table
from ingaflow.pipeline.settings import Settings
from ingaflow.records import Document, Findings, Kind, Sentence, Span

_READ = [field.name for field in fields(Document) if field.name != "sentences"]
_NO_SPAN = (None, None, None, None)


class Text(NamedTuple):
    """What extraction needs of a document."""

    document_id: str
    kind: Kind
    sentences: Sequence[Sentence]


def wanted(kind: str, settings: Settings) -> bool:
    """Whether pairs are taken from documents of this kind."""
    return kind != "product_page" and (kind != "other" or settings.include_other)


def _table(table: Table, names: Sequence[str], rows: list[tuple[Any, ...]]) -> pa.Table:
    types = [INT if name == "position" else table.schema.field(name).type for name in names]
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pa.table([pa.array(column, kind) for column, kind in zip(columns, types, strict=True)], names)


def document_rows(documents: Sequence[Document]) -> pa.Table:
    return pa.table(
        {name: pa.array([getattr(one, name) for one in documents], DOCUMENTS.schema.field(name).type) for name in _READ}
    )


def sentence_rows(documents: Iterable[Document]) -> pa.Table:
    rows = [
        (
            f"{document.document_id}-{position}",
            document.document_id,
            position,
            one.page,
            one.section,
            one.segment,
            one.text,
        )
        for document in documents
        for position, one in enumerate(document.sentences)
    ]
    return _table(SENTENCES, SENTENCES.schema.names, rows)


def pair_rows(texts: Iterable[Text | Document], findings: Iterable[Findings]) -> pa.Table:
    """The columns of `causal_pairs` that depend on a document's text alone, and the sentence's `position`."""
    parts = ("cause", "clue", "effect", "subject")
    names = ["pair_id", "document_id", "sentence_id", "position", "page", "section", "segment"]
    names += ["pattern", "modality", "sign", "confidence", "cause_key", "effect_key"]
    names += [part + suffix for part in parts for suffix in ("", "_sentence_id", "_start", "_end")]
    rows = []
    for text, found in zip(texts, findings, strict=True):
        last, number = -1, 0
        for pair in sorted(found.pairs, key=lambda pair: (pair.position, pair.cause, pair.effect)):
            last, number = pair.position, number + 1 if pair.position == last else 0
            sentence, sentence_id = text.sentences[last], f"{text.document_id}-{last}"
            cause, effect, subject = _place(text, pair.cause), _place(text, pair.effect), _place(text, pair.subject)
            where = (sentence_id, last, sentence.page, sentence.section, sentence.segment)
            what = (pair.pattern, pair.modality, pair.sign, pair.confidence)
            keys = (fold(cause[0]), fold((subject[0] or "") + effect[0]))
            spans = (*cause, *_place(text, pair.clue), *effect, *subject)
            rows.append((f"{sentence_id}-{number}", text.document_id, *where, *what, *keys, *spans))
    return _table(CAUSAL_PAIRS, names, rows)


def _place(text: Text | Document, span: Span | None) -> tuple[Any, ...]:
    if span is None:
        return _NO_SPAN
    position, start, end = span
    return text.sentences[position].text[start:end], f"{text.document_id}-{position}", start, end


def factor_rows(texts: Iterable[Text | Document], findings: Iterable[Findings]) -> pa.Table:
    """The same for `factor_spans`."""
    names = ["document_id", "position", "page", "section", "segment", "text", "sentence_id", "start_char", "end_char"]
    names += ["text_key", "label", "sign", "polarity", "metric", "amount_yen", "change_pct"]
    rows = []
    for text, found in zip(texts, findings, strict=True):
        for factor in found.factors:
            sentence, place = text.sentences[factor.span.position], _place(text, factor.span)
            where = (text.document_id, factor.span.position, sentence.page, sentence.section, sentence.segment)
            what = (factor.label, factor.sign, factor.polarity, factor.metric, factor.amount_yen, factor.change_pct)
            rows.append((*where, *place, fold(place[0]), *what))
    return _table(FACTOR_SPANS, names, rows)


def complete(table: Table, rows: pa.Table, documents: pa.Table | None = None, **columns: Any) -> pa.Table:
    """Rows with all of a table's columns: their own, the given arrays or constants, then their documents'."""
    places = pc.index_in(rows["document_id"], documents["document_id"]) if documents is not None else None
    inherited = {column.name for column in DOCUMENT_CONTEXT} | {"url"}
    arrays = []
    for column in table.columns:
        if column.name in columns:
            value = columns[column.name]
            is_array = isinstance(value, pa.Array | pa.ChunkedArray)
            arrays.append(value if is_array else pa.repeat(pa.scalar(value, column.type), len(rows)))
        elif documents is not None and column.name in inherited:
            arrays.append(documents[column.name].take(places))
        else:
            arrays.append(rows[column.name])
    return pa.table(arrays, schema=table.schema)
