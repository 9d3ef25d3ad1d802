"""What must hold of rows before they are published."""

import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.errors import IngaflowError
from ingaflow.lake.tables import Table


class CheckError(IngaflowError):
    """Rows break their table's rules. The published files are left as they were."""


def conform(table: Table, rows: pa.Table) -> pa.Table:
    """The rows in the declared schema, once columns, nulls, values and keys are as declared."""
    if odd := set(rows.column_names) ^ set(table.schema.names):
        raise CheckError(f"{table.name}: missing or undeclared columns: {', '.join(sorted(odd))}")
    rows = rows.select(table.schema.names).cast(table.schema)
    for column in table.columns:
        values = rows[column.name]
        if column.required and values.null_count:
            raise CheckError(f"{table.name}.{column.name} is null in {values.null_count} rows")
        if column.values and (odd := set(pc.unique(values).to_pylist()) - {None, *column.values}):
            raise CheckError(f"{table.name}.{column.name} has undeclared values: {', '.join(sorted(odd))}")
    if repeated := len(rows) - len(rows.group_by(table.key, use_threads=False).aggregate([])):
        raise CheckError(f"{table.name}: {repeated} rows repeat a key ({', '.join(table.key)})")
    return rows
