"""The shipped models, one folder and one card each. A user's model folder has the same layout."""

import hashlib
from pathlib import Path

from ingaflow.errors import IngaflowError

SHIPPED = Path(__file__).parent


def check(model: Path) -> None:
    """Refuse a folder that holds no model, which would otherwise pass for the shipped one."""
    parts = sorted(part.name for part in SHIPPED.iterdir() if part.is_dir() and part.name != "__pycache__")
    if not any((model / part).is_dir() for part in parts):
        raise IngaflowError(f"{model} is no model folder: it has none of the folders {', '.join(parts)}")


def locate(part: str, model: Path | None = None) -> Path:
    """The folder of one part (`tagger`, say): the user's where their model has it, else the shipped one."""
    if model is not None:
        check(model)
        if (model / part).is_dir():
            return model / part
    return SHIPPED / part


def version(*folders: Path) -> str:
    """A name for the content of model folders. Cards do not count."""
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix not in (".md", ".pyc"):
                digest.update(path.relative_to(folder).as_posix().encode())
                digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
