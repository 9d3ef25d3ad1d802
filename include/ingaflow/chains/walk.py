"""Rounds of links away from a start. Each pair is reached once and dates only move one way, so there is no cycle."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple, Protocol

import pyarrow as pa

from ingaflow.chains.matching import BROADER, IDENTITY, closeness, linkable, same_event
from ingaflow.chains.options import LinkOptions
from ingaflow.chains.phrases import phrase_of
from ingaflow.errors import IngaflowError
from ingaflow.lake.partitions import quarter_of

if TYPE_CHECKING:
    import duckdb

MOST_LINKS = 200_000
_STRAY_RATIO = 20  # a story with this many times less support than its event's best is a stray
_WITNESSES = 3  # unless this many documents tell it
# One misread pair can be the parent of hundreds, so one whose story no other document tells counts this much less.
_ALONE = 0.3
_SURE_PARENT = 0.9  # and is no parent unless its weight then still reaches this share of the threshold


class Node(NamedTuple):
    """A pair, and the link by which a walk reached it."""

    pair_id: str
    published_on: date
    parent_id: str | None = None
    score: float | None = None
    event: str | None = None
    support: int | None = None
    claim: int | None = None
    sentence_id: str | None = None
    is_stray: bool = False  # few of the many who name the event say this of it
    path: tuple[str, ...] = ()  # the events passed on the way here
    depth: int = 0


@dataclass(frozen=True)
class Bounds:
    """Which way a walk goes, and between which days."""

    toward: str
    first: date
    last: date
    options: LinkOptions

    @property
    def near(self) -> str:
        """The side of a pair by which a walk enters it."""
        return "cause" if self.toward == "effects" else "effect"

    @property
    def far(self) -> str:
        return "effect" if self.toward == "effects" else "cause"

    def reach(self, nodes: Sequence[Node]) -> tuple[date, date]:
        """The days on which a pair that links to one of these can have been published."""
        days, window = [node.published_on for node in nodes], timedelta(self.options.window_days)
        if self.toward == "effects":
            return min(days), min(max(days) + window, self.last)
        return max(min(days) - window, self.first), max(days)


class Method(Protocol):
    """A way to link pairs. Each call gives its best nodes first, and at most `limit` of them."""

    def of_phrase(self, text: str, limit: int) -> list[Node]: ...

    def step(self, frontier: Sequence[Node], seen: Sequence[Node], limit: int) -> list[Node]: ...


def walk(method: Method, start: str | Sequence[Node], depth: int, width: int | None) -> tuple[list[Node], bool]:
    """The nodes in depth-first order, and whether `width` left any out. It doubles with each round."""
    seen = [] if isinstance(start, str) else list(start)
    frontier, cut = list(seen), False
    for round_ in range(max((node.depth for node in seen), default=0), depth):
        room = MOST_LINKS - len(seen)
        limit = room if width is None else min(room, width << min(round_, 20))
        if isinstance(start, str) and not round_:
            found = method.of_phrase(start, limit + 1)
        elif frontier:
            found = method.step(frontier, seen, limit + 1)
        else:
            break
        if len(found) > room:
            raise IngaflowError(f"the chain has more than {MOST_LINKS:,} links: give a smaller depth or width")
        cut |= len(found) > limit
        seen += (kept := [node._replace(depth=round_ + 1) for node in found[:limit]])
        frontier = [node for node in kept if not node.is_stray]
    return _depth_first(seen), cut


def _depth_first(nodes: Sequence[Node]) -> list[Node]:
    """Among siblings, those that lead furthest come first."""
    reach: dict[str | None, int] = {}
    for node in reversed(nodes):
        reach[node.parent_id] = max(reach.get(node.parent_id, 0), reach.setdefault(node.pair_id, node.depth))
    places: dict[str | None, tuple[int, ...]] = {None: ()}
    for place, node in enumerate(nodes):
        places[node.pair_id] = (*places[node.parent_id], -reach[node.pair_id], place)
    return sorted(nodes, key=lambda node: places[node.pair_id])


def between(first: date, last: date) -> str:
    """Rows of those days. The bounds on `quarter` spare the other quarters' files."""
    return f"{_quarters_of([(first, last)])} AND published_on BETWEEN '{first}' AND '{last}'"


def _quarters_of(periods: Iterable[tuple[date, date]]) -> str:
    ranges = {f"quarter BETWEEN '{quarter_of(first)}' AND '{quarter_of(last)}'" for first, last in periods}
    return f"({' OR '.join(sorted(ranges))})"


