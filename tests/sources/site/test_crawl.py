import json
import uuid
from dataclasses import replace
from datetime import date, timedelta

import pytest

from ingaflow.lake.raw import FORGOTTEN
from ingaflow.reading.files import cover
from ingaflow.records import Company
from ingaflow.sources.companies import Entry
from ingaflow.sources.progress import Progress
from ingaflow.sources.site.crawl import Crawler
from ingaflow.sources.site.frontier import Limits
from ingaflow.sources.site.library import Recogniser
from tests.sources.servers import Network, arrivals, html, link, names, pdf

HOST = "www.aoba-shimizu.co.jp"
ENTRY = Entry(Company("999A", "あおば清水飲料", f"https://{HOST}/"))
LIBRARY = "/ir/library/"


def visit(network, lake, entry=ENTRY, today=date(2024, 6, 1), limits=None, **options):
    for pages in network.values():
        pages.hits.clear()
    progress = Progress(lake)
    crawler = Crawler(network.fetcher(), progress, cover, Recogniser.load(), limits or Limits(), today)
    outcome = crawler.visit(entry, **options)
    progress.save()
    return outcome


def site(library, pages=(), **other_hosts):
    menu = link("/products/", "製品情報") + link("/recruit/", "採用情報") + link("/en/ir/", "English")
    own = {
        "/": html("あおば清水飲料", menu + link("/ir/", "株主・投資家の皆様へ")),
        "/ir/": html("IR情報", menu + link(LIBRARY, "IR資料室")),
        LIBRARY: html("決算短信", menu + library),
        "/products/": html("製品情報"),
        "/a2024.pdf": pdf(2024),
        "/a2020.pdf": pdf(2020),
        "/a2005.pdf": pdf(2005),
    }
    return Network({HOST: {**own, **dict(pages)}, **other_hosts})


LATEST = link("/a2024.pdf", "2024年3月期 決算短信")


def with_archive():
    years = '<select><option value="">年度</option><option value="2020.html">2020年</option></select>'
    return site(
        LATEST + years,
        {
            f"{LIBRARY}2020.html": html("2020年", link("/a2020.pdf", "通期") + link("old.html", "過去の資料")),
            f"{LIBRARY}old.html": '<frameset><frame src="old-main.html"></frameset>',
            f"{LIBRARY}old-main.html": '<meta http-equiv="Refresh" content="0; URL=2005.html">',
            f"{LIBRARY}2005.html": html("2005年", link("/a2005.pdf", "中間期")),
        },
    )


def test_filings_are_found_from_the_home_page_through_options_frames_and_refreshes(lake):
    network = with_archive()
    outcome = visit(network, lake)
    assert (outcome.status, outcome.documents) == ("ok", 3)
    assert names(lake) == ["a2005.pdf", "a2020.pdf", "a2024.pdf"]
    assert not {"/products/", "/recruit/", "/en/ir/"} & set(network[HOST].paths)


def test_the_cover_decides_what_is_kept(lake):
    links = (
        link("/n1.pdf", "決算短信の公表日を変更するお知らせ")
        + link("/r1.pdf", "通期業績予想の修正")
        + link("/s1.pdf", "決算説明会資料")
    )
    network = site(links, {"/n1.pdf": pdf(kind="other"), "/r1.pdf": pdf(kind="forecast_revision")})
    visit(network, lake)
    assert names(lake) == ["r1.pdf"]
    assert "/s1.pdf" not in network[HOST].paths


def test_a_filing_that_cannot_be_read_is_kept_with_what_its_row_said(lake):
    row = '<dl><dt>平成15年5月20日</dt><dd><a href="/x1.pdf">平成15年3月期 決算短信</a></dd></dl>'
    visit(site(row, {"/x1.pdf": b"%PDF-1.4 broken"}), lake)
    (arrival,) = arrivals(lake)
    assert {"kind": "tanshin", "company_code": "999A", "published_on": "2003-05-20"}.items() <= arrival["hints"].items()


def test_a_download_with_no_pdf_in_its_address_is_taken_once(lake):
    network = site(link("/get?id=7", "2024年3月期 決算短信"), {"/get?id=7": pdf()})
    assert visit(network, lake).status == "ok"
    network[HOST][LIBRARY] += "<p>更新</p>"
    assert visit(network, lake).status == "ok"
    assert names(lake) == ["get.pdf"]
    assert "/get?id=7" not in network[HOST].paths


def test_a_filing_behind_its_own_page_is_found(lake):
    network = site(link("/post/31/", "2024年3月期 決算短信"), {"/post/31/": html("記事", link("/a2024.pdf", "こちら"))})
    assert visit(network, lake).documents == 1


