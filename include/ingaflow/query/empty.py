"""Whether an answer is empty because the lake is, in which case no advice on the question helps."""

from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, DOCUMENTS, Table


def has_rows(lake: Lake, table: Table) -> bool:
    """A backfill publishes empty quarters too, so a file proves nothing."""
    files = reversed(partitions.quarters(lake, table))
    return any(len(partitions.read(lake, table, quarter, ["document_id"])) for quarter in files)


def why_no_documents(lake: Lake) -> str | None:
    if has_rows(lake, DOCUMENTS):
        return None
    return f"{lake.address} holds no documents yet: add some with `ingaflow run INPUT`, or try `ingaflow demo`"


def why_no_pairs(lake: Lake) -> str | None:
    if has_rows(lake, CAUSAL_PAIRS):
        return None
    return why_no_documents(lake) or f"no document in {lake.address} gave a pair; `ingaflow status` shows what it holds"
