"""The steps of a run, as the DAGs' tasks and `ingaflow run` call them. Each skips what is current."""

import logging
import math
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from ingaflow.lake.arrivals import StoredFile, stored_files
from ingaflow.lake.partitions import days_of, quarters
from ingaflow.lake.selection import selected_model
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import DOCUMENTS
from ingaflow.pipeline import bootstrap, intake, pairs, products, publish, read, sweep
from ingaflow.pipeline.catalogue import Catalogue, Part, Shard
from ingaflow.pipeline.settings import Settings

if TYPE_CHECKING:
    from ingaflow.chains.options import LinkOptions

log = logging.getLogger(__name__)

SHARD_FILES = 2000
SHARD_SENTENCES = 120_000
MAX_SHARDS = 256
_WHOLE = Shard()
_ONE_BACKFILL = timedelta(days=14)  # a site gives all its years at once, so one crawl serves every quarter


class Steps:
    """`quarter` makes it a backfill run, which answers for that quarter and for those already built."""

    def __init__(self, lake: Lake, settings: Settings, quarter: str | None = None) -> None:
        self.lake, self.quarter = lake.create(), quarter
        self.settings = replace(settings, model=selected_model(lake))
        self.catalogue = Catalogue(lake, self.settings)

    @cached_property
    def _files(self) -> list[StoredFile]:
        return stored_files(self.lake)

    def _parts(self) -> list[Part]:
        return self.catalogue.parts(self._files, publish.scope(self.catalogue, self.quarter))

    def collect(self, due_only: bool = False, codes: Sequence[str] = ()) -> None:
        """Take the inbox, then whatever sources the environment configures."""
        from ingaflow.pipeline.crawl import Sources, crawl

        inbox = [path for path in os.environ.get("INGAFLOW_INBOX", "").split(os.pathsep) if path]
        if not inbox and self.lake.is_local and self.lake.exists("inbox"):
            inbox = [self.lake.path("inbox")]
        try:
            if inbox:
                intake.take(self.lake, inbox, jobs=self.settings.jobs)
        finally:
            if (sources := Sources.from_environment()).configured or codes:
                since, until = days_of(self.quarter) if self.quarter else (None, None)
                fresh = _ONE_BACKFILL if self.quarter else None
                scope: Literal["due", "full"] = "due" if due_only else "full"
                log.info(
                    crawl(self.lake, sources, scope=scope, codes=codes, since=since, until=until, fresh_within=fresh)
                )

    def reading_shards(self, at_least: int = 1) -> list[Shard]:
        """Enough shards for the unread files; none when there are none."""
        files = len(read.unread(self.catalogue, self._files))
        return _shards(files / SHARD_FILES, min(at_least, files))

    def extraction_shards(self, at_least: int = 1) -> list[Shard]:
        parts = self.catalogue.lacking(self._parts(), "pairs")
        return _shards(sum(part.sentences for part in parts) / SHARD_SENTENCES, min(at_least, len(parts)))

    def unpublished(self) -> list[str]:
        """The quarters that hold documents and have no tables yet, as after a backfill of other years."""
        held = {quarter for part in self.catalogue.parts(self._files) for quarter in part.quarters}
        return sorted(held.difference(quarters(self.lake, DOCUMENTS)))

    def read(self, shard: Shard = _WHOLE) -> int:
        return read.read(self.catalogue, self._files, shard)

    def filter(self, shard: Shard = _WHOLE) -> int:
        return pairs.filter_sentences(self.catalogue, self._parts(), shard)

    def extract(self, shard: Shard = _WHOLE) -> int:
        return pairs.extract(self.catalogue, self._parts(), shard)

    def terms(self) -> int:
        return products.find_terms(self.catalogue, self.catalogue.parts(self._files))

    def publish(self) -> list[str]:
        published = publish.publish(self.catalogue, self.quarter)
        if published:
            sweep.sweep(self.catalogue)
        return published

    def bootstrap(self) -> list[str]:
        return bootstrap.bootstrap(self.lake, self.settings)

    def chain(self, options: "LinkOptions | None" = None) -> list[str]:
        from ingaflow.pipeline.chain import link

        return link(self.lake, None, options, self.settings.jobs)


def _shards(needed: float, at_least: int) -> list[Shard]:
    count = min(MAX_SHARDS, max(math.ceil(needed), at_least))
    return [Shard(number, count) for number in range(count)]
