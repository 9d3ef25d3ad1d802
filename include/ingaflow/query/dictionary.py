"""The data dictionary, from the table declarations: `python -m ingaflow.query.dictionary > docs/tables.md`."""

from collections.abc import Iterator

from ingaflow.lake import tables
from ingaflow.lake.partitions import file_of

_TYPES = {
    tables.TEXT: "text",
    tables.INT: "integer",
    tables.LONG: "big integer",
    tables.REAL: "real",
    tables.BOOL: "boolean",
    tables.DATE: "date",
    tables.TIME: "timestamp",
}
_OPENING = """# Tables

Generated from `include/ingaflow/lake/tables.py` by `python -m ingaflow.query.dictionary > docs/tables.md`.

A table is one Parquet file for each calendar quarter of publication in Japan; rows with no date are in
`quarter=undated`. Readers that know Hive partitions, as DuckDB does, add the column `quarter`. A type that ends in `?`
may be null. [Querying](querying.md) shows how to read the tables, and describes the views `coverage` and
`source_outcomes`.
"""


def dictionary() -> str:
    return "\n".join(_lines())


def _lines() -> Iterator[str]:
    yield _OPENING
    yield "| table | a row is |\n|---|---|"
    for table in tables.TABLES.values():
        yield f"| [`{table.name}`](#{table.name}) | {table.description} |"
    for table in tables.TABLES.values():
        yield f"\n## {table.name}\n"
        yield f"`{file_of(table, '*')}`, with the key {_quoted(table.key)}.\n"
        yield "| column | type | meaning |\n|---|---|---|"
        for column in table.columns:
            kind = _TYPES.get(column.type) or f"list of {_TYPES[column.type.value_type]}"
            values = f" One of {_quoted(column.values)}." if column.values else ""
            yield f"| `{column.name}` | {kind}{'' if column.required else '?'} | {column.description}{values} |"


def _quoted(names: tuple[str, ...]) -> str:
    return ", ".join(f"`{name}`" if name else "the empty text" for name in names)


if __name__ == "__main__":
    print(dictionary())
