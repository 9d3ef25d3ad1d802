import pytest

from ingaflow.errors import IngaflowError
from ingaflow.lake.raw import raw_file
from ingaflow.reading.files import read
from ingaflow.sources import feeds
from ingaflow.sources.progress import Progress
from tests.sources.servers import Network, arrivals, html

HOST = "www.minato-keizai.jp"
ARTICLE = f"https://{HOST}/a/1"
TEXT = "少雪のため、除雪機の出荷が減った。"
FEED = feeds.Feed(f"https://{HOST}/rss", "minato")


def rss(*items):
    return f'<rss version="2.0"><channel>{"".join(f"<item>{item}</item>" for item in items)}</channel></rss>'


def item(url=ARTICLE, day="Tue, 07 May 2024 16:30:00 GMT", more=""):
    return f"<title>除雪機が不振</title><link>{url}</link><pubDate>{day}</pubDate>{more}"


def collect(pages, lake, *listed):
    network, progress = Network({HOST: {"/a/1": html("除雪機", TEXT), **pages}}), Progress(lake)
    stand = feeds.Newsstand(network.fetcher(), progress)
    outcomes = [stand.collect(feed) for feed in listed or [FEED]]
    progress.save()
    return outcomes[-1], network


def texts(lake):
    documents = (read(lake.read_bytes(raw_file(row["sha256"])), row["name"]) for row in arrivals(lake))
    return [sentence.text for found in documents for document in found for sentence in document.sentences]


RDF = f"""<?xml version="1.0" encoding="Shift_JIS"?><rdf:RDF xmlns="http://purl.org/rss/1.0/"
xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>㈱みなと経済新聞の最新の記事をお届けします</title></channel>
<item><title>除雪機が不振</title><link>{ARTICLE}</link><dc:date>2024-05-08T01:30:00</dc:date></item></rdf:RDF>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>n1</id><title>除雪機が不振</title><link href="/a/1"/>
<published>2024-05-08T01:30:00+09:00</published>{}</entry></feed>"""


@pytest.mark.parametrize("body", [rss(item()), RDF.encode("cp932"), ATOM.format("")], ids=["rss2", "rss1", "atom"])
def test_an_item_with_only_a_link_gets_its_page_and_the_feeds_day_in_japan(lake, body):
    collect({"/rss": body}, lake)
    (arrival,) = arrivals(lake)
    assert (arrival["source"], arrival["facts"]) == ("minato", {"kind": "news", "url": ARTICLE})
    assert arrival["hints"] == {
        "title": "除雪機が不振",
        "published_on": "2024-05-08",
        "published_at": "2024-05-08 01:30:00+09:00",
    }


def test_an_item_with_its_whole_text_needs_no_page(lake):
    _, network = collect({"/rss": ATOM.format(f'<content type="html">&lt;p&gt;{TEXT}&lt;/p&gt;</content>')}, lake)
    assert (texts(lake), network[HOST].paths) == ([TEXT], ["/rss"])


@pytest.mark.parametrize("url", ["https://www.nikkei.com/article/1/", "http://10.0.0.5/a", f"https://{HOST}/gone"])
def test_the_summary_stands_in_for_a_page_that_cannot_be_had(lake, url):
    _, network = collect({"/rss": rss(item(url, more=f"<description>{TEXT}</description>"))}, lake)
    assert texts(lake) == [TEXT]
    assert all(HOST in request.url for request in network.sent)


def test_pages_are_not_fetched_where_the_list_says_no(lake):
    feed = feeds.Feed(FEED.url, FEED.name, pages=False)
    _, network = collect({"/rss": rss(item(more=f"<description>{TEXT}</description>"))}, lake, feed)
    assert (texts(lake), network[HOST].paths) == ([TEXT], ["/rss"])


def test_one_story_seen_twice_is_stored_once(lake):
    again = rss(item(f"{ARTICLE}?utm_source=other"), item(f"https://{HOST}/short/1"))
    pages = {"/rss": rss(item()), "/other": again, "/short/1": (302, {"location": ARTICLE}, "")}
    collect(pages, lake, FEED, feeds.Feed(f"https://{HOST}/other", "other"))
    _, network = collect({"/rss": rss(item(day="Wed, 08 May 2024 09:00:00 +0900"))}, lake)
    assert (len(arrivals(lake)), network[HOST].paths) == (1, ["/rss"])


def test_a_page_that_has_a_new_story_each_day_gives_each_of_them(lake):
    for day in (7, 8):
        pages = {"/rss": rss(item(day=f"2024-05-0{day}", more=f"<guid>market-{day}</guid>")), "/a/1": html(day, TEXT)}
        assert collect(pages, lake)[0].documents == 1


def test_items_that_all_link_to_the_home_page_are_different_stories(lake):
    items = [f"<title>{n}</title><link>https://{HOST}/</link><description>{n}月は{TEXT}</description>" for n in (1, 2)]
    assert collect({"/rss": rss(*items)}, lake)[0].documents == 2


def test_an_article_that_was_down_is_fetched_after_the_feed_has_dropped_it(lake):
    outcome, _ = collect({"/rss": rss(item()), "/a/1": (503, {}, "")}, lake)
    assert (outcome.status, outcome.documents) == ("partial", 0)
    assert collect({"/rss": rss()}, lake)[0].documents == 1


@pytest.mark.parametrize("body", [html("配信は終了しました"), "", __file__])
def test_a_retired_feed_is_reported_and_not_taken_for_an_empty_one(lake, body):
    assert collect({"/rss": body}, lake)[0].status == "changed"


def listed(tmp_path, text):
    (tmp_path / "feeds.txt").write_bytes(text.encode("cp932"))
    return feeds.read(tmp_path / "feeds.txt")


def test_the_list_is_lines_or_a_table(tmp_path):
    assert listed(tmp_path, f"# 経済\r\n\r\n {FEED.url}  # 朝刊\r\n") == [feeds.Feed(FEED.url, f"{HOST}/rss")]
    assert listed(tmp_path, f"名前,URL,pages\nminato,{FEED.url},no\n") == [feeds.Feed(FEED.url, "minato", False)]
    with pytest.raises(IngaflowError, match="line 2"):
        listed(tmp_path, f"{FEED.url}\nfile:///etc/hosts\n")


def test_a_token_in_a_feeds_address_is_not_shown(tmp_path, lake):
    (feed,) = listed(tmp_path, f"{FEED.url}?token=hush")
    outcome, _ = collect({"/rss": rss(item())}, lake, feed)
    assert outcome.documents == 1
    assert "hush" not in f"{outcome}{arrivals(lake)}"


def test_real_feeds_give_dated_stories(lake, shared):
    for name in ("mozilla_japan_2007.rdf", "yahoo_top-picks_2023-02-10.xml"):
        body = (shared / "corpus/news_pages" / name).read_bytes()
        assert collect({"/rss": body}, lake, feeds.Feed(FEED.url, name, pages=False))[0].documents >= 5
    assert all("published_on" in arrival["hints"] for arrival in arrivals(lake))
