"""One pass over one company's site: explore it, or look again where its filings were."""

import time
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta

from ingaflow.japanese.dates import JAPAN
from ingaflow.japanese.encoding import decode
from ingaflow.sources.companies import Entry
from ingaflow.sources.outcomes import SITE, Outcome, Status
from ingaflow.sources.progress import Progress
from ingaflow.sources.site import calendar, leads, vendors
from ingaflow.sources.site.frontier import Frontier, Limits
from ingaflow.sources.site.leads import Lead
from ingaflow.sources.site.library import Recogniser
from ingaflow.sources.site.memory import FILINGS, Memory, SeenPage
from ingaflow.sources.site.page import Page
from ingaflow.sources.site.relevance import GUESS, GUESSED_LIST, STRONG
from ingaflow.sources.site.shelf import Cover, Shelf, is_pdf
from ingaflow.sources.web.failures import FetchError, TooLarge
from ingaflow.sources.web.fetcher import MAX_FILE, MAX_PAGE, Fetcher, Response
from ingaflow.sources.web.urls import absolute

EXPLORE_EVERY = timedelta(days=365)
EXPLORE_WHEN_AWAITED = timedelta(days=60)  # a site may move its library and leave the old pages standing
DEAD_LINK_TRIES = 3  # passes
DOWN_IN_A_ROW = 5
_POST_SECONDS = 1.0


@dataclass(frozen=True)
class Crawler:
    """What the sites of a pass share."""

    fetcher: Fetcher
    progress: Progress
    cover: Cover
    recogniser: Recogniser
    limits: Limits = field(default_factory=Limits)
    today: date = field(default_factory=lambda: datetime.now(JAPAN).date())

    def visit(self, entry: Entry, only_if_due: bool = False, fresh_within: timedelta | None = None) -> Outcome | None:
        """None when there was no reason to ask the site anything."""
        company = entry.company
        if not company.url and not entry.products:
            reason = entry.fault or "the company list gives no url"
            return None if only_if_due else Outcome(SITE, company.code, None, "no_url", reason)
        memory = Memory.from_json(self.progress.load(f"sites/{company.code}"))
        if only_if_due:
            is_due = calendar.is_due(memory.fiscal_year_end, memory.last_tanshin_on, memory.visited_on, self.today)
            if not (memory.pages and memory.files and (is_due or entry.news or _has_retries(memory))):
                return None
        elif fresh_within and memory.asked == _asked(entry) and memory.completed_within(fresh_within):
            return None
        return _Visit(self, entry, memory).run(thorough=not only_if_due)


def _asked(entry: Entry) -> str:
    return " ".join([entry.company.url or "", "news" * entry.news, *entry.products])


def _has_retries(memory: Memory) -> bool:
    return any(lead.role == "file" and 0 < lead.tries < DEAD_LINK_TRIES for lead in memory.pending)