@dataclass(frozen=True)
class SameEvent:
    """The default method, over the connection's `events`."""

    connection: "duckdb.DuckDBPyConnection"
    bounds: Bounds
    selective: bool  # one pair of a sentence, which often holds one inside another; and no doubtful link

    def of_phrase(self, text: str, limit: int) -> list[Node]:
        """A phrase has no date, so its latest episode comes first; toward effects, from that episode's start."""
        bounds = self.bounds
        rows = f"side = '{bounds.near}' AND NOT is_repeat AND {between(bounds.first, bounds.last)}"
        phrase = phrase_of(text, bounds.near)
        named = f"""
            SELECT *, {phrase.fit} AS fit, round(weight * fit, 3) AS score FROM events WHERE {rows} AND {phrase.things}
        """
        found = f"""
            SELECT pair_id, published_on, document_id, sentence_id, event, other_event, leads_on, claim, score,
                   fit = {BROADER} AS is_broader, NULL::VARCHAR AS parent_id, []::VARCHAR[] AS path, 1 AS trust,
                   (max(published_on) OVER () - published_on) // {bounds.options.window_days:d} AS age
            FROM ({named}) WHERE score >= $least AND other_event <> event
        """
        return self._choose(found, phrase.values, limit)

    def step(self, frontier: Sequence[Node], seen: Sequence[Node], limit: int) -> list[Node]:
        bounds = self.bounds
        paths = pa.array([node.path for node in frontier], pa.list_(pa.string()))
        ids, days = [node.pair_id for node in frontier], [node.published_on for node in frontier]
        trust = [1 - _ALONE / node.support if node.support else 1.0 for node in frontier]
        ends = {"pair_id": ids, "path": paths, "trust": trust, "rank": range(len(ids))}
        self.connection.register("frontier", pa.table(ends))
        claims = pa.array([node.claim for node in seen], pa.int64())
        passed = {"pair_id": [node.pair_id for node in seen], "claim": claims}
        sentences = pa.array([node.sentence_id for node in seen], pa.string())
        self.connection.register("seen", pa.table(passed | {"sentence_id": sentences}))
        # A frontier often holds a few episodes, years apart, and the quarters between them need no reading.
        reach = f"{between(*bounds.reach(frontier))} AND {_quarters_of(bounds.reach([node]) for node in frontier)}"
        sides = ("p", "n") if bounds.toward == "effects" else ("n", "p")
        here = _quarters_of((day, day) for day in days)
        found = f"""
            WITH parents AS (
                FROM ({linkable(bounds.far, here)}) JOIN frontier USING (pair_id)
                WHERE NOT list_contains(path, event) AND weight * trust >= {_SURE_PARENT} * $least
                QUALIFY row_number() OVER (PARTITION BY {IDENTITY} ORDER BY -weight * trust, rank) = 1
            ),
            candidates AS (
                FROM ({linkable(bounds.near, f"NOT is_repeat AND {reach}")})
                ANTI JOIN seen r USING (pair_id) ANTI JOIN seen s USING ({self._unit}) ANTI JOIN seen t USING (claim)
            )
            SELECT n.pair_id, n.published_on, n.document_id, n.sentence_id, n.event, n.other_event, n.leads_on, n.claim,
                   round(p.weight * n.weight * {closeness(*sides)}, 3) AS score,
                   p.pair_id AS parent_id, list_append(p.path, p.event) AS path, p.trust,
                   0 AS age, false AS is_broader
            FROM parents p JOIN candidates n ON {same_event(*sides, bounds.options)}
            WHERE score >= $least AND n.other_event <> p.event AND NOT list_has_any(p.path, [n.event, n.other_event])
              AND (n.other_event <> p.other_event OR n.other_event = '')
        """
        return self._choose(found, {}, limit)

    @property
    def _unit(self) -> str:
        """What a walk reaches once."""
        return "sentence_id" if self.selective else "pair_id"

    def _choose(self, found: str, values: Mapping[str, object], limit: int) -> list[Node]:
        """Each pair by its best link, one pair for each claim, and one of each story before a second of any.

        A story is an event and what follows from it, or leads to it. Those that more documents tell come first,
        though each further story of one event counts for less, so that a round is not all about 物価.
        One that hardly anyone tells, of an event that many name, is often a misreading: it comes last, as a leaf.
        A link is doubtful when one document alone tells its story, not plainly, while others agree on another.
        """
        order = f"age, score DESC, published_on {'ASC' if self.bounds.toward == 'effects' else 'DESC'}, pair_id"
        unconfirmed = "if(support = 1 AND most >= 4 OR score < 0.8, 3, 0)"  # waits for a few of each surer story
        doubtful = "support = 1 AND (most >= 4 AND score < 0.9 OR most >= 2 AND score < 0.75)"
        query = f"""
            WITH best AS (
                SELECT unnest(arg_min(f, (is_broader, -score * trust, pair_id, parent_id, event, path)))
                FROM ({found}) f GROUP BY {self._unit}
            ),
            support AS (
                SELECT event, other_event, count(DISTINCT document_id) AS support,
                       max(support) OVER (PARTITION BY event) AS most,
                       rank() OVER (PARTITION BY event ORDER BY support DESC) AS standing
                FROM best GROUP BY event, other_event
            ),
            claims AS (FROM best QUALIFY row_number() OVER (PARTITION BY claim ORDER BY {order}) = 1)
            SELECT pair_id, published_on, parent_id, score, event, if(other_event = '', 1, support), claim, sentence_id,
                   other_event = '' OR (support * {_STRAY_RATIO} <= most AND support < {_WITNESSES}) AS stray,
                   path
            FROM claims JOIN support USING (event, other_event)
            WHERE NOT ({self.selective} AND {doubtful})
            ORDER BY stray, is_broader,
                     row_number() OVER (PARTITION BY event, other_event ORDER BY {order}) + {unconfirmed},
                     support * if(leads_on, 3, 1) / sqrt(standing) DESC, {order}
            LIMIT {limit:d}
        """
        rows = self.connection.execute(query, {**values, "least": self.bounds.options.least_score}).fetchall()
        return [Node._make((*row[:-1], (*row[-1], row[4]), 0)) for row in rows]