def test_a_shift_jis_page_is_read_whatever_its_header_says(lake):
    page = html(
        "髙輪精機㈱の資料", "<p>当社の開示資料をご覧いただけます。</p>" + link("/a2024.pdf", "②第２四半期決算短信")
    )
    visit(site("", {LIBRARY: page.encode("cp932")}), lake)
    assert arrivals(lake)[0]["hints"]["title"] == "2第2四半期決算短信"


def test_a_later_pass_makes_only_a_few_conditional_requests(lake):
    network = with_archive()
    visit(network, lake)
    outcome = visit(network, lake)
    assert (outcome.status, outcome.documents) == ("ok", 0)
    assert {(hit.path, hit.status) for hit in network[HOST].hits[1:]} == {("/", 304), ("/ir/", 304), (LIBRARY, 304)}


def test_the_daily_pass_asks_only_the_library_and_only_while_a_filing_is_due(lake):
    network = with_archive()
    visit(network, lake)
    assert visit(network, lake, today=date(2024, 6, 20), only_if_due=True) is None
    network[HOST][LIBRARY] += link("/q1.pdf", "第1四半期決算短信")
    network[HOST]["/q1.pdf"] = pdf(2025, 1)
    assert visit(network, lake, today=date(2024, 8, 9), only_if_due=True).documents == 1
    assert network[HOST].paths == [LIBRARY, "/q1.pdf"]
    assert visit(network, lake, today=date(2024, 8, 10), only_if_due=True) is None


def test_an_address_that_is_reused_for_the_next_filing_is_fetched_again(lake):
    network = site(link("/latest.pdf", "2020年3月期 決算短信"), {"/latest.pdf": pdf(2020)})
    visit(network, lake)
    network[HOST] |= {LIBRARY: html("決算短信", link("/latest.pdf", "2024年3月期 決算短信")), "/latest.pdf": pdf(2024)}
    assert visit(network, lake).documents == 1


def test_a_library_that_moved_is_found_again_and_nothing_is_stored_twice(lake):
    network = site(LATEST)
    visit(network, lake)
    del network[HOST][LIBRARY]
    network[HOST] |= {
        "/ir/": html("IR情報", link("/investors/docs/", "決算関連資料")),
        "/investors/docs/": html("決算短信", link("/moved1.pdf", "決算短信") + link("/q1.pdf", "第1四半期決算短信")),
        "/moved1.pdf": pdf(2024),
        "/q1.pdf": pdf(2025, 1),
    }
    assert visit(network, lake, today=date(2024, 8, 9), only_if_due=True).status == "ok"
    assert names(lake) == ["a2024.pdf", "q1.pdf"]


def test_a_library_that_vanished_is_reported_as_changed_on_every_pass(lake):
    network = with_archive()
    visit(network, lake)
    network[HOST][LIBRARY] = html("準備中")
    assert [visit(network, lake).status for _ in range(2)] == ["changed", "changed"]


@pytest.mark.parametrize(
    ("pages", "status", "reason"),
    [
        ({"/": (503, {}, "")}, "down", "HTTP 503"),
        ({"/": (403, {}, "")}, "blocked", "HTTP 403"),
        ({"/robots.txt": "User-agent: *\nDisallow: /ir/"}, "blocked", "robots.txt"),
        ({LIBRARY: html("準備中")}, "no_filings", "none found"),
        ({"/a2024.pdf": html("見つかりません")}, "changed", "no PDF"),
    ],
)
def test_a_failure_has_its_reason_and_is_tried_again(lake, pages, status, reason):
    outcome = visit(site(LATEST, pages), lake)
    assert outcome.status == status
    assert reason in outcome.reason
    assert visit(site(LATEST), lake).documents == 1


def test_a_file_that_failed_is_fetched_next_time_though_its_page_is_unchanged(lake):
    network = site(LATEST + link("/a2020.pdf", "2020年3月期 決算短信"), {"/a2020.pdf": (500, {}, "")})
    assert visit(network, lake).status == "partial"
    network[HOST]["/a2020.pdf"] = pdf(2020)
    outcome = visit(network, lake, fresh_within=timedelta(days=1))
    assert (outcome.status, outcome.documents) == ("ok", 1)
    assert visit(network, lake, fresh_within=timedelta(days=1)) is None


def test_an_outage_does_not_make_it_forget_the_library(lake):
    visit(with_archive(), lake)
    assert visit(Network({}), lake).status == "down"
    network = with_archive()
    assert visit(network, lake).status == "ok"
    assert not any(hit.status == 200 for hit in network[HOST].hits)


