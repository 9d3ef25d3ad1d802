"""Web servers on loopback, and a network that exists only in memory."""

import hashlib
import json
import threading
import time
from contextlib import ExitStack, suppress
from datetime import date, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

from ingaflow.japanese.dates import month_end
from ingaflow.lake.raw import ARRIVALS
from ingaflow.lake.store import Lake
from ingaflow.sample.pdf import Filing, render
from ingaflow.sources.web.fetcher import Fetcher
from ingaflow.sources.web.guard import Guard
from ingaflow.sources.web.pace import Pace
from ingaflow.sources.web.transport import Reply


class Hit(NamedTuple):
    path: str
    status: int
    at: float
    headers: dict


class Pages(dict):
    """Paths and what they answer: text, bytes, (status, headers, body), or a function of the path that gives one."""

    def __init__(self, pages=()):
        super().__init__(pages)
        self.hits = []

    def answer(self, path, asked):
        found = self.get(path, self.get(path.partition("?")[0], self.get("*", (404, {}, b""))))
        found = found(path) if callable(found) else found
        status, headers, body = found if isinstance(found, tuple) else (200, {}, found)
        body = body.encode() if isinstance(body, str) else body
        if status == 200:
            headers = {"etag": f'"{hashlib.sha256(body).hexdigest()[:8]}"', **headers}
            status, body = (304, b"") if asked.get("If-None-Match") == headers["etag"] else (200, body)
        self.hits.append(Hit(path, status, time.time(), dict(asked)))
        return status, headers, body

    @property
    def paths(self):
        return [hit.path for hit in self.hits if hit.path != "/robots.txt"]


class Server(ThreadingHTTPServer):
    def __init__(self, pages, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = Pages(pages)
        self.url = f"http://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.pages.answer(self.path, self.headers)
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pages, tls=None: stack.enter_context(Server(pages, tls))


@pytest.fixture
def lake(tmp_path):
    return Lake(tmp_path / "lake")


class Network(dict):
    """Hosts and their pages. No socket is opened, and no name is looked up."""

    PUBLIC = "93.184.216.34"

    def __init__(self, hosts, addresses=()):
        super().__init__({name: Pages(pages) for name, pages in hosts.items()})
        self.addresses, self.sent = dict(addresses), []

    def resolve(self, name):
        found = self.addresses.get(name, [name] if name[-1].isdigit() else [self.PUBLIC] if name in self else [])
        return found() if callable(found) else found

    def send(self, request):
        self.sent.append(request)
        parts = urlsplit(request.url)
        path = parts._replace(scheme="", netloc="").geturl()
        return Reply(*self.get(parts.hostname, Pages()).answer(path, request.headers))

    def fetcher(self, delay=0.0, private_hosts=(), **options):
        return Fetcher(self.send, Pace(delay), Guard(private_hosts, self.resolve), **options)


def html(title, body=""):
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"


def link(url, label):
    return f'<li><a href="{url}">{label}</a></li>'


@cache
def pdf(year=2024, quarter=4, kind="tanshin"):
    """A filing of the fiscal year that ends in March of `year`."""
    published_on = month_end(year, 3 * quarter - 9) + timedelta(days=40)
    story = "長雨の影響により、散水器具の販売が減少しました。"
    return render(
        Filing(published_on=published_on, fiscal_year_end=date(year, 3, 31), quarter=quarter, kind=kind, results=story)
    )


def arrivals(lake):
    """What the raw store has logged, oldest first."""
    rows = [row for name in lake.list(ARRIVALS) for row in lake.read_parquet(f"{ARRIVALS}/{name}").to_pylist()]
    rows.sort(key=lambda row: row["seen_at"])
    return [{**row, "facts": json.loads(row["facts"]), "hints": json.loads(row["hints"])} for row in rows]


def names(lake):
    return sorted(row["name"] for row in arrivals(lake))
