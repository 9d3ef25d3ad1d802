"""Walk from a phrase, a pair or a company toward its effects or its causes."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ingaflow import models
from ingaflow.chains.options import DEPTHS, WIDTH, LinkOptions
from ingaflow.chains.walk import MOST_LINKS, Bounds, Method, Node, SameEvent, between, walk
from ingaflow.errors import IngaflowError
from ingaflow.lake import partitions
from ingaflow.lake.selection import selected_model
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, COMPANIES, DOCUMENTS, SENTENCES
from ingaflow.query.connection import Data
from ingaflow.query.empty import why_no_pairs
from ingaflow.query.events import add_events, days_of, look_up
from ingaflow.query.evidence import sentence_ids
from ingaflow.query.filters import Day, Filters

if TYPE_CHECKING:
    import duckdb
    import pandas as pd

log = logging.getLogger(__name__)
TOWARD = ("effects", "causes")
_SHOWN = ("pair_id", "published_on", "company_code", "company_name", "cause", "subject", "effect")
_MORE = ("clue", "kind", "segment", "modality", "sign", "confidence", "document_id", "sentence_id")
_PLACES = tuple(
    f"{part}_{name}" for part in ("cause", "clue", "effect", "subject") for name in ("sentence_id", "start", "end")
)
SCHEMA = pa.schema(
    [
        ("depth", pa.int32()),
        ("score", pa.float64()),
        ("event", pa.string()),
        ("support", pa.int32()),
        *map(CAUSAL_PAIRS.schema.field, _SHOWN),
        ("sentence", pa.string()),
        *((f"parent_{name}", CAUSAL_PAIRS.schema.field(name).type) for name in _SHOWN),
        ("parent_sentence", pa.string()),
        *map(CAUSAL_PAIRS.schema.field, (*_MORE, *_PLACES)),
    ]
)


def chain(
    text: str | None = None,
    *,
    pair: str | None = None,
    company: str | None = None,
    toward: str = "effects",
    as_of: Day = None,
    since: Day = None,
    depth: int | None = None,
    width: int | None = WIDTH,
    method: str | None = None,
    window_weeks: int | None = None,
    threshold: float | None = None,
    min_words: int | None = None,
    data: Data = None,
) -> "pd.DataFrame":
    """One row for each link, in depth-first order; `parent_*` is the pair that the walk came from.

    Start from a phrase (`text`), a `pair` id or a `company`. The first round keeps `width` links and each later one
    twice as many; None keeps them all. `method` is `events` or `paper`. Nothing published after `as_of` is used.
    """
    options = LinkOptions.from_environment(
        method=method, window_weeks=window_weeks, threshold=threshold, min_words=min_words
    )
    start: dict[str, Any] = {"pair": pair, "company": company, "toward": toward, "as_of": as_of, "since": since}
    return chain_table(text, **start, depth=depth, width=width, options=options, data=data).to_pandas()


def chain_table(
    text: str | None = None,
    *,
    pair: str | None = None,
    company: str | None = None,
    toward: str = "effects",
    as_of: Day = None,
    since: Day = None,
    depth: int | None = None,
    width: int | None = WIDTH,
    options: LinkOptions | None = None,
    data: Data = None,
) -> pa.Table:
    """The rows of `chain`, as Arrow."""
    options = options or LinkOptions.from_environment()
    depth = DEPTHS[options.method] if depth is None else depth
    if sum(bool(each and each.strip()) for each in (text, pair, company)) != 1:
        raise IngaflowError("give one start: a phrase such as 猛暑, a pair's id, or a company")
    if toward not in TOWARD:
        raise IngaflowError(f"toward is {toward!r}: choose {' or '.join(TOWARD)}")
    if depth < 1 or (width is not None and width < 1):
        raise IngaflowError("depth and width must be 1 or more")
    bounds = Bounds(toward, *days_of(since, as_of), options)
    lake = Lake(data).require()
    with partitions.connect(
        lake, (CAUSAL_PAIRS, SENTENCES, *((DOCUMENTS, COMPANIES) if company else ()))
    ) as connection:
        start: str | list[Node] = text or ""
        if pair:
            start = [_pair(connection, pair.strip(), bounds)]
        elif company:
            start = _of_company(connection, company, as_of, bounds, width)
        nodes, cut = walk(_method(connection, lake, bounds, width), start, depth, width)
        rows = _rows(connection, nodes)
    if cut:
        log.info("these are the best-supported links; a larger width (--width N, or --all) gives more")
    elif not len(rows):
        log.info("%s", why_no_pairs(lake) or _why_empty(text, pair, bounds))
    return rows


def _method(connection: "duckdb.DuckDBPyConnection", lake: Lake, bounds: Bounds, width: int | None) -> Method:
    if bounds.options.method == "paper":
        from ingaflow.chains.paper import Similarity

        return Similarity(lake, models.locate("vectors", selected_model(lake)), bounds)
    add_events(connection, lake, bounds.last)
    return SameEvent(connection, bounds, selective=width is not None)


def _pair(connection: "duckdb.DuckDBPyConnection", pair: str, bounds: Bounds) -> Node:
    query = f"SELECT published_on FROM causal_pairs WHERE pair_id = ? AND {between(bounds.first, bounds.last)}"
    found = connection.execute(query, [pair]).fetchall()
    if not found:
        raise IngaflowError(f"no pair {pair} is dated within the days asked about; `ingaflow search` gives pair ids")
    return Node(pair, found[0][0])


def _of_company(
    connection: "duckdb.DuckDBPyConnection", company: str, as_of: Day, bounds: Bounds, width: int | None
) -> list[Node]:
    """The company's newest pairs on its business, as the first round."""
    where = Filters(company=company, as_of=as_of).condition(connection)
    query = f"""
        SELECT pair_id, published_on FROM causal_pairs
        WHERE {where.sql} AND {between(bounds.first, bounds.last)} AND NOT is_repeat
          AND coalesce(section, '') NOT IN ('financial_position', 'cash_flow')
        ORDER BY published_on DESC, document_id, length(sentence_id), pair_id LIMIT ?
    """
    found = connection.execute(query, [*where.values, min(width or MOST_LINKS, MOST_LINKS)]).fetchall()
    return [Node(pair_id, day, depth=1) for pair_id, day in found]


