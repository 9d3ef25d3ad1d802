import csv
import re
from urllib.parse import urljoin

import feedparser
import requests

from ingaflow.sample import story
from ingaflow.sample.site import serve


def pdfs_below(home):
    seen, waiting = {home}, [home]
    while waiting:
        url = waiting.pop()
        response = requests.get(url, timeout=5)
        response.raise_for_status()
        if url.endswith(".pdf"):
            yield response.content
            continue
        links = {urljoin(url, link) for link in re.findall(r'href="(.*?)"', response.text)} - seen
        seen |= links
        waiting += links


def test_links_from_the_home_pages_reach_every_filing(tmp_path):
    story.write(tmp_path / "story")
    with serve(tmp_path / "site") as served:
        rows = csv.DictReader(served.companies.read_text(encoding="utf-8").splitlines())
        found = [pdf for row in rows for pdf in pdfs_below(row["url"])]
    assert len(found) == len(story.filings())
    assert set(found) == {path.read_bytes() for path in (tmp_path / "story").rglob("*.pdf")}


def test_the_feed_holds_the_news_that_the_archive_lacks(tmp_path):
    with serve(tmp_path) as served:
        feed = feedparser.parse(requests.get(served.feeds.read_text().strip(), timeout=5).content)
        article = requests.get(feed.entries[0].link, timeout=5)
        again = requests.get(article.url, headers={"If-Modified-Since": article.headers["Last-Modified"]}, timeout=5)
    archived = (served.files / "news.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(archived) + len(feed.entries) == len(story.news())
    assert story.news()[-1]["text"] in article.content.decode()
    assert again.status_code == 304
