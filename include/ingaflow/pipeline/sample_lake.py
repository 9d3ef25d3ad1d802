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


@contextmanager
def for_sample(data: str | None = None) -> Iterator[Lake]:
    """A lake for the sample. One that holds real documents is never used."""
    lake, is_default = Lake(data), not (data or os.environ.get("INGAFLOW_DATA"))
    if is_default and _is_real(lake):
        lake, is_default = Lake(ASIDE), False
    if _is_real(lake):
        raise IngaflowError(f"{lake.address} holds real documents: give the sample another folder")
    lake.create().write_json(_MARK, {"gives_way": False})
    yield lake
    lake.write_json(_MARK, {"gives_way": is_default})


def make_way(lake: Lake) -> None:
    """Before real documents come: a sample that went to the default folder moves aside."""
    if not lake.read_json(_MARK, {}).get("gives_way"):
        return
    aside = Path(lake.root).with_name(ASIDE)
    if Lake(aside).exists(_MARK):
        aside = next(path for n in range(2, 1000) if not (path := aside.with_name(f"{ASIDE}-{n}")).exists())
    lake.write_json(_MARK, {"gives_way": False})
    aside.mkdir(exist_ok=True)
    for name in {"tables", "raw", "catalogue"}.intersection(lake.list("")):
        shutil.move(lake.path(name), aside / name)
    Lake(aside).create()
    log.info("moved the fictional sample to %s, so that %s holds only your documents", aside, lake.address)


def _is_real(lake: Lake) -> bool:
    return bool(lake.list(ARRIVALS)) and not lake.exists(_MARK)