def test_a_site_that_was_down_is_not_left_until_next_season(lake):
    assert visit(site(LATEST), lake, only_if_due=True) is None
    visit(Network({}), lake)
    assert visit(site(LATEST), lake, only_if_due=True).documents == 1


def test_what_a_limit_cuts_off_is_taken_up_by_the_next_pass(lake):
    network = with_archive()
    outcomes = [visit(network, lake, limits=Limits(files=1)) for _ in range(3)]
    assert [outcome.documents for outcome in outcomes] == [1, 1, 1]
    assert "limit of 1 files" in outcomes[0].reason
    assert visit(network, lake).status == "ok"


def test_files_on_a_host_that_is_gone_do_not_hold_up_the_rest(lake):
    dead = "".join(link(f"https://files.aoba-old.jp/{number}.pdf", "決算短信") for number in range(20))
    network = site(dead + LATEST)
    outcome = visit(network, lake)
    assert (outcome.status, outcome.documents) == ("partial", 1)
    assert "does not resolve (and 19 more)" in outcome.reason
    assert [visit(network, lake, only_if_due=True) for _ in range(4)][-1] is None


def test_years_whose_pages_read_alike_are_all_taken(lake):
    years = link("?y=2020", "2020年") + link("?y=2024", "2024年")
    pages = {f"{LIBRARY}?y={year}": html("決算短信", link(f"/get?id={year}", "PDF")) for year in (2020, 2024)}
    assert visit(site(years, {**pages, "/get": lambda path: pdf(int(path[-4:]))}), lake).documents == 2


def test_the_link_to_a_pdf_viewer_is_not_followed(lake):
    network = site(LATEST + link("https://get.adobe.com/reader/", "PDFの閲覧ソフト"), **{"get.adobe.com": {}})
    assert visit(network, lake).status == "ok"
    assert not network["get.adobe.com"].hits


def test_a_calendar_is_no_trap(lake):
    def month(path):
        number = int(path.rpartition("=")[2])
        return html(
            f"予定 {number}", LATEST + link(f"/ir/days?m={number + 1}", "次へ") + link(f"?m={number - 1}", "前へ")
        )

    network = site(LATEST + link("/ir/days?m=500", "2024年"), {"/ir/days": month})
    assert visit(network, lake).status == "ok"
    assert len(network[HOST].paths) < 25


@pytest.mark.parametrize("tag", [";jsessionid=", "?PHPSESSID=", "?ticket="])
def test_session_ids_are_no_trap(lake, tag):
    def page(path):
        token = tag + uuid.uuid4().hex
        return html("決算短信", link(f"/a2024.pdf{token}", "決算短信") + link(f"{LIBRARY}{token}", "IR資料室"))

    network = site("", {LIBRARY: page})
    assert visit(network, lake).documents == 1
    assert len(network[HOST].paths) <= 5


def test_a_site_with_no_ir_section_is_left_after_a_bounded_search(lake):
    network = Network({HOST: {"*": lambda path: html(path, "".join(link(f"{path}{c}/", "商品") for c in "abcdefgh"))}})
    assert visit(network, lake).status == "no_filings"
    assert len(network[HOST].paths) <= Limits.guesses + 1


def test_an_ir_site_on_another_domain_is_followed_but_a_portal_is_not(lake):
    home = html("あおば", link("https://finance.yahoo.co.jp/q", "IR情報") + link("https://aoba-ir.jp/", "IR情報"))
    elsewhere = {"/": html("決算短信", LATEST), "/a2024.pdf": pdf()}
    network = Network({HOST: {"/": home}, "aoba-ir.jp": elsewhere, "finance.yahoo.co.jp": {}})
    assert visit(network, lake).documents == 1
    assert not network["finance.yahoo.co.jp"].hits


def test_news_releases_are_collected_only_where_the_list_asks(lake):
    releases = '<li>2024.04.03 <a href="/news/41.html">新工場の稼働を開始しました</a></li>' + link(
        "/news/x.html", "日付のない案内ページ"
    )
    pages = {
        "/": html("あおば", link(LIBRARY, "IR資料室") + link("/news/", "ニュースリリース")),
        "/news/": html("ニュース", releases),
        "/news/41.html": html("新工場の稼働"),
    }
    network = site(LATEST, pages)
    visit(network, lake)
    assert names(lake) == ["a2024.pdf"]
    visit(network, lake, replace(ENTRY, news=True))
    release = arrivals(lake)[-1]
    assert (release["name"], release["facts"]["kind"], release["hints"]["published_on"]) == (
        "41.html",
        "news",
        "2024-04-03",
    )


def test_product_pages_are_stored_with_their_company(lake):
    entry = Entry(Company("999A"), products=(f"https://{HOST}/products/",))
    network = site("")
    assert [visit(network, lake, entry).documents for _ in range(2)] == [1, 0]
    (arrival,) = arrivals(lake)
    assert (arrival["facts"]["kind"], arrival["hints"]["company_code"]) == ("product_page", "999A")


