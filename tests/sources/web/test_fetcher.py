import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise

import pytest

from ingaflow.sources.web.failures import FetchError
from ingaflow.sources.web.fetcher import ATTEMPTS
from tests.sources.servers import Network

HOST = "www.aoba-shimizu.co.jp"
HOME = f"https://{HOST}/"


def gaps(network):
    return [later.at - earlier.at for earlier, later in pairwise(network[HOST].hits)]


def test_threads_that_share_a_host_keep_the_pause_between_them():
    network = Network({HOST: {"*": "x"}})
    fetcher = network.fetcher(delay=0.02)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: fetcher.get(f"{HOME}{number}", "public"), range(6)))
    assert len(gaps(network)) == 6
    assert min(gaps(network)) >= 0.019


def test_crawl_delay_lengthens_the_pause():
    network = Network({HOST: {"/robots.txt": "User-agent: *\nCrawl-delay: 0.05", "/": "x"}})
    fetcher = network.fetcher()
    for _ in range(2):
        fetcher.get(HOME, "public")
    assert min(gaps(network)) >= 0.049


def test_robots_txt_is_obeyed_by_our_name_and_after_a_redirect():
    rules = "\ufeffUser-agent: ingaflow\nDisallow: /*.pdf$\n\nUser-agent: *\nAllow: /"
    network = Network({HOST: {"/robots.txt": rules, "/": (301, {"location": "/a.pdf"}, "")}})
    with pytest.raises(FetchError, match=r"robots\.txt"):
        network.fetcher().get(HOME, "public")
    assert network[HOST].paths == ["/"]
    assert network[HOST].hits[0].headers["User-Agent"].startswith("ingaflow")


def test_a_refused_robots_txt_allows_all_and_a_broken_one_allows_nothing():
    assert Network({HOST: {"/robots.txt": (403, {}, ""), "/": "x"}}).fetcher().get(HOME, "public").body == b"x"
    network = Network({HOST: {"/robots.txt": (500, {}, ""), "/": "x"}})
    with pytest.raises(FetchError, match="HTTP 500"):
        network.fetcher().get(HOME, "public")
    assert network[HOST].paths == []


def test_retry_after_is_waited_out():
    answers = iter([(429, {"retry-after": "1"}, ""), "x"])
    network = Network({HOST: {"/": lambda path: next(answers)}})
    assert network.fetcher().get(HOME, "public").body == b"x"
    assert gaps(network)[-1] >= 0.99


@pytest.mark.parametrize("wait", ["3600", formatdate(time.time() + 7200, usegmt=True)], ids=["seconds", "date"])
def test_a_host_that_asks_for_hours_is_left_alone(wait):
    network = Network({HOST: {"*": (503, {"retry-after": wait}, "")}})
    fetcher = network.fetcher()
    with pytest.raises(FetchError, match="asks us to wait"):
        fetcher.get(HOME, "public")
    assert len(network.sent) == 1
    assert fetcher.pace.resting()[HOST] > time.time() + 3000


@pytest.mark.parametrize(("answer", "requests"), [((502, {"retry-after": "soon"}, ""), ATTEMPTS), ((404, {}, ""), 1)])
def test_only_what_may_pass_is_retried_and_not_for_ever(answer, requests):
    network = Network({HOST: {"/": answer}})
    with pytest.raises(FetchError, match=f"HTTP {answer[0]}"):
        network.fetcher().get(HOME, "public")
    assert len(network[HOST].paths) == requests


def test_a_redirect_loop_ends():
    with pytest.raises(FetchError, match="without end"):
        Network({HOST: {"/": (302, {"location": "/"}, "")}}).fetcher().get(HOME, "public")


def test_a_secret_does_not_follow_a_redirect():
    network = Network({HOST: {"/": (302, {"location": "/sorry"}, ""), "/sorry": "x"}})
    network.fetcher().get(HOME, "listed", secret={"key": "hush"})
    assert network[HOST].paths == ["/?key=hush", "/sorry"]


@pytest.mark.parametrize("name", ["www.release.tdnet.info", "www.nikkei.com"])
def test_sites_whose_terms_forbid_it_are_never_asked(name):
    network = Network({name: {"/": "x"}})
    with pytest.raises(FetchError, match="terms forbid"):
        network.fetcher().get(f"https://{name}/", "listed")
    assert not network.sent
