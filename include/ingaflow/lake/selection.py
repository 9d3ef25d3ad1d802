"""The model that a lake uses. It is kept in the lake, so that every worker and every query agrees on it."""

import os
import shutil
import tempfile
from pathlib import Path

from ingaflow import models
from ingaflow.errors import IngaflowError
from ingaflow.lake.store import Lake

_SELECTED = "models/selected.json"


def select_model(lake: Lake, model: Path | None) -> None:
    """Copy a model folder into the lake and use it from now on. None goes back to the shipped models."""
    if model is None:
        lake.create().remove(_SELECTED)
        return
    models.check(model)
    version = models.version(model)
    files = [path.relative_to(model).as_posix() for path in sorted(model.rglob("*")) if path.is_file()]
    for name in files:
        lake.create().write_bytes(f"models/{version}/{name}", (model / name).read_bytes())
    lake.write_json(_SELECTED, {"version": version})


def selected_model(lake: Lake) -> Path | None:
    """The selected model as a local folder; None for the shipped models."""
    selected = lake.read_json(_SELECTED)
    if selected is None:
        return None
    stored = f"models/{selected['version']}"
    if not lake.exists(stored):
        raise IngaflowError(f"the selected model is gone from {lake.address}/{stored}: run `ingaflow select` again")
    if lake.is_local:
        return Path(lake.path(stored))
    copy = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ingaflow" / stored
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=copy.parent))
        lake.fs.get(f"{lake.path(stored)}/", f"{draft}/", recursive=True)
        try:
            draft.rename(copy)
        except OSError:  # another worker was faster
            shutil.rmtree(draft)
    return copy
