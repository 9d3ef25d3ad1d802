"""The chain step: each quarter's `events`, and then its `chain_links`."""

from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from ingaflow import models
from ingaflow.chains import links, mentions
from ingaflow.chains.options import LinkOptions
from ingaflow.lake import partitions
from ingaflow.lake.fingerprints import code_version, fingerprint
from ingaflow.lake.selection import selected_model
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS, CHAIN_LINKS, EVENTS, UNDATED, Table
from ingaflow.pipeline import workers
from ingaflow.pipeline.progress import track

# Queries ask for one side and one thing, and read less where those rows lie together.
_BY_THING = [(name, "ascending") for name in ("side", "thing", "sentence_id", "position")]
_WORTH_SHARING_BYTES = 200_000  # of pairs; fewer are read before a worker has started


def link(
    lake: Lake, quarters: Collection[str] | None = None, options: LinkOptions | None = None, jobs: int = 1
) -> list[str]:
    """Rebuild what is stale among those quarters (None: all that have pairs), and return the quarters rebuilt."""
    options = options or LinkOptions.from_environment()
    published = partitions.quarters(lake, CAUSAL_PAIRS)
    _remove_orphans(lake, published)
    wanted = [quarter for quarter in published if quarters is None or quarter in quarters]
    needed = {each for quarter in wanted for each in _window(quarter, published, options)}
    name_of = cache(partial(mentions.current_fingerprint, lake))
    unread = [each for each in sorted(needed) if partitions.stored_fingerprint(lake, EVENTS, each) != name_of(each)]
    # A season is one quarter, which the workers then share among them.
    _run("events", partial(_build_events, lake, jobs if len(unread) == 1 else 1), unread, jobs)

    vectors = models.locate("vectors", selected_model(lake)) if options.method == "paper" else None
    recipe = fingerprint(code_version("chains"), options, vectors and models.version(vectors))
    stale = [
        quarter
        for quarter in wanted
        if partitions.stored_fingerprint(lake, CHAIN_LINKS, quarter)
        != fingerprint(recipe, [name_of(each) for each in _window(quarter, published, options)])
    ]
    _run("chain", partial(_build_links, lake, options, vectors, recipe), stale, jobs)
    return [quarter for quarter in wanted if quarter in stale or quarter in unread]


def _run(step: str, build: Callable[[str], None], quarters: Sequence[str], jobs: int) -> None:
    done = (
        workers.side_by_side(partial(workers.stream, build), quarters, jobs)
        if jobs > 1 and len(quarters) > 1
        else map(build, quarters)
    )
    track(step, (1 for _ in done), len(quarters), "quarters")


def _remove_orphans(lake: Lake, published: Sequence[str]) -> None:
    for table in (CHAIN_LINKS, EVENTS):
        for quarter in set(partitions.quarters(lake, table)) - set(published):
            with lake.lock(f"chain-{quarter}"):
                if not lake.exists(partitions.file_of(CAUSAL_PAIRS, quarter)):
                    lake.remove(partitions.file_of(table, quarter).rpartition("/")[0])


def _window(quarter: str, published: Sequence[str], options: LinkOptions) -> list[str]:
    """The quarters that can hold the earlier pair of a link into this one, itself last."""
    if quarter == UNDATED:
        return [quarter]
    first = partitions.quarter_of(partitions.days_of(quarter)[0] - timedelta(options.window_days))
    return [*(each for each in published if first <= each < quarter), quarter]


def _build(lake: Lake, table: Table, quarter: str, name: Callable[[], str], rows: Callable[[], pa.Table]) -> None:
    """Publish rows under the name of their inputs, reading again if the inputs were replaced meanwhile."""
    with lake.lock(f"chain-{quarter}"):
        while (before := name()) != partitions.stored_fingerprint(lake, table, quarter):
            found = rows()
            if name() == before:
                partitions.publish(lake, table, quarter, found, before)


def _build_events(lake: Lake, jobs: int, quarter: str) -> None:
    def rows() -> pa.Table:
        if jobs == 1 or lake.fs.size(lake.path(partitions.file_of(CAUSAL_PAIRS, quarter))) < _WORTH_SHARING_BYTES:
            return mentions.read_quarter(lake, quarter)
        return pa.concat_tables(workers.run_all(partial(mentions.read_quarter, lake, quarter, jobs), range(jobs), jobs))

    _build(
        lake, EVENTS, quarter, partial(mentions.current_fingerprint, lake, quarter), lambda: rows().sort_by(_BY_THING)
    )


def _build_links(lake: Lake, options: LinkOptions, vectors: Path | None, recipe: str, quarter: str) -> None:
    window = _window(quarter, partitions.quarters(lake, CAUSAL_PAIRS), options)

    def name() -> str:
        return fingerprint(recipe, [partitions.stored_fingerprint(lake, EVENTS, each) for each in window])

    def rows() -> pa.Table:
        if quarter == UNDATED:
            return CHAIN_LINKS.schema.empty_table()
        if vectors:
            from ingaflow.chains import paper

            return paper.best_links(lake, window, vectors, options)
        return links.best_links(lake, window, options)

    _build(lake, CHAIN_LINKS, quarter, name, rows)
