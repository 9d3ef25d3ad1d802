"""Files and folders on this machine, with what their manifests say."""

import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ingaflow.errors import IngaflowError
from ingaflow.plural import counted
from ingaflow.records import Arrival, Facts, Status

log = logging.getLogger(__name__)

MANIFEST = "manifest.csv"
MAX_FILE_BYTES = 512 << 20
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx", MANIFEST)


class Refused(Exception):
    """A file's bytes cannot be had."""

    def __init__(self, status: Status, reason: str) -> None:
        self.status, self.reason = status, reason


def find(
    inputs: Iterable[str | Path], source: str = "local", columns: Mapping[str, str] | None = None, skip: str = ""
) -> list[Arrival]:
    """An arrival for each file in and below the inputs, but for hidden ones and the folder `skip`."""
    arrivals: list[Arrival] = []
    manifests = _Manifests()
    for given in inputs:
        top = Path(given).absolute()
        if not top.exists():
            raise IngaflowError(f"no such file or folder: {given}")
        top = top.resolve() if top.is_dir() else top.parent.resolve() / top.name
        manifests.read_above(top if top.is_dir() else top.parent)
        root = top if top.is_dir() else top.parent
        before = len(arrivals)
        for path in _walk(top, manifests, {Path(skip).resolve()} if skip else set()):
            name = _printable(path.relative_to(root).as_posix())
            facts = manifests.facts.get(_composed(path), Facts())
            arrivals.append(Arrival(source, path.as_uri(), name, facts, columns=columns or {}, stamp=_stamp(path)))
        if len(arrivals) == before:
            log.warning("%s holds no files", given)
    return arrivals


def size(arrival: Arrival) -> int:
    return int(arrival.stamp.partition(":")[0] or 0)


def load(arrival: Arrival) -> bytes:
    """The bytes of a file that `find` gave."""
    from urllib.parse import unquote_to_bytes

    path = Path(os.fsdecode(unquote_to_bytes(arrival.origin.removeprefix("file://"))))
    try:
        if (length := path.stat().st_size) > MAX_FILE_BYTES:
            raise Refused(
                "too_large", f"{length >> 20} MB is over the limit of {MAX_FILE_BYTES >> 20} MB: split the file"
            )
        if not path.is_file():
            raise Refused("unreadable", "a folder that may not be opened" if path.is_dir() else "not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise Refused("unreadable", error.strerror or str(error)) from error


def _walk(path: Path, manifests: "_Manifests", seen: set[Path]) -> Iterator[Path]:
    if not (path.is_dir() and os.access(path, os.R_OK | os.X_OK)):
        if path.name.lower() != MANIFEST:
            yield path
    elif path.resolve() not in seen:  # a link may lead back up
        seen.add(path.resolve())
        manifests.read(path)
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "~$")) and child.name.lower() not in _CLUTTER:
                yield from _walk(child, manifests, seen)


def _composed(path: Path) -> str:
    """A Mac writes ガ in a file's name as カ and a mark."""
    return unicodedata.normalize("NFC", os.path.normpath(path))


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _printable(name: str) -> str:
    """A name from a Windows zip may not be UTF-8."""
    return os.fsencode(name).decode(errors="replace")


class _Manifests:
    """What the manifests say of each path. The nearest manifest wins."""

    def __init__(self) -> None:
        self.facts: dict[str, Facts] = {}
        self._folders: set[Path] = set()

    def read_above(self, folder: Path) -> None:
        for parent in reversed(folder.parents):
            try:
                self.read(parent)
            except IngaflowError as error:  # so far up, it may well be another program's file
                log.warning("ignoring %s", error)
        self.read(folder)

    def read(self, folder: Path) -> None:
        if folder in self._folders:
            return
        self._folders.add(folder)
        for manifest in folder.glob("".join(f"[{letter}{letter.upper()}]" for letter in MANIFEST)):
            from ingaflow.sources.manifest import read_manifest

            said = {_composed(folder / name): facts for name, facts in read_manifest(manifest).items()}
            if absent := [
                path
                for path in said
                if not any(Path(unicodedata.normalize(form, path)).exists() for form in ("NFC", "NFD"))
            ]:
                files = counted(len(absent), "file that is", "files that are")
                log.warning("%s names %s not there, such as %s", manifest, files, absent[0])
            self.facts |= said
