"""The sentences and documents that rows of an answer came from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ingaflow.lake.partitions import quarter_of
from ingaflow.lake.tables import DOCUMENTS, SENTENCES
from ingaflow.query.filters import is_one_of

if TYPE_CHECKING:
    import duckdb

Row = dict[str, Any]
TABLES = (DOCUMENTS, SENTENCES)
DOCUMENT_COLUMNS = ("sha256", "format", "title", "source", "url")


def sentence_ids(pair: Mapping[str, Any]) -> list[str]:
    """The one or two sentences of a pair, in reading order."""
    ids = {pair.get(f"{part}sentence_id") for part in ("", "cause_", "effect_", "subject_")}
    return sorted(filter(None, ids), key=lambda each: (len(each), each))


def with_evidence(connection: "duckdb.DuckDBPyConnection", rows: Sequence[Row]) -> list[Row]:
    """Each pair with its `sentences` (id → text) and with where its document came from."""
    quarters = {quarter_of(row["published_on"]) for row in rows}
    wanted = {each for row in rows for each in sentence_ids(row)}
    texts = _look_up(connection, "sentences", "sentence_id", wanted, ("text",), quarters)
    documents = _look_up(
        connection, "documents", "document_id", {row["document_id"] for row in rows}, DOCUMENT_COLUMNS, quarters
    )
    # A quarter's files are swapped one at a time, so during a run a row may briefly lack either.
    return [
        {
            **row,
            **documents.get(row["document_id"], dict.fromkeys(DOCUMENT_COLUMNS)),
            "sentences": {each: texts[each]["text"] for each in sentence_ids(row) if each in texts},
        }
        for row in rows
    ]


def _look_up(
    connection: "duckdb.DuckDBPyConnection",
    table: str,
    key: str,
    wanted: Iterable[str],
    columns: Sequence[str],
    quarters: Iterable[str],
) -> dict[str, Row]:
    where = is_one_of("quarter", quarters) & is_one_of(key, wanted)
    found = connection.sql(f"SELECT {key}, {', '.join(columns)} FROM {table} WHERE {where.sql}", params=where.values)
    return {row[0]: dict(zip(columns, row[1:], strict=True)) for row in found.fetchall()}
