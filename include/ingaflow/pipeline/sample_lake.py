"""Keeps the sample's fictional companies apart from real ones, though both start in `./data`."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingaflow.errors import IngaflowError
from ingaflow.lake.raw import ARRIVALS
from ingaflow.lake.store import Lake

log = logging.getLogger(__name__)
_MARK = "catalogue/sample.json"
ASIDE = "demo-data"
_being_filled: set[str] = set()


@contextmanager
def for_sample(data: str | None = None) -> Iterator[Lake]:
    """A lake for the sample. One that holds real documents is never used."""
    lake, is_default = Lake(data), not (data or os.environ.get("INGAFLOW_DATA"))
    if is_default and _is_real(lake):
        lake, is_default = Lake(ASIDE), False
    if _is_real(lake):
        raise IngaflowError(f"{lake.address} holds real documents: give the sample another folder")
    lake.create().write_json(_MARK, {"gives_way": is_default})
    _being_filled.add(lake.address)
    try:
        yield lake
    finally:
        _being_filled.remove(lake.address)


def make_way(lake: Lake) -> None:
    """Before real documents come: a sample that went to the default folder moves aside."""
    if lake.address in _being_filled or not (mark := lake.read_json(_MARK)):
        return
    if not mark["gives_way"]:
        lake.remove(_MARK)  # the user chose this folder for both, and it is a real lake from now on
        return
    aside = Path(lake.root).with_name(ASIDE)
    if aside.exists():
        aside = next(path for n in range(2, 1000) if not (path := aside.with_name(f"{ASIDE}-{n}")).exists())
    aside.mkdir()
    for name in ("tables", "raw", "catalogue"):  # the mark goes last
        if lake.exists(name):
            shutil.move(lake.path(name), aside / name)
    Lake(aside).create().write_json(_MARK, {"gives_way": False})
    log.info("moved the fictional sample to %s, so that %s holds only your documents", aside, lake.address)


def _is_real(lake: Lake) -> bool:
    return bool(lake.list(ARRIVALS)) and not lake.exists(_MARK)