def _rows(connection: "duckdb.DuckDBPyConnection", nodes: Sequence[Node]) -> pa.Table:
    columns = ", ".join((*_SHOWN[1:], *_MORE, *_PLACES))
    pairs: dict[Any, Any] = look_up(connection, "causal_pairs", "pair_id", columns, (node[:2] for node in nodes))
    wanted = ((each, pair["published_on"]) for pair in pairs.values() for each in sentence_ids(pair))
    texts = look_up(connection, "sentences", "sentence_id", "text", wanted)
    for pair in pairs.values():
        pair["sentence"] = "".join(str(texts[each]["text"]) for each in sentence_ids(pair) if each in texts)
    rows = [
        node._asdict()
        | pairs[node.pair_id]
        | {f"parent_{name}": pairs.get(node.parent_id, {}).get(name) for name in (*_SHOWN, "sentence")}
        for node in nodes
        if node.depth and node.pair_id in pairs  # a run may have replaced the quarter meanwhile
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


def _why_empty(text: str | None, pair: str | None, bounds: Bounds) -> str:
    other = TOWARD[bounds.toward == "effects"]
    if pair:
        when = "later" if bounds.toward == "effects" else "earlier"
        return f"no {when} pair within {bounds.options.window_weeks} weeks links to this one; try --toward {other}"
    if text:
        return (
            f"no dated pair has {text} as its {bounds.near}; try --toward {other}, fewer words, "
            f"or `ingaflow search --{bounds.near} WORD`"
        )
    return "that company has no dated pairs"
