"""The method of Nishimura, Sakaji and Izumi: an effect links to a later cause whose words are similar enough."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingaflow.chains import vectors
from ingaflow.chains.options import LinkOptions
from ingaflow.chains.vectors import Encoded, content_words
from ingaflow.chains.walk import Bounds, Node
from ingaflow.japanese.normalize import normalize
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, CHAIN_LINKS

_BLOCK = 512  # spans compared with a quarter at a time


@dataclass(frozen=True)
class _Quarter:
    """A quarter's pairs in the order of their ids."""

    ids: np.ndarray
    days: np.ndarray
    words: np.ndarray  # in the shorter of cause and effect
    sides: dict[str, Encoded]

    def candidates(self, options: LinkOptions) -> np.ndarray:
        """Section 3.2: only a pair with β words on each side is added to a chain."""
        return np.flatnonzero(self.words >= options.min_words)


def _quarter(lake: Lake, quarter: str, model: Path) -> _Quarter:
    return _encoded(lake.address, quarter, model, partitions.stored_fingerprint(lake, CAUSAL_PAIRS, quarter))


@lru_cache(maxsize=12)
def _encoded(address: str, quarter: str, model: Path, fingerprint: str | None) -> _Quarter:
    columns = ("pair_id", "published_on", "cause", "subject", "effect")
    pairs = partitions.read(Lake(address), CAUSAL_PAIRS, quarter, columns).sort_by("pair_id").to_pydict()
    causes = [content_words(text) for text in pairs["cause"]]
    effects = [content_words((a or "") + b) for a, b in zip(pairs["subject"], pairs["effect"], strict=True)]
    encode = vectors.load(model).encode
    return _Quarter(
        np.array(pairs["pair_id"], object),
        np.array(pairs["published_on"], "datetime64[D]"),
        np.minimum([len(words) for words in causes], [len(words) for words in effects]),
        {"cause": encode(causes), "effect": encode(effects)},
    )


def _scores(
    spans: Encoded, days: np.ndarray, others: Encoded, their_days: np.ndarray, toward: str, options: LinkOptions
) -> Iterator[tuple[int, np.ndarray]]:
    """For blocks of `spans`, the first row and the scores against `others`; -1 where there is no link."""
    for start in range(0, len(days), _BLOCK):
        scores = spans[start : start + _BLOCK].similarity(others)
        gaps = (their_days[None, :] - days[start : start + _BLOCK, None]).astype(np.int32)
        gaps *= 1 if toward == "effects" else -1
        scores[(gaps <= 0) | (gaps > options.window_days) | (scores < np.float32(options.least_score))] = -1
        yield start, scores


def best_links(lake: Lake, window: Sequence[str], model: Path, options: LinkOptions) -> pa.Table:
    """The rows of `chain_links` for the last quarter of `window`."""
    later, links = _quarter(lake, window[-1], model), []
    for name in window:
        earlier = _quarter(lake, name, model)
        rows = earlier.candidates(options)
        effects, days = earlier.sides["effect"][rows], earlier.days[rows]
        for start, scores in _scores(later.sides["cause"], later.days, effects, days, "causes", options):
            for to, line in enumerate(scores, start):
                found = np.flatnonzero(line >= 0)
                best = found[np.argsort(-line[found], kind="stable")[: options.links_per_pair]]
                links += [(to, -round(float(line[at]), 3), earlier.ids[rows[at]], days[at].item()) for at in best]
    kept: list[tuple[str, str, date, date, float, None]] = []
    for to, score, from_id, day in sorted(links):
        if len(kept) < options.links_per_pair or kept[-options.links_per_pair][1] != later.ids[to]:
            kept.append((from_id, later.ids[to], day, later.days[to].item(), -score, None))
    schema = CHAIN_LINKS.schema
    return pa.Table.from_pylist([dict(zip(schema.names, row, strict=True)) for row in kept], schema)


@dataclass(frozen=True)
class Similarity:
    """Sections 3.2 to 3.4 as a walk's method. It encodes the quarters that the walk reaches."""

    lake: Lake
    model: Path
    bounds: Bounds

    def of_phrase(self, text: str, limit: int) -> list[Node]:
        """A phrase has no date, so it is compared with the window that ends at the newest pair."""
        newest = self._newest()
        if newest is None:
            return []
        span = vectors.load(self.model).encode([content_words(normalize(text))])
        after = newest + timedelta(1)
        first = max(after - timedelta(self.bounds.options.window_days), self.bounds.first)
        return self._nearest(span, [None], [after], "causes", (first, newest), set(), limit)

    def step(self, frontier: Sequence[Node], seen: Sequence[Node], limit: int) -> list[Node]:
        best: dict[str, Node] = {}
        passed = {node.pair_id for node in seen}
        for name in sorted({partitions.quarter_of(node.published_on) for node in frontier}):
            quarter = _quarter(self.lake, name, self.model)
            nodes = sorted(node[:2] for node in frontier if partitions.quarter_of(node.published_on) == name)
            ids, days = [pair_id for pair_id, _ in nodes], [day for _, day in nodes]
            spans = quarter.sides[self.bounds.far][np.searchsorted(quarter.ids, ids)]
            reach = self.bounds.reach([Node(*node) for node in nodes])
            for node in self._nearest(spans, ids, days, self.bounds.toward, reach, passed, limit):
                best[node.pair_id] = min(node, best.get(node.pair_id, node), key=_rank)
        return sorted(best.values(), key=_rank)[:limit]

    def _nearest(
        self,
        spans: Encoded,
        ids: Sequence[str | None],
        days: Sequence[date],
        toward: str,
        reach: tuple[date, date],
        passed: set[str],
        limit: int,
    ) -> list[Node]:
        """The pairs published within `reach` that link to one of the spans, each by its best link."""
        found, options = [], self.bounds.options
        first, last = np.array(reach, "datetime64[D]")
        for name in self._quarters(*reach):
            quarter = _quarter(self.lake, name, self.model)
            rows = quarter.candidates(options)
            rows = rows[(quarter.days[rows] >= first) & (quarter.days[rows] <= last)]
            top, parent = np.full(len(rows), -1, np.float32), np.zeros(len(rows), int)
            others = quarter.sides[self.bounds.near][rows], quarter.days[rows]
            for start, scores in _scores(spans, np.array(days, "datetime64[D]"), *others, toward, options):
                highest = scores.max(axis=0)
                parent = np.where(highest > top, start + scores.argmax(axis=0), parent)
                top = np.maximum(top, highest)
            found += [
                Node(quarter.ids[rows[at]], quarter.days[rows[at]].item(), ids[parent[at]], round(float(top[at]), 3))
                for at in np.flatnonzero(top >= 0)
                if quarter.ids[rows[at]] not in passed
            ]
        return sorted(found, key=_rank)[:limit]

    def _quarters(self, first: date, last: date) -> list[str]:
        published = partitions.quarters(self.lake, CAUSAL_PAIRS)
        return [name for name in published if partitions.quarter_of(first) <= name <= partitions.quarter_of(last)]

    def _newest(self) -> date | None:
        for name in reversed(self._quarters(self.bounds.first, self.bounds.last)):
            days = partitions.read(self.lake, CAUSAL_PAIRS, name, ["published_on"])["published_on"]
            if newest := pc.max(days.filter(pc.less_equal(days, self.bounds.last))).as_py():
                return newest
        return None


def _rank(node: Node) -> tuple[float, str, str]:
    return -(node.score or 0), node.pair_id, node.parent_id or ""
