"""GET with robots.txt, pauses, bounded retries and redirects, every hop behind the address guard."""

import threading
import time
import urllib.request
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from urllib.parse import urlencode, urlsplit

from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ingaflow.sources.web import urls
from ingaflow.sources.web.failures import FetchError, TooLarge
from ingaflow.sources.web.guard import Guard, Via, Zone
from ingaflow.sources.web.pace import Pace
from ingaflow.sources.web.transport import Reply, Request

ROBOT = "ingaflow"
ATTEMPTS = 3
MAX_REDIRECTS = 8
MAX_FILE = 100 * 2**20
MAX_PAGE = 10 * 2**20
MAX_ROBOTS = 2**20
LONGEST_PAUSE = 86_400.0  # seconds of a Crawl-delay that are believed
ROBOTS_RETRY_SECONDS = 600.0

# Their terms forbid automated collection, whoever links to them.
BARRED = {"tdnet.info": "TDnet", "nikkei.com": "Nikkei"}

_PASSING = (408, 429, 500, 502, 503, 504)
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Response:
    url: str  # after redirects
    zone: Zone
    body: bytes = field(repr=False)
    unchanged: bool  # the server said 304
    validators: dict[str, str]  # headers that make the next request for this address conditional
    seconds: float  # of transfers and pauses, without the queue at a shared host


@dataclass
class _Robots:
    rules: Protego | None = None
    failure: FetchError | None = None
    retry_at: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)


class Fetcher:
    """One for a whole pass, shared by its threads."""

    def __init__(
        self, send: Callable[[Request], Reply], pace: Pace, guard: Guard, contact: str = "", trust_proxy: bool = False
    ) -> None:
        self.pace = pace
        self._send, self._guard, self._trust_proxy = send, guard, trust_proxy
        self._headers = {"User-Agent": _user_agent(contact), "Accept": "*/*", "Accept-Language": "ja"}
        self._proxies = urllib.request.getproxies_environment()
        self._robots: dict[str, _Robots] = {}

    def get(
        self,
        url: str,
        via: Via,
        *,
        validators: Mapping[str, str] | None = None,
        limit: int = MAX_FILE,
        robots: bool = True,
        secret: Mapping[str, str] | None = None,
    ) -> Response:
        """Fetch an address, or raise FetchError. `secret` is added to the first request's query and nowhere else."""
        seconds = 0.0
        for _ in range(MAX_REDIRECTS + 1):
            if owner := BARRED.get(urls.site_of(url)):
                raise FetchError("blocked", f"{owner}'s terms forbid automated collection")
            if robots and not self._rules(url, via).can_fetch(url, ROBOT):
                raise FetchError("blocked", "robots.txt forbids it")
            target = f"{url}{'&' if '?' in url else '?'}{urlencode(secret)}" if secret else url
            reply, zone, spent = self._insist(target, via, validators or {}, limit)
            seconds += spent
            if reply.status in (200, 304):
                return Response(url, zone, reply.body, reply.status == 304, _validators(reply), seconds)
            if reply.status not in _REDIRECTS:
                raise _refusal(reply.status)
            if not (following := urls.absolute(url, _location(reply))):
                raise FetchError("blocked", "it redirects to something that is no web address")
            # A listed host that only redirects, as from http to https, is still the listed host.
            same_host = urlsplit(following).hostname == urlsplit(url).hostname
            url, via, secret = following, via if same_host and zone != "public" else zone, None
        raise FetchError("changed", "it redirects without end")

    def _insist(self, url: str, via: Via, headers: Mapping[str, str], limit: int) -> tuple[Reply, Zone, float]:
        """One hop, tried again while it fails in a way that may pass."""
        seconds = 0.0
        for attempt in range(ATTEMPTS):
            addresses, zone, proxy = self._route(url, via)
            address = addresses[attempt % len(addresses)] if addresses else None
            with self.pace.turn(urls.host_of(url)) as host:
                started = time.monotonic()
                try:
                    reply = self._send(Request(url, address, {**self._headers, **headers}, limit, proxy))
                except TooLarge:
                    raise
                except FetchError as error:
                    reply, failure = Reply(0, {}), error
                seconds += time.monotonic() - started + max(self.pace.delay, host.crawl_delay)
                if reply.status in _PASSING:
                    failure = _refusal(reply.status)
                elif reply.status:
                    return reply, zone, seconds
                host.rest(max(self.pace.delay * 2 ** (attempt + 1), _retry_after(reply)))
        raise failure

    def _route(self, url: str, via: Via) -> tuple[list[str], Zone, str | None]:
        """Where to send a request. A proxy gets the checked address too, or its own lookup would pass the guard by."""
        parts = urlsplit(url)
        name = parts.hostname or ""
        proxy = self._proxies.get(parts.scheme) or self._proxies.get("all")
        if proxy and urllib.request.proxy_bypass_environment(parts.netloc, self._proxies):  # type: ignore[attr-defined]
            proxy = None
        if proxy and self._trust_proxy and urls.domain_of(name):
            return [], "public", proxy
        addresses, zone = self._guard.admit(name, via)
        return addresses, zone, proxy if zone == "public" else None

    def _rules(self, url: str, via: Via) -> Protego:
        """RFC 9309: a robots.txt that is refused or missing allows all; one that cannot be reached allows nothing."""
        origin = f"{urlsplit(url).scheme}://{urls.host_of(url)}"
        robots = self._robots.setdefault(origin, _Robots())
        with robots.lock:
            if robots.rules is not None:
                return robots.rules
            if robots.failure and time.time() < robots.retry_at:
                raise FetchError("down", str(robots.failure))
            self._route(url, via)  # the guard's refusal is of this link, and says nothing about the host's rules
            text = ""
            try:
                body = self.get(f"{origin}/robots.txt", via, limit=MAX_ROBOTS, robots=False).body
                text = body.decode("utf-8-sig", "replace")
            except FetchError as error:
                if error.status == "down":
                    robots.failure, robots.retry_at = error, time.time() + ROBOTS_RETRY_SECONDS
                    raise
            robots.rules = Protego.parse(text)
            host = self.pace.host(urls.host_of(url))
            host.crawl_delay = min(robots.rules.crawl_delay(ROBOT) or 0.0, LONGEST_PAUSE)
            host.rest(host.crawl_delay)
            return robots.rules


def _user_agent(contact: str) -> str:
    product = ROBOT
    with suppress(PackageNotFoundError):
        product += f"/{version('ingaflow')}"
    return f"{product} (collects earnings filings{f'; {contact}' if contact else ''})"


def _refusal(status: int) -> FetchError:
    if status in _PASSING or status >= 500:
        return FetchError("down", f"HTTP {status}", status)
    return FetchError("changed" if status in (404, 410) else "blocked", f"HTTP {status}", status)


def _location(reply: Reply) -> str:
    """Headers arrive as Latin-1; the raw bytes of a Japanese path are kept by escaping them."""
    return "".join(char if char.isascii() else f"%{ord(char):02X}" for char in reply.headers.get("location", ""))


def _validators(reply: Reply) -> dict[str, str]:
    names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
    return {ours: reply.headers[theirs] for theirs, ours in names.items() if reply.headers.get(theirs)}


def _retry_after(reply: Reply) -> float:
    try:
        return Retry().parse_retry_after(reply.headers.get("retry-after", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        return 0.0