class _Visit:
    def __init__(self, crawler: Crawler, entry: Entry, memory: Memory) -> None:
        self.crawler, self.entry, self.memory = crawler, entry, memory
        self.shelf = Shelf(entry.company, memory, crawler.progress.raw, crawler.cover, entry.news)
        self.frontier = Frontier(crawler.limits)
        self.failures: dict[str, tuple[Lead, FetchError]] = {}
        self.reached: set[str] = set()  # keys of the pages that answered
        self.seen: set[int] = set()  # hashes of pages, and of their lists of documents
        self.exploring = False
        self.moved = False  # a page that listed filings is gone, or lists none now
        self.stopped_by: str | None = None
        self.posted = 0.0

    def run(self, thorough: bool) -> Outcome:
        memory, url = self.memory, self.entry.company.url
        if url and not (thorough and self._needs_exploring()):
            self._revisit(thorough)
        if url and (self.moved or (thorough and self._needs_exploring())):
            self._explore(url)
        if thorough:
            self._products()
            memory.asked = _asked(self.entry)
            is_cut = self.stopped_by or any(error.status == "down" for _, error in self.failures.values())
            memory.completed_at = None if is_cut or (url and not self.reached) else datetime.now(UTC)
        memory.visited_on = self.crawler.today
        self._post()
        return Outcome(SITE, self.entry.company.code, url, *self._verdict(), self.shelf.stored)

    def _needs_exploring(self) -> bool:
        memory, today = self.memory, self.crawler.today
        if memory.asked != _asked(self.entry) or not memory.explored_on or not memory.lists_filings:
            return True
        awaited = calendar.is_awaited(memory.fiscal_year_end, memory.last_tanshin_on, today)
        return today - memory.explored_on > (EXPLORE_WHEN_AWAITED if awaited else EXPLORE_EVERY)

    def _revisit(self, thorough: bool) -> None:
        seeds = [*self.memory.pending, *self.memory.watched(thorough)]
        self.frontier.satisfied = not any(lead.role == "guess" for lead in self.memory.pending)
        self.frontier.pass_over(self.memory.pages.keys() - {lead.key for lead in seeds})
        for page in self.memory.pages.values():
            self.frontier.learn(page.lead, page.fruitful)
        for lead in seeds:
            self.frontier.push(replace(lead, priority=max(lead.priority, STRONG)))
        self._drain()

    def _explore(self, url: str) -> None:
        memory = self.memory
        self.exploring, self.frontier = True, Frontier(self.crawler.limits)
        self.failures, self.reached, self.seen = {}, set(), set()
        memory.asked, memory.explored_on = _asked(self.entry), self.crawler.today
        self.frontier.push(Lead(url))
        self._drain()
        if not self.reached:
            memory.explored_on = None
        elif not self.stopped_by:
            kept = self.reached | self.failures.keys()
            memory.pages = {key: page for key, page in memory.pages.items() if key in kept}

    def _drain(self) -> None:
        down = 0
        while down < DOWN_IN_A_ROW and (lead := self.frontier.pop()):
            try:
                self._follow(lead)
                down = 0
            except FetchError as error:
                down += error.status == "down"
                self._fail(lead, error)
            if time.monotonic() - self.posted > _POST_SECONDS:
                self._post()
        if self.frontier.remaining():
            limit = self.frontier.limit_reached
            self.stopped_by = f"the limit of {limit}" if limit else f"{DOWN_IN_A_ROW} failures in a row"

    def _follow(self, lead: Lead) -> None:
        if self.crawler.progress.raw.is_forgotten(SITE, lead.url):
            return
        # A page that is explored must show its links, which "not modified" does not.
        known = self.memory.files.get(lead.key) or (None if self.exploring else self.memory.pages.get(lead.key))
        limit = MAX_FILE if lead.role in ("file", "release") or lead.promised or lead.branch else MAX_PAGE
        validators = known.validators if known else None
        response = self.crawler.fetcher.get(lead.url, lead.via, validators=validators, limit=limit)
        self.frontier.spent["bytes"] += len(response.body)
        self.frontier.seconds += response.seconds
        if response.unchanged:
            self.reached.add(lead.key)
        elif is_pdf(response.body) or lead.role == "release":
            self.frontier.spent["files"] += 1
            self.frontier.learn(lead, self.shelf.take(lead, response).kind != "other")
        elif lead.role == "file" and lead.key.lower().endswith(".pdf"):
            raise FetchError("changed", "it is no PDF")
        else:
            self.frontier.spent["pages"] += 1
            self._read(lead, response)

    def _read(self, lead: Lead, response: Response) -> None:
        found, is_library = self._leads(lead, response)
        documents = {new.key: new.period for new in reversed(found) if new.is_item or new.promised}
        listed = frozenset(new.key for new in found if new.is_item or new.key in self.memory.files)
        fruitful = bool(listed) and self._is_new(listed)
        before = self.memory.pages.get(lead.key)
        self.moved |= bool(before and self.memory.filings_on(before) and not listed)
        self.memory.pages[lead.key] = SeenPage(replace(lead, tries=0), response.validators, documents, fruitful)
        if before is None or self.exploring:
            self.frontier.learn(lead, fruitful)
        self.reached.add(lead.key)
        self.frontier.satisfied |= is_library and any(new.role == "file" for new in found)
        for new in found:
            period = documents.get(new.key, "")
            reused = before is not None and before.documents.get(new.key, period) != period
            if new.key not in self.memory.files or reused:
                self.frontier.push(new)

    def _leads(self, lead: Lead, response: Response) -> tuple[list[Lead], bool]:
        """What a page, a script or a list leads to, and whether it is the library."""
        text, origin = decode(response.body[:MAX_PAGE]), replace(lead, via=response.zone)
        if (entries := None if text.lstrip().startswith("<") else vendors.entries(text, response.url)) is not None:
            return leads.of_list(entries, origin, self.entry.news), True
        if lead.role in ("script", "guess"):
            if vendors.is_list(lead.url):
                raise FetchError("changed", "the vendor's list has a form that we do not know")
            return leads.of_script(text, response.url, origin), False
        page = Page(text, response.url)
        # The same page under a session id that we did not recognise leads nowhere new.
        paths = tuple(link.url.partition("?")[0] if link.how == "link" else link.url for link in page.links)
        if not self._is_new((page.title, page.text, paths)) and lead.key not in self.memory.pages:
            return [], False
        is_library = self.crawler.recogniser.is_library(page)
        return leads.of_page(page, text, origin, is_library, self.entry.news), is_library

    def _is_new(self, value: object) -> bool:
        count = len(self.seen)
        self.seen.add(hash(value))
        return len(self.seen) > count

    def _fail(self, lead: Lead, error: FetchError) -> None:
        self.frontier.spent["files" if lead.role in ("file", "release") else "pages"] += 1
        self.frontier.learn(lead, False)
        if isinstance(error, TooLarge) and lead.role == "file" and lead.promised:
            return self.shelf.refuse(lead, str(error))
        page = self.memory.pages.get(lead.key)
        if page and error.status == "changed":
            self.moved |= self.memory.filings_on(self.memory.pages.pop(lead.key)) > 0
        if lead.parent is None and error.status == "changed" and (home := absolute(lead.url, "/")):
            self.frontier.push(Lead(home, GUESS, parent=lead.url))
        if lead.role == "script" and not vendors.is_list(lead.url):  # a loader's address alone may imply the list
            for new in leads.of_script("", lead.url, replace(lead, url=lead.parent or lead.url)):
                self.frontier.push(new)
        if _loses_something(lead, error) or (lead.role == "page" and lead.priority >= STRONG):
            self.failures[lead.key] = lead, error
        return None

    def _products(self) -> None:
        for lead in (Lead(url, role="release", parent=url) for url in self.entry.products):
            if self.crawler.progress.raw.is_forgotten(SITE, lead.url):
                continue
            known = self.memory.files.get(lead.key)
            try:
                response = self.crawler.fetcher.get(lead.url, "listed", validators=known.validators if known else None)
            except FetchError as error:
                self.failures[lead.key] = lead, error
                continue
            if not response.unchanged:
                self.shelf.take(lead, response, as_product=True)

    def _verdict(self) -> tuple[Status, str | None]:
        failures = sorted(
            self.failures.values(), key=lambda failure: (failure[0].parent is not None, -failure[0].priority)
        )
        if self.memory.lists_filings:  # a dead menu link is the site's own affair once the filings are found
            failures = [(lead, error) for lead, error in failures if _loses_something(lead, error)]
        reason = None
        if failures:
            (lead, error), more = failures[0], len(failures) - 1
            reason = f"{lead.url}: {error}" + (f" (and {more} more)" if more else "")
            if not (self.reached or self.shelf.stored) or not self._has_what_was_asked():
                return error.status, reason
        if self.stopped_by:
            return "partial", f"stopped at {self.stopped_by}; the next pass goes on" + (f"; {reason}" if reason else "")
        if reason:
            return "partial", reason
        if self._has_what_was_asked():
            return "ok", None
        if any(file.kind in FILINGS for file in self.memory.files.values()):
            return "changed", "the filings are no longer where they were, and were not found elsewhere"
        return "no_filings", f"none found on {len(self.reached)} pages; list the address of the IR library itself"

    def _has_what_was_asked(self) -> bool:
        url = self.entry.company.url
        return not url or self.memory.lists_filings or Lead(url).key in self.memory.files

    def _post(self) -> None:
        retries = [
            replace(lead, tries=lead.tries + 1)
            for lead, error in self.failures.values()
            if _loses_something(lead, error)
            and lead.url not in self.entry.products
            and (error.status != "changed" or lead.tries + 1 < DEAD_LINK_TRIES)
        ]
        self.memory.pending = [*retries, *self.frontier.remaining()]
        self.crawler.progress.post(f"sites/{self.entry.company.code}", self.memory.to_json())
        self.posted = time.monotonic()


def _loses_something(lead: Lead, error: FetchError) -> bool:
    is_wanted = lead.promised or lead.role == "release" or (lead.role == "script" and vendors.is_list(lead.url))
    is_outage = error.status == "down" and lead.priority >= GUESSED_LIST and (error.code is not None or not lead.away)
    return lead.parent is None or is_wanted or is_outage
