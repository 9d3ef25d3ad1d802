"""One pass over one company's site: explore it, or look again where its filings were."""

import re
import time
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta

from ingaflow.japanese.dates import JAPAN
from ingaflow.japanese.encoding import decode
from ingaflow.plural import counted
from ingaflow.sources.companies import Entry
from ingaflow.sources.outcomes import SITE, Outcome, Status
from ingaflow.sources.progress import Progress
from ingaflow.sources.site import calendar, leads, vendors
from ingaflow.sources.site.frontier import Frontier, Limits
from ingaflow.sources.site.leads import Lead
from ingaflow.sources.site.library import Recogniser
from ingaflow.sources.site.memory import FILINGS, Memory, SeenPage
from ingaflow.sources.site.page import Page
from ingaflow.sources.site.setbacks import Setbacks
from ingaflow.sources.site.shelf import Cover, Shelf, is_pdf
from ingaflow.sources.web.failures import FetchError, TooLarge
from ingaflow.sources.web.fetcher import MAX_FILE, MAX_PAGE, Fetcher, Response

EXPLORE_EVERY = timedelta(days=365)
EXPLORE_WHEN_AWAITED = timedelta(days=60)  # a site may move its library and leave the old pages standing
_POST_SECONDS = 1.0
_TOKEN = re.compile(r"(?<==)[\w-]{16,}")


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
        if memory.visited_on and not memory.completed_at:  # an outage or a limit is not left until next season
            only_if_due = False
        if only_if_due:
            is_due = calendar.is_due(memory.fiscal_year_end, memory.last_tanshin_on, memory.visited_on, self.today)
            if not (memory.pages and memory.files and (is_due or entry.news)):
                return None
        elif fresh_within and memory.asked == _asked(entry) and memory.completed_within(fresh_within):
            return None
        return _Visit(self, entry, memory).run(thorough=not only_if_due)


def _asked(entry: Entry) -> str:
    return " ".join([entry.company.url or "", "news" * entry.news, *entry.products])


class _Visit:
    def __init__(self, crawler: Crawler, entry: Entry, memory: Memory) -> None:
        self.crawler, self.entry, self.memory = crawler, entry, memory
        self.shelf = Shelf(entry.company, memory, crawler.progress.raw, crawler.cover)
        self.frontier = Frontier(crawler.limits)
        self.setbacks = Setbacks()
        self.reached: set[str] = set()  # keys of the pages that answered
        self.seen: set[int] = set()  # hashes of pages, and of their lists of documents
        self.exploring = False
        self.moved = False  # a page that listed filings is gone, or lists none now
        self.posted = 0.0

    def run(self, thorough: bool) -> Outcome:
        memory, url = self.memory, self.entry.company.url
        completed_at, memory.completed_at, memory.visited_on = memory.completed_at, None, self.crawler.today
        if url and not (thorough and self._needs_exploring()):
            self._revisit(thorough)
        if url and (self.moved or (thorough and self._needs_exploring())):
            self._explore(url)
        if thorough:
            self._products()
            memory.asked, completed_at = _asked(self.entry), datetime.now(UTC)
        is_shut = url and self.setbacks.failed and not self.reached
        if not (is_shut or self.setbacks.is_outage or self.frontier.remaining()):
            memory.completed_at = completed_at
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
            self.frontier.push(lead, insist=lead.tries > 0 or lead.key in self.memory.pages)
        self._drain()

    def _explore(self, url: str) -> None:
        memory = self.memory
        self.exploring, self.frontier = True, Frontier(self.crawler.limits)
        self.setbacks, self.reached, self.seen = Setbacks(), set(), set()
        memory.asked, memory.explored_on = _asked(self.entry), self.crawler.today
        self.frontier.push(Lead(url))
        self._drain()
        if not self.reached:
            memory.explored_on = None
        elif not self.frontier.remaining():
            kept = self.reached | self.setbacks.failed.keys()
            memory.pages = {key: page for key, page in memory.pages.items() if key in kept}

    def _drain(self) -> None:
        while lead := self.frontier.pop():
            if self.setbacks.gave_up_on(lead):
                self.setbacks.add(lead, FetchError("down", "not asked, since its host keeps failing"))
                continue
            try:
                self._follow(lead)
                self.setbacks.answered(lead)
            except FetchError as error:
                self._fail(lead, error)
            if time.monotonic() - self.posted > _POST_SECONDS:
                self._post()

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
        paths = tuple(_TOKEN.sub("", link.url) for link in page.links)
        if not self._is_new((page.title, page.text, paths)) and lead.key not in self.memory.pages:
            return [], False
        is_library = self.crawler.recogniser.is_library(page)
        return leads.of_page(page, text, origin, is_library, self.entry.news), is_library

    def _is_new(self, value: object) -> bool:
        count = len(self.seen)
        self.seen.add(hash(value))
        return len(self.seen) > count

    def _fail(self, lead: Lead, error: FetchError) -> None:
        if error.code or error.status != "blocked":  # what we refuse ourselves costs no request
            self.frontier.spent["files" if lead.role in ("file", "release") else "pages"] += 1
        self.frontier.learn(lead, False)
        if isinstance(error, TooLarge) and lead.role == "file":
            self.shelf.refuse(lead, str(error))
        else:
            self.setbacks.add(lead, error)
        page = self.memory.pages.get(lead.key)
        if page and error.status == "changed":
            self.moved |= self.memory.filings_on(self.memory.pages.pop(lead.key)) > 0
        if lead.role == "script" and not vendors.is_list(lead.url):  # a loader's address alone may imply the list
            for new in leads.of_script("", lead.url, replace(lead, url=lead.parent or lead.url)):
                self.frontier.push(new)

    def _products(self) -> None:
        for lead in (Lead(url, role="release", parent=url) for url in self.entry.products):
            if self.crawler.progress.raw.is_forgotten(SITE, lead.url):
                continue
            known = self.memory.files.get(lead.key)
            try:
                response = self.crawler.fetcher.get(lead.url, "listed", validators=known.validators if known else None)
            except FetchError as error:
                self.setbacks.add(lead, error)
                continue
            if not response.unchanged:
                self.shelf.take(lead, response, as_product=True)

    def _verdict(self) -> tuple[Status, str | None]:
        url = self.entry.company.url
        has_filings = not url or self.memory.lists_filings or Lead(url).key in self.memory.files
        worst = self.setbacks.worst(has_filings)
        if worst and not (has_filings and (self.reached or self.shelf.stored)):
            return worst
        reasons = [worst[1]] if worst else []
        if self.frontier.remaining():
            reasons.insert(0, f"stopped at the limit of {self.frontier.limit_reached}; the next pass goes on")
        if reasons or has_filings:
            return "partial" if reasons else "ok", "; ".join(reasons) or None
        if any(file.kind in FILINGS for file in self.memory.files.values()):
            return "changed", "the filings are no longer where they were, and were not found elsewhere"
        pages = counted(len(self.reached), "page")
        return "no_filings", f"none found on {pages}; list the address of the IR library itself"

    def _post(self) -> None:
        retries = [lead for lead in self.setbacks.retries() if lead.url not in self.entry.products]
        self.memory.pending = [*retries, *self.frontier.remaining()]
        self.crawler.progress.post(f"sites/{self.entry.company.code}", self.memory.to_json())
        self.posted = time.monotonic()
