"""The crawl step: one pass over what the user has configured, into the raw store."""

import logging
import math
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ingaflow.errors import ArgumentError, IngaflowError
from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.dates import JAPAN
from ingaflow.lake.selection import selected_model
from ingaflow.lake.store import Lake
from ingaflow.pipeline import workers
from ingaflow.pipeline.progress import track
from ingaflow.pipeline.sample_lake import make_way
from ingaflow.pipeline.settings import Settings
from ingaflow.plural import counted
from ingaflow.reading.files import cover
from ingaflow.records import Company, Document
from ingaflow.sources import companies, edinet, feeds, lists, outcomes
from ingaflow.sources.outcomes import EDINET, FEED, SITE, Outcome
from ingaflow.sources.progress import Progress
from ingaflow.sources.site.crawl import Crawler
from ingaflow.sources.site.library import Recogniser
from ingaflow.sources.web.failures import FetchError
from ingaflow.sources.web.fetcher import Fetcher
from ingaflow.sources.web.guard import Guard
from ingaflow.sources.web.pace import Pace, Stopped
from ingaflow.sources.web.transport import KEPT_CONNECTIONS, Transport
from ingaflow.sources.web.urls import typed

log = logging.getLogger(__name__)

SAVE_SECONDS = 30.0  # the most work that a kill can lose
EDINET_DAYS = {"due": edinet.RECENT, "full": timedelta(days=100)}  # how far back a pass goes when it is given no dates


@dataclass(frozen=True)
class Sources:
    """What the user has configured. Nothing else is contacted."""

    companies: Path | None = None
    feeds: Path | None = None
    edinet_key: str | None = field(default=None, repr=False)
    edinet_url: str = edinet.URL
    edinet_codes: str | None = None  # EDINET's code list: a file or an address
    edinet_all: bool = False  # every listed company's reports, and not only those of the company list
    delay: float = 1.0  # seconds between two requests to a host
    contact: str = ""  # added to the user agent
    private_hosts: str = ""  # with commas between them
    trust_proxy: bool = False
    jobs: int = Settings.jobs  # processes that read covers

    def __post_init__(self) -> None:
        if not (math.isfinite(self.delay) and self.delay >= 0):
            raise IngaflowError(f"the delay is {self.delay}: give a number of seconds, 0 or more")
        if self.jobs < 1:
            raise IngaflowError("jobs must be more than 0")
        if not typed(self.edinet_url) or "?" in self.edinet_url:
            raise IngaflowError("INGAFLOW_EDINET_URL must be an http(s) address with no query")
        if not (self.contact.isascii() and self.contact.isprintable()):
            raise IngaflowError("INGAFLOW_CONTACT goes into a header, so it must be one line of ASCII")

    @classmethod
    def from_environment(cls, **options: Any) -> "Sources":
        """Each field from its INGAFLOW_* variable, unless an option that is not None gives it."""
        if unknown := options.keys() - cls.__dataclass_fields__:
            raise ArgumentError(f"there is no option {min(unknown)!r}; there are {', '.join(cls.__dataclass_fields__)}")
        values = {name: value for name, value in options.items() if value is not None}
        kinds: dict[str, Callable[[str], Any]] = {"companies": Path, "feeds": Path, "delay": float, "jobs": int}
        kinds |= dict.fromkeys(("edinet_all", "trust_proxy"), lambda text: text.lower() in ("1", "true", "yes"))
        for name in cls.__dataclass_fields__.keys() - values.keys():
            if text := os.environ.get(f"INGAFLOW_{name.upper()}", "").strip():
                try:
                    values[name] = kinds.get(name, str)(text)
                except ValueError:
                    raise IngaflowError(f"INGAFLOW_{name.upper()} is {text!r}: give a number") from None
        return cls(**values)

    @property
    def configured(self) -> bool:
        return bool(self.companies or self.feeds or self.edinet_key)


@dataclass(frozen=True)
class Summary:
    """The targets that a pass asked. Those that were fresh or not due have no outcome."""

    outcomes: tuple[Outcome, ...] = ()

    @property
    def documents(self) -> int:
        return sum(outcome.documents for outcome in self.outcomes)

    @property
    def failures(self) -> dict[str, int]:
        """How many targets did not succeed, by source."""
        return dict(Counter(outcome.source for outcome in self.outcomes if not outcome.succeeded))

    def __str__(self) -> str:
        failed, asked = sum(self.failures.values()), counted(len(self.outcomes), "source")
        need = "needs" if failed == 1 else "need"
        return f"collected {counted(self.documents, 'new document')}; {failed} of {asked} {need} attention"


class _Job(NamedTuple):
    source: str
    target: str
    url: str | None
    work: Callable[[], Outcome | None]


