"""RSS and Atom feeds that the user lists: each story once, from the feed's own text or from its article page."""

import hashlib
import io
import json
import logging
import re
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from ingaflow.errors import IngaflowError
from ingaflow.japanese.dates import JAPAN, parse_moment
from ingaflow.japanese.encoding import decode
from ingaflow.japanese.normalize import fold, mend
from ingaflow.japanese.spreadsheet import Row, read_rows
from ingaflow.records import Arrival, Facts
from ingaflow.sources import lists
from ingaflow.sources.outcomes import EDINET, FEED, SITE, Outcome
from ingaflow.sources.progress import Progress
from ingaflow.sources.web.failures import FetchError
from ingaflow.sources.web.fetcher import MAX_PAGE, Fetcher
from ingaflow.sources.web.guard import Zone
from ingaflow.sources.web.urls import absolute, name_of, typed

log = logging.getLogger(__name__)

MAX_ITEMS = 5000  # of one feed in one pass
STORY_TRIES = 5  # passes

_HEADERS = {
    "url": ("feed", "feed_url", "rss", "フィード", "アドレス"),
    "name": ("source", "名前", "名称", "媒体"),
    "pages": ("articles", "記事ページ"),
}


@dataclass(frozen=True)
class Feed:
    url: str
    name: str  # the `source` of its documents
    pages: bool = True  # whether article pages may be fetched


@dataclass(frozen=True)
class Story:
    """One item. It is stored as JSON while its page is out of reach, since feeds soon drop their items."""

    id: str
    link: str | None
    title: str
    moment: str | None
    text: str
    is_whole: bool  # whether `text` is the article, and not its summary
    via: Zone
    tries: int = 0

    @property
    def day(self) -> str:
        return (self.moment or "")[:10]


def read(path: Path) -> list[Feed]:
    """One address a line, or a table with `url` and, if wanted, `name` and `pages`."""
    with lists.naming(path, "feed list"):
        data = lists.contents(path)
        lines = [] if data.startswith(b"PK") else [line.strip() for line in decode(data).splitlines()]
        rows = [Row(number, {"url": line}) for number, line in enumerate(lines, 1) if line and line[0] != "#"]
        if data.startswith(b"PK") or (rows and not typed(mend(rows[0].cells["url"]))):
            rows = [row for row in read_rows(data, _HEADERS, ["url"]) if row.cells]
        feeds = list({feed.url: feed for feed in map(_feed, rows)}.values())
        if not feeds:
            log.warning("%s lists no feed", path)
        names = Counter([*(feed.name for feed in feeds), "local", SITE, EDINET])
        if taken := [name for name, count in names.items() if count > 1]:
            raise IngaflowError(f"the name {taken[0]!r} is taken; give each feed its own in a column `name`")
        return feeds


def _feed(row: Row) -> Feed:
    text = mend(row.cells.get("url", "")).partition(" #")[0].strip()
    if row.fault or re.search(r"\s", text) or not (url := typed(text)):
        raise IngaflowError(f"line {row.line}: {row.fault or 'expected one http(s) address'}")
    parts = urlsplit(url)
    # A query tells feeds apart but may hold a subscriber's token, so only its hash is shown.
    name = f"{parts.netloc}{parts.path.rstrip('/')}" + (f"#{_digest(parts.query)[:6]}" if parts.query else "")
    return Feed(url, mend(row.cells.get("name", name)), lists.is_yes(row, "pages", True))


