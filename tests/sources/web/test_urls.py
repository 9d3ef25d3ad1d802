import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingaflow.sources.web.urls import absolute, site_of, typed

BASE = "https://www.aoba-shimizu.co.jp/ir/"


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        (" ../a b.pdf#page=2", "https://www.aoba-shimizu.co.jp/a%20b.pdf"),
        ("pdf\\短.pdf", f"{BASE}pdf/%E7%9F%AD.pdf"),
        ("//PDF.Aoba.jp:443", "https://pdf.aoba.jp/"),
        ("list;jsessionid=A1?y=2020&PHPSESSID=b2&utm_source=x", f"{BASE}list?y=2020"),
        ("list?sid=12&session_no=3", f"{BASE}list?sid=12&session_no=3"),
        *[(other, None) for other in ("mailto:ir@a.jp", "file:///a", "http://u:p@a.jp/", "http://[", "http://a:x/")],
    ],
)
def test_an_address_has_one_spelling(reference, expected):
    assert absolute(BASE, reference) == expected


def test_a_user_may_leave_out_the_scheme():
    assert typed("www.aoba-shimizu.co.jp/ir/") == BASE
    assert typed("未定") is None


def test_a_site_is_what_its_owner_registered():
    assert site_of("https://ir.aoba-shimizu.co.jp/") == site_of(BASE) != site_of("https://www.other.co.jp/")
    assert site_of("http://127.0.0.1:81/") != site_of("http://127.0.0.1:82/")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("/:?#&=%.[]@\\ a1短\n;", max_size=20))
def test_any_reference_gives_a_web_address_or_none(reference):
    url = absolute(BASE, reference)
    assert url is None or (url.startswith(("http://", "https://")) and url.isascii() and " " not in url)
