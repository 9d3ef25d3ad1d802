"""What the company list and the feed list have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import fold
from ingaflow.japanese.spreadsheet import Row

MAX_BYTES = 50 * 2**20

_BLANK = ("", "-", "―", "ー", "n/a", "#n/a", "na", "nan", "null", "none", "なし")
_YES = ("yes", "y", "true", "t", "1", "1.0", "on", "○", "〇", "◯", "●", "✓", "はい", "有", "あり", "要")
_NO = ("no", "n", "false", "f", "0", "0.0", "off", "×", "いいえ", "無", "なし", "不要")


@contextmanager
def naming(path: object, what: str) -> Iterator[None]:
    """Say which file a refusal is about."""
    try:
        yield
    except IngaflowError as error:
        raise IngaflowError(f"cannot read the {what} {path}: {error}") from None
    except OSError as error:
        raise IngaflowError(f"cannot read the {what} {path}: {error.strerror}") from None


def contents(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise IngaflowError(f"it is larger than {MAX_BYTES >> 20} MB")
    return data


def is_blank(cell: str) -> bool:
    return fold(cell) in _BLANK


def is_yes(row: Row, column: str, default: bool) -> bool:
    text = fold(row.cells.get(column, ""))
    if text in _YES or text in _NO:
        return text in _YES
    if not is_blank(text):
        raise IngaflowError(f"line {row.line}: `{column}` is {row.cells[column]!r}; write yes or no")
    return default