class Newsstand:
    """What the feeds of a pass share, which is above all the stories already seen."""

    def __init__(self, fetcher: Fetcher, progress: Progress) -> None:
        self._fetcher, self._progress = fetcher, progress
        self._seen: set[str] = set(progress.load("stories").get("seen", ()))
        self._claimed: set[str] = set()
        self._lock = threading.Lock()

    def collect(self, feed: Feed) -> Outcome | None:
        if self._progress.raw.is_forgotten(feed.name, feed.url):
            return None
        name, shown = f"feeds/{_digest(feed.url)}", feed.url.partition("?")[0]
        state = self._progress.load(name)
        stories, validators = [Story(**story) for story in state.get("pending", ())], state.get("validators", {})
        try:
            response = self._fetcher.get(feed.url, "listed", validators=validators, limit=MAX_PAGE)
            if not response.unchanged:
                stories += _stories(response.body, response.url, response.zone)
                validators = response.validators
        except FetchError as error:
            return Outcome(FEED, feed.name, shown, error.status, str(error))
        stored, failures = 0, []
        try:
            for story in stories:
                try:
                    stored += self._take(feed, story)
                except FetchError as error:
                    failures.append((story, error))
        finally:
            with self._lock:
                self._progress.post("stories", {"seen": list(self._seen)})
        retried = [story for story, error in failures if error.status != "blocked" and story.tries + 1 < STORY_TRIES]
        pending = [{**asdict(story), "tries": story.tries + 1} for story in retried]
        self._progress.post(name, {"validators": validators, "pending": pending})
        if failures:
            story, first = failures[0]
            reason = f"{len(failures)} of its articles could not be fetched, such as {story.link}: {first}"
            return Outcome(FEED, feed.name, shown, "partial", reason, stored)
        return Outcome(FEED, feed.name, shown, documents=stored)

    def _take(self, feed: Feed, story: Story) -> bool:
        """Store a story unless it is known by its id, its address or its words. Returns whether it was stored."""
        origin = story.link or f"{feed.name}#{story.id}"
        marks = [f"{feed.name} {story.id}", *_address_marks(story.link, story)]
        marks += [fold(f"{story.day}{story.title}{story.text}")] if story.text else []
        if self._progress.raw.is_forgotten(feed.name, origin) or not self._claim(marks):
            return False
        body, name = _record(story), "story.jsonl"
        if story.link and feed.pages and not story.is_whole:
            try:
                response = self._fetcher.get(story.link, story.via, limit=MAX_PAGE)
            except FetchError as error:
                if not story.text or (error.code and error.status == "down" and story.tries + 1 < STORY_TRIES):
                    raise
            else:
                body, name = (
                    response.body,
                    name_of(response.url) + (".pdf" if b"%PDF-" in response.body[:1024] else ".html"),
                )
                later = {*_address_marks(response.url, story), hashlib.sha256(body).hexdigest()}.difference(marks)
                if not self._claim(list(later)):
                    return self._settle(marks, False)
                marks += later
        elif not story.text and not story.title:
            return False
        moment = parse_moment(story.moment or "")
        day, time = (moment.date(), moment) if isinstance(moment, datetime) else (moment, None)
        hints = Facts(title=story.title or None, published_on=day, published_at=time)
        arrival = Arrival(feed.name, origin, name, Facts(kind="news", url=story.link), hints)
        return self._settle(marks, self._progress.raw.add(body, arrival) is not None)

    def _claim(self, marks: list[str]) -> bool:
        digests = set(map(_digest, marks))
        with self._lock:
            is_new = self._seen.isdisjoint(digests) and self._claimed.isdisjoint(digests)
            self._claimed |= digests if is_new else set()
            return is_new

    def _settle(self, marks: list[str], stored: bool) -> bool:
        with self._lock:
            self._seen.update(map(_digest, marks))
        return stored


def _address_marks(url: str | None, story: Story) -> list[str]:
    """An address names one story; but under an id of its own, it may be a page that has a new one each day."""
    if not url:
        return []
    address = url.partition("://")[2]
    return [f"{address} {story.day}"] + ([address] if absolute("", story.id) == story.link else [])


def _stories(body: bytes, url: str, zone: Zone) -> Iterator[Story]:
    import feedparser

    # Given a stream, since feedparser would open bytes that spell a file's name.
    headers = {"content-type": "application/xml; charset=utf-8"}
    parsed = feedparser.parse(io.BytesIO(decode(body).strip().encode()), response_headers=headers)
    if not parsed.get("version"):
        raise FetchError("changed", "it is no RSS or Atom feed")
    entries = parsed.entries[:MAX_ITEMS]
    # Some feeds give their home page as the link of every item.
    links = Counter(link for link, _ in {(entry.get("link"), entry.get("title")) for entry in entries})
    for entry in entries:
        link = absolute(url, entry["link"]) if entry.get("link") and links[entry["link"]] == 1 else None
        whole = max((_plain(content.get("value", "")) for content in entry.get("content", ())), key=len, default="")
        title, text, moment = _plain(entry.get("title", "")), whole or _plain(entry.get("summary", "")), _moment(entry)
        identifier = (link and (entry.get("id") or link)) or _digest(f"{moment}{title}{text}")
        yield Story(identifier, link, title, moment, text, bool(whole), zone)


def _moment(entry: Any) -> str | None:
    """Our own reading comes first, because feedparser takes a time with no zone for UTC."""
    for name in ("published", "updated"):
        if name in dict(entry):
            if moment := parse_moment(entry[name]):
                return moment.isoformat()
            if parts := entry.get(f"{name}_parsed"):
                return datetime(*parts[:6]).replace(tzinfo=UTC).astimezone(JAPAN).isoformat()
    return None


def _plain(html: str) -> str:
    tree = LexborHTMLParser(html)
    for block in tree.css("p, br, div, li, tr, h1, h2, h3, h4"):
        block.insert_after("\n")
    return tree.text().strip()


def _record(story: Story) -> bytes:
    record = {"id": story.id, "title": story.title, "text": story.text or story.title, "published_on": story.moment}
    return json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
