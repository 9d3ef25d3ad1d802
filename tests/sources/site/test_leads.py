from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingaflow.sources.site import calendar, relevance
from ingaflow.sources.site.leads import Lead, of_page
from ingaflow.sources.site.library import Recogniser
from ingaflow.sources.site.page import Page
from tests.sources.servers import html, link

URL = "https://www.aoba-shimizu.co.jp/ir/docs/"


def taken(body, is_library=False, role="file"):
    leads = of_page(Page(body, URL), body, Lead(URL, via="public"), is_library, False)
    return [lead.url.removeprefix(URL) for lead in leads if lead.role == role]


def cell(name):
    return f'<td><a href="{name}.pdf"><img src="i.gif" alt="PDF"></a></td>'


@pytest.mark.parametrize(
    "body",
    [
        f"<table><tr><th>決算短信</th>{cell('yes')}</tr><tr><th>有価証券報告書</th>{cell('no')}</tr></table>",
        f"<table><tr><th colspan=2>期<th>説明会資料<th>決算短信"
        f"<tr><th rowspan=2>2024<td>1Q<td><td><tr><td>2Q{cell('no')}{cell('yes')}",
        f"<table><tr><th rowspan=2>決算短信<td>未定<tr>{cell('yes')}<tr><th>株主通信{cell('no')}</table>",
        f"<h2>決算短信</h2><h3>2024年</h3>{link('yes.pdf', '通期')}<h2>株主通信</h2>{link('no.pdf', '通期')}",
        '<dl><dt>株主通信<dd><a href="no.pdf">PDF</a><dt>決算短信<dd><a href="yes.pdf">PDF</a></dl>',
        '<h2>決算短信</h2><p><a href="yes.pdf">第1四半期</a> <a href="no.pdf">補足資料</a></p>',
        '<h2>決算短信</h2><a href="#" onclick="window.open(\'yes.pdf\')">通期</a><a href="no.pdf">English</a>',
        link("yes.pdf", "第３四半期財務・業績の概況") + link("no.pdf", "役員人事に関するお知らせ"),
    ],
    ids=["row", "column", "rowspan", "heading", "term", "neighbour", "onclick", "old title"],
)
def test_a_link_that_says_little_is_known_by_the_words_around_it(body):
    assert taken(body) == ["yes.pdf"]


def test_a_file_that_nothing_describes_is_tried_only_on_a_library_page():
    body = link("2024q1.pdf", "2024年 第1四半期")
    assert (taken(body), taken(body, is_library=True)) == ([], ["2024q1.pdf"])


def test_years_in_a_form_become_addresses():
    body = '<form action="list"><input type=hidden name=c value=ir>'
    body += "<select name=y><option value=2019>2019年</select></form>"
    assert taken(body, is_library=True, role="page") == ["list?c=ir&y=2019"]


@pytest.mark.parametrize(
    ("row", "day"),
    [
        ('2024年 5月 9日 <a href="a">決算短信</a>', date(2024, 5, 9)),
        ('<a href="a"><time>2024.05.09</time> 新製品の発売</a>', date(2024, 5, 9)),
        ('2024/05/09 <a href="a">2024年6月1日付の人事</a>', date(2024, 5, 9)),
        ('<a href="a">決算短信</a>（2023年4月1日～2024年3月31日）', None),
        ('<a href="a">決算短信</a> 2024年3月31日現在', None),
    ],
)
def test_a_rows_date_is_never_a_date_that_it_speaks_of(row, day):
    assert relevance.listed_date(Page(f"<li>{row}</li>", URL).links[0]) == day


def test_the_shipped_recogniser_tells_a_library_from_a_home_page():
    files = "".join(link(f"{number}.pdf", f"2024年3月期 第{number}四半期決算短信") for number in (1, 2, 3))
    home = html("あおば清水飲料株式会社", link("/ir/", "IR情報") + link("/products/", "製品"))
    recogniser = Recogniser.load()
    assert recogniser.is_library(Page(html("決算短信｜IR資料室", files), URL))
    assert not recogniser.is_library(Page(home, URL))


PIECES = [
    "<table>",
    "<tr>",
    "<td rowspan=0>",
    "<th colspan=99>",
    "<a href>",
    "<a href=a.pdf>",
    "<img alt>",
    "<dd>",
    "<form>",
]
PIECES += [
    "<select name=y>",
    "<option value=2020>",
    "<h2>",
    "<base href>",
    "<iframe src=//[>",
    "決算短信",
    "2024/2/30",
    "</a>",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_markup_gives_only_web_addresses(body):
    assert all(lead.url.startswith("https://") for lead in of_page(Page(body, URL), body, Lead(URL), True, True))


@pytest.mark.parametrize(
    ("year_end", "filed", "visited", "today", "due"),
    [
        ("2025-03-31", "2024-05-10", "2024-07-24", "2024-07-25", True),
        ("2025-03-31", "2024-08-02", "2024-08-02", "2024-08-20", False),
        ("2025-02-28", "2024-07-10", "2024-09-30", "2024-10-01", True),
        ("2025-02-20", "2024-06-25", "2024-08-22", "2024-08-23", True),
        ("2024-11-30", "2024-10-10", "2025-01-04", "2025-01-05", True),
        ("2025-03-31", "2024-05-10", "2024-09-08", "2024-09-10", False),
        ("2025-03-31", "2024-05-10", "2024-09-03", "2024-09-10", True),
    ],
)
def test_a_filing_is_due_by_the_companys_own_year(year_end, filed, visited, today, due):
    assert calendar.is_due(*map(date.fromisoformat, (year_end, filed, visited, today))) is due
