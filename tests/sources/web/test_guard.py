"""The guard is tested on a network in memory: nothing here connects anywhere."""

import itertools

import pytest

from ingaflow.sources.web.failures import FetchError
from tests.sources.servers import Network

SHOP = "shop.aoba-shimizu.co.jp"
INSIDE = ["127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.0.1", "::1", "fd00::5", "::ffff:10.0.0.1", "64:ff9b::a00:1"]
NEVER = ["169.254.169.254", "0.0.0.0", "100.100.100.200", "224.0.0.1", "fe80::1", "::", "::7f00:1"]


def refusal(network, url, via="public", **options):
    with pytest.raises(FetchError) as caught:
        network.fetcher(**options).get(url, via)
    return caught.value


@pytest.mark.parametrize("address", INSIDE + NEVER)
@pytest.mark.parametrize("via", ["public", "listed"])
def test_a_public_name_that_points_inside_is_refused_even_when_listed(address, via):
    network = Network({SHOP: {"/": "x"}}, {SHOP: [address]})
    assert refusal(network, f"http://{SHOP}/", via).status == "blocked"
    assert not network.sent


def test_one_inside_address_among_public_ones_is_enough_to_refuse():
    network = Network({SHOP: {"/": "x"}}, {SHOP: [Network.PUBLIC, "10.0.0.1"]})
    assert refusal(network, f"http://{SHOP}/").status == "blocked"


@pytest.mark.parametrize("place", ["/", "/robots.txt"])
@pytest.mark.parametrize(
    "target", ["http://127.0.0.1/", "http://localhost/", "http://2130706433/", "file:///etc/hosts"]
)
def test_a_listed_public_site_cannot_redirect_inside(place, target):
    pages = {"/": (302, {"location": target}, ""), place: (302, {"location": target}, "")}
    network = Network({SHOP: pages}, {"localhost": ["127.0.0.1"], "2130706433": ["127.0.0.1"]})
    assert refusal(network, f"http://{SHOP}/", "listed").status == "blocked"
    assert {request.address for request in network.sent} == {Network.PUBLIC}


@pytest.mark.parametrize("honest_answers", range(1, 4))
def test_a_name_that_is_rebound_never_gets_a_request_inside(honest_answers):
    answers = itertools.chain([[Network.PUBLIC]] * honest_answers, itertools.repeat(["127.0.0.1"]))
    network = Network({SHOP: {"/": (302, {"location": "/next"}, "")}}, {SHOP: lambda: next(answers)})
    assert refusal(network, f"http://{SHOP}/", "listed").status == "blocked"
    assert {request.address for request in network.sent} <= {Network.PUBLIC}


@pytest.mark.parametrize(
    ("name", "address"), [("127.0.0.1", "127.0.0.1"), ("localhost", "::1"), ("mirror", "10.0.0.2")]
)
def test_a_site_that_the_user_lists_inside_works(name, address):
    network = Network({name: {"/": "x"}}, {name: [address]})
    assert network.fetcher().get(f"http://{name}/", "listed").body == b"x"


def test_a_public_name_on_the_users_network_works_once_it_is_declared():
    network = Network({SHOP: {"/": "x"}}, {SHOP: ["10.0.0.2"]})
    assert network.fetcher(private_hosts=[SHOP]).get(f"http://{SHOP}/", "listed").zone == "private"
    assert refusal(network, f"http://{SHOP}/", "public", private_hosts=[SHOP]).status == "blocked"


def test_a_site_on_loopback_leads_nowhere_else_inside():
    assert refusal(Network({}), "http://10.0.0.2/", "loopback").status == "blocked"
    assert refusal(Network({}), "http://169.254.169.254/", "listed").status == "blocked"


def test_a_way_out_through_a_public_site_does_not_lead_back_in():
    out, back = (302, {"location": f"http://{SHOP}/"}, ""), (302, {"location": "http://127.0.0.1/admin"}, "")
    network = Network({"127.0.0.1": {"/": out, "/admin": "x"}, SHOP: {"/": back}})
    assert refusal(network, "http://127.0.0.1/", "listed").status == "blocked"
    assert "/admin" not in network["127.0.0.1"].paths


def test_a_proxy_is_given_the_checked_address_and_never_an_inside_one(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.invalid:3128")
    network = Network({SHOP: {"/": "x"}, "127.0.0.1": {"/": "x"}}, {"evil.co.jp": ["10.0.0.1"]})
    network.fetcher().get(f"http://{SHOP}/", "public")
    network.fetcher().get("http://127.0.0.1/", "listed")
    assert refusal(network, "http://evil.co.jp/").status == "blocked"
    routes = {(request.address, request.proxy) for request in network.sent}
    assert routes == {(Network.PUBLIC, "http://proxy.invalid:3128"), ("127.0.0.1", None)}


def test_a_trusted_proxy_resolves_public_names_only(monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.invalid:3128")
    network = Network({SHOP: {"/": "x"}}, {SHOP: [], "intranet": ["10.0.0.1"]})
    assert network.fetcher(trust_proxy=True).get(f"http://{SHOP}/", "public").body == b"x"
    for url in ("http://intranet/", "http://10.0.0.1/"):
        assert refusal(network, url, trust_proxy=True).status == "blocked"
    assert {request.address for request in network.sent} == {None}
