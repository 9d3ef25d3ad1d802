"""From a page, a script or a vendor's list to the addresses that are worth a request."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit

from ingaflow.japanese.normalize import fold
from ingaflow.sources.site import relevance, vendors
from ingaflow.sources.site.page import Link, Page
from ingaflow.sources.site.relevance import ARCHIVE, FILE, GUESSED_LIST, LIST, OTHER_SITE, STRONG, SURE
from ingaflow.sources.site.words import says
from ingaflow.sources.web.guard import Via
from ingaflow.sources.web.urls import host_of, site_of

MAX_DEPTH = 7  # menus deep; years, page numbers and frames add none
MAX_GUESS_DEPTH = 3


@dataclass(frozen=True)
class Lead:
    """An address to ask for, and what is known of it. It is stored as JSON between passes."""

    url: str
    priority: int = FILE
    role: Literal["page", "file", "release", "script", "guess"] = "page"  # a guess is a list that may not exist
    via: Via = "listed"
    parent: str | None = None
    depth: int = 0
    away: int = 0  # times that the way here left a site
    branch: bool = False  # one year, page or filing of its parent's list
    promised: bool = False  # its words say that it is, or holds, a filing
    title: str = ""
    day: str | None = None
    period: str = ""  # the figures in its words, which change when a site reuses the address for the next filing
    numbers: tuple[int, ...] = ()  # E-IR list numbers that the page named
    tries: int = 0

    @property
    def key(self) -> str:
        """What makes two addresses one. After a numbered file's name, a query only defeats caches."""
        address = self.url.partition("://")[2]
        path = address.partition("?")[0]
        return path if path != address and re.search(r"\d[^/]*\.pdf$", path, re.IGNORECASE) else address

    @property
    def is_item(self) -> bool:
        """Whether it is one document or one filing's own page, and not the way to a list."""
        return self.role in ("file", "release") or (self.branch and says("filing", fold(self.title)))


def of_page(page: Page, html: str, origin: Lead, is_library: bool, wants_news: bool) -> list[Lead]:
    """`origin` is the lead that gave the page, with `via` as the page's own zone."""
    expects_filings = is_library or origin.promised or says("filing", fold(page.title))
    is_news = wants_news and origin.priority >= SURE and _is_news(page, origin)
    leads = list(_documents(page.links, origin, expects_filings, is_news))
    taken = {lead.url for lead in leads}
    is_list = expects_filings or origin.branch or len(leads) > 0
    numbers = tuple(vendors.eir_numbers(html))
    origin = replace(origin, promised=expects_filings)
    for link in page.links:
        if link.how == "script":
            is_own_list = expects_filings and site_of(link.url) == site_of(page.url) and relevance.names_list(link)
            if is_own_list or vendors.is_list(link.url) or vendors.is_loader(link.url):
                leads += _scripts(link.url, origin, numbers)
        elif link.url not in taken and not relevance.is_file(link) and (step := _step(link, page, origin, is_list)):
            leads.append(step)
    frames = [link.url for link in page.links if link.how == "frame"]
    return leads + of_script("\n".join([page.script, *frames]), page.url, replace(origin, numbers=numbers))


def of_script(text: str, url: str, origin: Lead) -> list[Lead]:
    """The vendors' lists that a script names, and the files in the HTML that it would write."""
    leads: list[Lead] = []
    if ".pdf" in text and "<a " in text:
        base = origin.parent if origin.role == "script" and origin.parent else url
        written = Page(re.sub(r"""\\(['"/])""", r"\1", text), base)
        leads += _documents(written.links, origin, origin.role == "script", False)
    for address, is_guess in vendors.named(text, url, origin.numbers):
        named = _scripts(address, origin, ())
        leads += [replace(named[0], role="guess", priority=GUESSED_LIST)] if is_guess else named
    return leads


def of_list(links: list[Link], origin: Lead, wants_news: bool) -> list[Lead]:
    """A vendor's items are documents, whatever their addresses look like."""
    filings = [_document(link, origin, "file", True) for link in links if relevance.promise(link) == "filing"]
    taken = {lead.url for lead in filings}
    others = [link for link in links if wants_news and link.url not in taken and relevance.is_release(link)]
    return filings + [_document(link, origin, "release", False) for link in others]


