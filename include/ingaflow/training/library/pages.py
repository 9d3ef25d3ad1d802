"""Saved pages in `library/` and `not_library/` folders, split so that no site is on both sides."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import networkx as nx

from ingaflow.errors import IngaflowError
from ingaflow.japanese.encoding import decode
from ingaflow.japanese.normalize import fold
from ingaflow.sources.site.library import features
from ingaflow.sources.site.page import Page
from ingaflow.sources.web.urls import site_of

CLASSES = {"library": True, "not_library": False}
TEST_SHARE = 0.3
_SAVED_AT = "http://saved.invalid/"  # a saved page does not say where it was
_OWN_DOMAIN_PAGES = 4  # a domain that more pages link to is a service, and no company's own
_COPYRIGHT = re.compile(r"(?:copyright|©)(?:[^a-z]|\(c\)|copyright){0,20}([a-z]{8})")


@dataclass(frozen=True)
class Example:
    path: Path
    is_library: bool
    site: str
    features: dict[str, float]

    @property
    def is_test(self) -> bool:
        return hashlib.sha256(self.site.encode()).digest()[0] < 256 * TEST_SHARE


def load(folders: Iterable[Path]) -> list[Example]:
    """The pages of folders that hold the two classes, directly or under `ir_pages/`."""
    classes = [
        (root / name, label) for top in folders for root in (top, top / "ir_pages") for name, label in CLASSES.items()
    ]
    labels = {path: label for folder, label in classes for path in sorted(folder.glob("*.htm*"))}
    if len(set(labels.values())) < 2:
        raise IngaflowError("give --corpus a folder with saved HTML pages in library/ and in not_library/")
    found, marks = {}, {}
    for path in labels:
        page = Page(decode(path.read_bytes()), _SAVED_AT)
        found[path], marks[path] = features(page), _marks(page)
    sites = _sites(marks)
    return [Example(path, label, sites[path], found[path]) for path, label in labels.items()]


def _marks(page: Page) -> set[str]:
    """What pages of one site share: a domain, the holder of the copyright, a title."""
    domains = {site_of(link.url) for link in page.links} - {site_of(_SAVED_AT)}
    return {*domains, *(f"©{holder}" for holder in _COPYRIGHT.findall(page.text)), fold(page.title)} - {""}


def _sites(marks: dict[Path, set[str]]) -> dict[Path, str]:
    counts = Counter(mark for page in marks.values() for mark in page)
    graph = nx.Graph()
    graph.add_nodes_from(marks)
    graph.add_edges_from((path, mark) for path in marks for mark in marks[path] if counts[mark] <= _OWN_DOMAIN_PAGES)
    sites: dict[Path, str] = {}
    for group in nx.connected_components(graph):
        paths = [node for node in group if isinstance(node, Path)]
        sites |= dict.fromkeys(paths, min(f"{path.parent.name}/{path.name}" for path in paths))
    return sites