def test_a_forgotten_address_is_not_fetched(lake):
    lake.write_json(FORGOTTEN, {"origins": [f"https://{HOST}/a2024.pdf"]})
    network = with_archive()
    visit(network, lake)
    assert "/a2024.pdf" not in network[HOST].paths


def eir_list(number):
    item = {"title": "2024年3月期 決算短信", "link": f"https://{HOST}/a2024.pdf", "date": "2024/05/10 15:00:00"}
    return (
        f"\ufeffeolparts_announcement_{number}({json.dumps({'header': [{'customer_code': '999A'}], 'item': [item]})});"
    )


XJ_FILES = [{"type": "XBRL", "url": "/a.zip"}, {"type": "PDF-GENERAL", "url": f"https://{HOST}/a2024.pdf"}]
POCKET_ITEM = {
    "title": "通期の開示",
    "category_name": "決算短信",
    "link": f"//{HOST}/a2024.pdf",
    "published": "2024-05-10 15:00",
}
EIR_FOLDER = "/V4Public/EIR/999A/ja/announcement"
LOADED = {
    "E-IR by its area": (
        '<div id="area_tanshin_27"></div><script src="/js/eir_v5.js"></script>',
        {"ssl4.eir-parts.net": {f"{EIR_FOLDER}/announcement_27.js": eir_list(27)}},
    ),
    "E-IR by its code alone": (
        '<script src="/js/eir_v5.js"></script>',
        {"ssl4.eir-parts.net": {f"{EIR_FOLDER}/announcement_5.js": eir_list(5)}},
    ),
    "XJ-Storage": (
        '<script src="//www.xj-storage.jp/resources/AS99999/XjStorageLoader.js"></script>',
        {
            "www.xj-storage.jp": {
                "/resources/AS99999/XjStorageLoader.js": "var list = 1;",
                "/public-list/GetList2.aspx?company=AS99999&output=json&len=10000": json.dumps(
                    {"items": [{"title": "決算短信", "publishDate": "2024/05/10 15:00:00", "files": XJ_FILES}]}
                ),
            }
        },
    ),
    "IR Pocket": (
        '<script src="//irpocket.com/999A/irpocket/loader.js"></script>',
        {
            "irpocket.com": {"/robots.txt": "User-agent: *\nDisallow: /"},
            "xml.irpocket.com": {
                "/999A/JS/ir-all-all.js": f"// list\nwindow.ir20handler({json.dumps({'item': [POCKET_ITEM]})})"
            },
        },
    ),
    "the company's own script": ('<script src="/js/tanshin_list.js"></script>', {}),
}


@pytest.mark.parametrize("vendor", LOADED)
def test_a_list_that_a_script_loads_is_read_without_a_browser(lake, vendor):
    markup, hosts = LOADED[vendor]
    scripts = {
        "/js/eir_v5.js": "var eirCode = '999A';",
        "/js/tanshin_list.js": f"document.write({json.dumps(LATEST, ensure_ascii=False)});",
    }
    network = site(markup, scripts, **hosts)
    outcome = visit(network, lake)
    assert (outcome.status, outcome.documents) == ("ok", 1)
    assert visit(network, lake).status == "ok"
    assert not any(hit.status == 200 and hit.path != "/robots.txt" for pages in network.values() for hit in pages.hits)


def test_a_public_page_leads_to_no_private_address_and_no_local_file(lake):
    targets = [
        "http://10.0.0.8/a1.pdf",
        "http://169.254.169.254/a1.pdf",
        "file:///etc/passwd",
        "http://inside.aoba-shimizu.co.jp/a1.pdf",
    ]
    item = {"title": "決算短信", "link": "http://127.0.0.1:8080/a1.pdf"}
    markup = "".join(link(url, "決算短信") + f'<iframe src="{url}x"></iframe>' for url in targets)
    markup += f'<script src="{EIR_FOLDER}/announcement_1.js"></script>' + link("/r1.pdf", "決算短信") + LATEST
    pages = {
        f"{EIR_FOLDER}/announcement_1.js": json.dumps({"item": [item]}),
        "/r1.pdf": (302, {"location": targets[0]}, ""),
    }
    network = site(markup, pages)
    network.addresses["inside.aoba-shimizu.co.jp"] = ["192.168.1.4"]
    outcome = visit(network, lake)
    assert {request.address for request in network.sent} == {Network.PUBLIC}
    assert (outcome.documents, outcome.status) == (1, "partial")
    assert "not a public address" in outcome.reason
