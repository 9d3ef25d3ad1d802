"""Names for inputs and code, by which a step tells current output from stale."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def fingerprint(*inputs: object) -> str:
    """A short hash of JSON-like values."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()[:16]


@cache
def code_version(*parts: str) -> str:
    """A hash of files and folders of this package, so that an upgrade rebuilds what it can change."""
    digest = hashlib.sha256()
    for part in parts:
        root = _PACKAGE / part
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if path.is_file() and path.suffix not in (".pyc", ".md"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