def crawl(
    lake: Lake,
    sources: Sources,
    *,
    scope: Literal["full", "due"] = "full",
    codes: Sequence[str] = (),
    since: date | None = None,
    until: date | None = None,
    fresh_within: timedelta | None = None,
) -> Summary:
    """Collect what is new. A source that fails is recorded; a refused key is raised once the others are done.

    `due` asks only the known pages of companies whose filing is due. `codes` narrows the pass to those companies'
    sites and reports, due or not. `since` and `until` bound EDINET's days. `fresh_within` spares the sites that were
    crawled to the end, and the feeds that were read, that recently.
    """
    if since and until and since > until:
        raise IngaflowError(f"the first day, {since}, is after the last, {until}")
    entries = companies.read(sources.companies) if sources.companies else []
    listed_feeds = feeds.read(sources.feeds) if sources.feeds else []
    chosen = _chosen(codes, entries, sources)
    if not sources.configured:
        return Summary()
    make_way(lake)
    with lake.create().lock("crawl"), closing(Transport()) as transport:
        progress = Progress(lake)
        pace = Pace(sources.delay, progress.load("hosts"))
        guard = Guard(sources.private_hosts.lower().replace(",", " ").split())
        fetcher = Fetcher(transport, pace, guard, sources.contact, sources.trust_proxy)
        jobs = []
        if sources.edinet_key and not progress.raw.is_forgotten(EDINET):
            wanted = chosen or ([] if sources.edinet_all else [entry.company.code for entry in entries])
            url = typed(sources.edinet_url) or ""
            client = edinet.Edinet(fetcher, progress, url, sources.edinet_key, wanted, datetime.now(JAPAN).date())
            jobs.append(
                _Job(EDINET, EDINET, url, partial(client.collect, since, until, EDINET_DAYS[scope], not chosen))
            )
        if sources.feeds and not chosen:
            outcomes.retain(lake, FEED, {feed.name for feed in listed_feeds})
            stand, fresh = feeds.Newsstand(fetcher, progress), _fresh_feeds(lake, fresh_within)
            stale = [feed for feed in listed_feeds if feed.name not in fresh]
            jobs += [_Job(FEED, feed.name, None, partial(stand.collect, feed)) for feed in stale]
        if entries:
            known = _code_list(sources.edinet_codes, fetcher, lake) if sources.edinet_codes else {}
            entries = [companies.filled(entry, known) for entry in entries]
            companies.store(lake, (entry.company for entry in entries))
            outcomes.retain(lake, SITE, {entry.company.code for entry in entries})
            read_cover = partial(_cover, threading.Semaphore(sources.jobs))
            crawler = Crawler(fetcher, progress, read_cover, Recogniser.load(selected_model(lake)))
            for entry in entries:
                if (not chosen or entry.company.code in chosen) and not progress.raw.is_forgotten(SITE):
                    visit = partial(crawler.visit, entry, scope == "due" and not chosen, fresh_within)
                    jobs.append(_Job(SITE, entry.company.code, entry.company.url, visit))
        return _run(jobs, progress, pace)


def _chosen(codes: Sequence[str], entries: list[companies.Entry], sources: Sources) -> set[str]:
    listed = {entry.company.code for entry in entries}
    chosen = set()
    for text in codes:
        if not (code := parse_code(str(text))):
            raise IngaflowError(f"{text!r} is no securities code")
        if code not in listed and not sources.edinet_key:
            raise IngaflowError(f"{code} is not in the company list")
        chosen.add(code)
    return chosen


def _fresh_feeds(lake: Lake, fresh_within: timedelta | None) -> set[str]:
    if not fresh_within:
        return set()
    rows, start = outcomes.read(lake).to_pylist(), datetime.now(JAPAN) - fresh_within
    return {row["target"] for row in rows if row["source"] == FEED and (row["succeeded_at"] or start) > start}


def _code_list(place: str, fetcher: Fetcher, lake: Lake) -> dict[str, Company]:
    """An address that is down costs nothing but the names of companies that are new to the list."""
    with lists.naming(place, "EDINET code list"):
        if not place.startswith(("http://", "https://")):
            return companies.code_list(lists.contents(Path(place)))
        try:
            return companies.code_list(fetcher.get(typed(place) or "", "listed", robots=False).body)
        except (FetchError, IngaflowError) as error:
            log.warning("EDINET's code list is out of reach (%s); names and sectors stay as they were", error)
            return {company.code: company for company in companies.stored(lake)}


def _cover(readers: threading.Semaphore, data: bytes) -> Document:
    """Read in another process, so that a PDF that crashes or hangs the reader costs only itself."""
    with readers:
        try:
            return workers.isolated(cover, data)
        except workers.Died as death:
            return Document("", status="unreadable", reason=str(death))


def _run(jobs: list[_Job], progress: Progress, pace: Pace) -> Summary:
    results: list[Outcome] = []
    refusals: list[IngaflowError] = []

    def attempt(job: _Job) -> None:
        try:
            outcome = job.work()
        except Stopped:
            return
        except (edinet.RefusedKey, OSError) as error:  # the network's errors are FetchError, so this is the lake's
            refusals.append(IngaflowError(str(error)))
            outcome = Outcome(job.source, job.target, job.url, "failed", str(error))
        except Exception as error:
            log.exception("%s %s failed", job.source, job.target)
            outcome = Outcome(job.source, job.target, job.url, "failed", f"{type(error).__name__}: {error}"[:300])
        if outcome:
            results.append(outcome)
            progress.report(outcome)

    def save() -> None:
        progress.post("hosts", pace.resting())
        progress.save()

    def finished(pool: ThreadPoolExecutor) -> Iterator[int]:
        running = {pool.submit(attempt, job) for job in jobs}
        started = time.monotonic()
        while running:
            # Each save writes a file for each site at work, so a long or a wide pass saves less often.
            seconds = max(1.0, (time.monotonic() - started) / 10, len(running) / 20)
            done, running = wait(running, timeout=min(seconds, SAVE_SECONDS))
            save()
            yield len(done)

    pool = ThreadPoolExecutor(KEPT_CONNECTIONS, "crawl")
    try:
        track("crawl", finished(pool), len(jobs), "sources")
    finally:
        pace.stop()
        save()
        pool.shutdown(cancel_futures=True)
        save()
    if refusals:
        raise refusals[0]
    return Summary(tuple(sorted(results, key=lambda outcome: (outcome.source, outcome.target))))