def _documents(links: Iterable[Link], origin: Lead, expects_filings: bool, is_news: bool) -> Iterator[Lead]:
    for link in links:
        is_file = relevance.is_file(link)
        if link.how == "script" or (is_file and ".pdf" not in link.url.lower() and _is_stranger(link, origin.url)):
            continue  # the second is the link to a PDF viewer
        promise = relevance.promise(link) if is_file else "other"
        if promise == "filing":
            yield _document(link, origin, "file", True)
        elif is_news and relevance.is_release(link) and not says("filing", fold(link.label)):
            if is_file or site_of(link.url) == site_of(origin.url) or vendors.is_loader(link.url):
                yield _document(link, origin, "release", False)
        elif promise == "unsaid" and expects_filings:
            yield _document(link, origin, "file", False)


def _document(link: Link, origin: Lead, role: Literal["file", "release"], promised: bool) -> Lead:
    day = relevance.listed_date(link)
    words = fold(f"{link.label} {link.row} {link.column} {link.headings[:1]}")
    return Lead(
        link.url,
        FILE if role == "file" else SURE,
        role,
        origin.via,
        origin.url,
        origin.depth,
        origin.away + (site_of(link.url) != site_of(origin.url)),
        promised=promised,
        title=link.label if len(link.label) >= 6 and not fold(link.label).startswith("pdf") else link.row,
        day=day.isoformat() if day else None,
        period=".".join(re.findall(r"\d+(?=[年月q./])|(?<=第)\d+", words)),
    )


def _scripts(url: str, origin: Lead, numbers: tuple[int, ...]) -> list[Lead]:
    """A script or a list and, where that holds only the latest items, the list that may hold them all."""
    lead = Lead(
        vendors.as_json(url), LIST, "script", origin.via, origin.url, origin.depth, origin.away, numbers=numbers
    )
    whole = vendors.all_years(url)
    return [lead] if whole == url else [lead, replace(lead, url=whole, role="guess")]


def _step(link: Link, page: Page, origin: Lead, is_list: bool) -> Lead | None:
    """The lead to another page, if it may be followed."""
    leaves = site_of(link.url) != site_of(page.url)
    if _is_stranger(link, page.url):
        return None
    if link.how != "link":  # part of this page, as a browser shows it
        away = origin.away + (leaves and link.how == "frame")
        part = replace(origin, url=link.url, parent=origin.url, away=away, role="page", title="", tries=0)
        return part if away <= 2 else None
    priority = relevance.priority(link, is_list)
    if not priority:
        return None
    promised = priority > ARCHIVE and says("filing", fold(link.label))
    branch = priority == ARCHIVE and relevance.is_archive(link)
    is_up = page.url.startswith(link.url.removesuffix("index.html"))
    if is_list and priority < ARCHIVE and len(link.row) < 80 and says("filing", link.row) and not is_up:
        priority, promised, branch = ARCHIVE, True, True  # "詳細" or an icon, beside a filing's name
    branch = branch or (promised and re.search(r"\d", link.label) is not None)
    if leaves and (origin.away or priority < STRONG - 5):
        return None
    if leaves and not promised and not branch:
        priority = OTHER_SITE  # perhaps the company's IR site, perhaps a subsidiary's
    elif origin.away and priority < SURE:
        return None
    depth = origin.depth + (not branch)
    if depth > (MAX_DEPTH if priority >= SURE else MAX_GUESS_DEPTH):
        return None
    promised = promised or (branch and origin.promised)
    away, title = origin.away + leaves, link.label[:80]
    return Lead(link.url, priority, "page", origin.via, origin.url, depth, away, branch, promised, title)


def _is_stranger(link: Link, here: str) -> bool:
    return site_of(link.url) != site_of(here) and says("strangers", host_of(link.url))


def _is_news(page: Page, origin: Lead) -> bool:
    words = fold(f"{page.title} {origin.title} {page.headings[:3]}")
    return origin.parent is None or says("news", words) or says("news_path", urlsplit(page.url).path.lower())
