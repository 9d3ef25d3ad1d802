"""Files in the data folder, local or remote. Every write appears whole or not at all."""

import glob
import io
import json
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import IO, TYPE_CHECKING, Any

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq

from ingaflow.errors import IngaflowError

if TYPE_CHECKING:
    import duckdb

FORMAT_VERSION = 1
_FORMAT = "format.json"


class Lake:
    """One data folder. Paths given to its methods are relative to it."""

    def __init__(self, data: "str | os.PathLike[str] | None" = None) -> None:
        self.address = os.fspath(data or os.environ.get("INGAFLOW_DATA") or "data")
        # Other processes write here too, so listings are never cached.
        try:
            self.fs, self.root = fsspec.url_to_fs(self.address, use_listings_cache=False)
        except (ImportError, ValueError) as error:  # no driver for that kind of address, or no such kind
            raise IngaflowError(f"cannot open the lake at {self.address}: {error}") from error
        self.is_local = "file" in self.fs.protocol
        if self.is_local:
            self.address = self.root
            if self.fs.isfile(self.root):
                raise IngaflowError(f"{self.address} is a file: the lake is a folder")
        found = self.read_json(_FORMAT, {}).get("version", FORMAT_VERSION)
        if found > FORMAT_VERSION:
            raise IngaflowError(f"{self.address} has format {found}, newer than {FORMAT_VERSION}: upgrade ingaflow")

    def __reduce__(self) -> tuple[type["Lake"], tuple[str]]:
        return Lake, (self.address,)

    def create(self) -> "Lake":
        """Mark the folder as a lake, unless it is one."""
        if not self.exists(_FORMAT):
            self.write_json(_FORMAT, {"version": FORMAT_VERSION})
        return self

    def require(self) -> "Lake":
        """Refuse a folder that is no lake, so that a mistyped `--data` is not taken for an empty answer."""
        if not self.exists(_FORMAT):
            raise IngaflowError(f"no lake at {self.address}: fill one with `ingaflow run INPUT`, or give --data")
        return self

    def path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def url(self, name: str) -> str:
        """The address by which a connection from `duckdb()` reads a file. Only `name` may be a pattern."""
        return f"{glob.escape(self.root)}/{name}" if self.is_local else self.fs.unstrip_protocol(self.path(name))

    def exists(self, name: str) -> bool:
        return bool(self.fs.exists(self.path(name)))

    def list(self, folder: str) -> list[str]:
        """The sorted names in a folder; none when it is missing."""
        try:
            return sorted(path.rpartition("/")[2] for path in self.fs.ls(self.path(folder), detail=False))
        except FileNotFoundError:
            return []

    def modified(self, folder: str) -> dict[str, float]:
        """When each file in and below a folder was written, in seconds since the epoch."""
        times = {}
        for path, info in self.fs.find(self.path(folder), detail=True).items():
            when = info.get("mtime") or info.get("LastModified") or self.fs.modified(path)
            times[path.removeprefix(f"{self.root}/")] = when if isinstance(when, float) else when.timestamp()
        return times

    def remove(self, name: str) -> None:
        """Delete a file or a folder, if it is there."""
        with suppress(FileNotFoundError):
            self.fs.rm(self.path(name), recursive=True)

    def open(self, name: str) -> IO[bytes]:
        return self.fs.open(self.path(name), "rb")

    @contextmanager
    def replace(self, name: str, durable: bool = True) -> Iterator[IO[bytes]]:
        """A file to write, which takes the name by one rename or PUT when the block ends well."""
        target = self.path(name)
        if not self.is_local:
            buffer = io.BytesIO()
            yield buffer
            self.fs.pipe_file(target, buffer.getvalue())
            return
        draft = self.path(f"work/drafts/{uuid.uuid4().hex}")
        for path in (draft, target):
            self.fs.makedirs(path.rpartition("/")[0], exist_ok=True)
        try:
            with self.fs.open(draft, "wb") as file:
                yield file
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            self.fs.mv(draft, target)
        except BaseException:
            with suppress(FileNotFoundError):
                self.fs.rm_file(draft)
            raise

    def read_bytes(self, name: str) -> bytes:
        return bytes(self.fs.cat_file(self.path(name)))

    def write_bytes(self, name: str, data: bytes) -> None:
        with self.replace(name) as file:
            file.write(data)

    def read_json(self, name: str, default: Any = None) -> Any:
        try:
            return json.loads(self.read_bytes(name))
        except FileNotFoundError:
            return default

    def write_json(self, name: str, value: Any) -> None:
        self.write_bytes(name, json.dumps(value, ensure_ascii=False, sort_keys=True, default=str).encode())

    def read_parquet(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with self.open(name) as file:
            return pq.ParquetFile(file).read(columns, use_threads=False)

    def write_parquet(self, name: str, rows: pa.Table) -> None:
        with self.replace(name) as file:
            pq.write_table(rows, file, compression="zstd", row_group_size=65_536)

    def duckdb(self) -> "duckdb.DuckDBPyConnection":
        """A new in-memory connection that can read this lake's files."""
        import duckdb

        connection = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})
        connection.execute("SET TimeZone = 'Asia/Tokyo'; SET enable_progress_bar = false")
        if not self.is_local:
            connection.register_filesystem(self.fs)
        return connection

    def lock(self, name: str) -> AbstractContextManager[object]:
        """Wait for a lock that holds across processes and machines, and that a dead holder gives up."""
        from ingaflow.lake.locks import lock

        return lock(self, name)
