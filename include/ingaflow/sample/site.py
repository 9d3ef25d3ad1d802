"""Serves the bundled sample on loopback: a site for each company, and a news site with a feed."""

import csv
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from email.utils import format_datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ingaflow.sample import story
from ingaflow.sample.pdf import Filing, render
from ingaflow.sample.wording import load

_STORIES_IN_FEED = 4


@dataclass(frozen=True, slots=True)
class Served:
    companies: Path  # a company list: code, name, url, sector
    feeds: Path  # one feed address a line
    files: Path  # a folder of what is on no site: the news archive and the product pages


@contextmanager
def serve(folder: Path) -> Iterator[Served]:
    """Writes the sample under `folder` and serves each site on a free port of 127.0.0.1."""
    served = Served(folder / "companies.csv", folder / "feeds.txt", folder / "files")
    news, filings = story.news(), story.filings()
    story.write_texts(served.files, news[:-_STORIES_IN_FEED])
    with ExitStack() as servers:
        with served.companies.open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(("code", "name", "url", "sector"))
            for company in story.companies():
                root = folder / "sites" / company.code
                _write_company(root, str(company.name), [filing for filing in filings if filing.code == company.code])
                rows.writerow((company.code, company.name, servers.enter_context(_server(root)), company.sector))
        root = folder / "sites" / "news"
        url = servers.enter_context(_server(root))
        _write_news(root, url, news[-_STORIES_IN_FEED:])
        served.feeds.write_text(f"{url}feed.xml\n", encoding="utf-8")
        yield served


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Requests would otherwise be printed across the demo's progress bars."""


@contextmanager
def _server(root: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=str(root))) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _write_company(root: Path, name: str, filings: list[Filing]) -> None:
    templates = load("site")
    newest = max(filing.published_on for filing in filings)
    _save(root / "robots.txt", templates["robots"].encode(), newest)
    for path, page in templates["pages"].items():
        _save(root / path, _page(name, **page), newest)
    rows = defaultdict(list)
    for filing in sorted(filings, key=lambda filing: filing.published_on, reverse=True):
        day, file = filing.published_on, story.file_name(filing)
        _save(root / "ir" / "pdf" / file, render(filing), day)
        rows[day.year].append(templates["row"].format(day=f"{day:%Y.%m.%d}", title=filing.title, file=file))
    pages = {year: "" if year == newest.year else f"{year}.html" for year in rows}
    years = "".join(templates["year"].format(page=page, year=f"{year}年") for year, page in pages.items())
    for year, page in pages.items():
        body = templates["library"].format(years=years, year=f"{year}年", rows="\n".join(rows[year]))
        _save(root / "ir" / "library" / (page or "index.html"), _page(name, "決算短信", body), newest)


def _write_news(root: Path, url: str, stories: list[dict[str, str]]) -> None:
    templates, name = load("site"), stories[0]["source"]
    items = []
    for record in reversed(stories):
        day, path = date.fromisoformat(record["published_on"]), f"articles/{record['id']}.html"
        body, head = templates["article"].format(**record), templates["article_head"].format(**record)
        _save(root / path, _page(name, record["title"], body, head), day)
        items.append(templates["item"].format(title=record["title"], url=url + path, day=format_datetime(_moment(day))))
    feed = templates["feed"].format(name=name, url=url, items="\n".join(items))
    _save(root / "feed.xml", feed.encode(), date.fromisoformat(stories[-1]["published_on"]))


def _page(name: str, title: str, body: str, head: str = "") -> bytes:
    return load("site")["frame"].format(name=name, title=title, body=body, head=head).encode()


def _save(path: Path, content: bytes, modified_on: date) -> None:
    """The server takes Last-Modified from the file's time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (_moment(modified_on).timestamp(),) * 2)


def _moment(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
