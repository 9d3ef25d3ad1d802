import base64
import csv
import io
import re
import string
from datetime import UTC, datetime
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from ingaflow import web
from ingaflow.lake.store import Lake
from ingaflow.sample.pdf import Filing, render
from ingaflow.sources import outcomes
from ingaflow.web.app import create_app
from ingaflow.web.highlight import pieces
from ingaflow.web.pages import search
from ingaflow.web.visit import MESSAGES
from tests.query.lakes import HEAT, document, publish, publish_story, said

VIEWS = (
    "/?cause=猛暑",
    "/companies",
    "/company/9901",
    "/topic?q=猛暑",
    "/chain?q=円安",
    "/products",
    "/coverage",
    "/document/tea1",
)


def page(client, address, status=200):
    response = client.get(address)
    assert response.status_code == status
    return LexborHTMLParser(response.text)


def texts(tree, selector):
    return [" ".join(node.text().split()) for node in tree.css(selector)]


def read_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_search_marks_each_part_in_its_sentence_and_links_to_the_page_of_the_pdf(client):
    (row,) = page(client, "/?cause=円安&effect=利益").css(".pairs > li")
    assert texts(row, ".sentence") == ["営業利益は、円安により減少しました。"]
    assert [(mark.attributes["class"], mark.text()) for mark in row.css("mark")] == [
        ("subject", "営業利益は"),
        ("cause", "円安"),
        ("clue", "により"),
        ("effect", "減少しました"),
    ]
    assert texts(row, "b") == ["利益", "円安"]
    address, fragment = row.css_first("[data-original]").attributes["href"].split("#")
    assert fragment == "page=2"
    assert client.get(address).content.startswith(b"%PDF")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("猛暑aA .*", max_size=20), st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25)), max_size=4))
def test_marking_never_changes_the_text(text, spans):
    cut = pieces(text, [(start, end, "cause") for start, end in spans], ["a.", "暑"])
    assert "".join(run for piece in cut for run, _ in piece.runs) == text


def test_paging_keeps_the_filters_and_the_csv_has_every_page(tmp_path, monkeypatch):
    lake = publish(tmp_path, [document("a", "2014-08-05", "9901", "青葉", *[said(HEAT, "+")] * 35)])
    client = TestClient(create_app(lake), "http://localhost")
    first = page(client, "/?cause=猛暑&sign=positive")
    second = page(client, "/" + first.css_first("[rel=next]").attributes["href"])
    assert (len(first.css(".pairs > li")), len(second.css(".pairs > li"))) == (30, 5)
    assert second.css_first("[name=sign] [selected]").attributes["value"] == "positive"
    rows = read_csv(client.get("/" + second.css_first("a[download]").attributes["href"]).content)
    assert [row["text"] for row in rows] == ["猛暑により、麦茶の販売が伸びました。"] * 35
    monkeypatch.setattr(search, "MOST_CSV_ROWS", 34)
    assert "ingaflow search" in page(client, "/?format=csv", 400).css_first("[role=alert]").text()


def test_a_company_page_shows_what_is_new_and_each_period_by_segment(client):
    new, latest, earlier = page(client, "/companies?q=青葉茶園").css(".panel")
    assert texts(new, ".factor") == ["長雨により、茶葉の収穫が減りました。", "暖冬により、減収を見込みます。"]
    assert "FY 2015/3 Q2" in texts(latest, "h2")[0]
    assert texts(latest, "tbody th") == ["飲料事業", "農園事業", "Whole company outlook, risks"]
    assert texts(latest, ".factor.positive") == ["猛暑により、麦茶の販売が伸びました。 said before"]
    assert texts(earlier, ".factor.negative") == ["営業利益は、円安により減少しました。"]


def test_a_topic_page_charts_mentions_without_repeats_and_sorts_companies_by_sign(client):
    tree = page(client, "/topic?q=猛暑")
    assert texts(tree, ".chart title") == ["2014Q3: 1 good, 1 bad, 0 neither; companies: 2"]
    assert "Undated, and so not drawn: 1" in tree.text()
    assert len(page(client, tree.css_first(".chart a").attributes["href"]).css(".pairs > li")) == 2
    helped, hurt = (texts(panel, ".code") for panel in tree.css(".halves .panel"))
    assert (helped, hurt) == (["9901"], ["990A"])


def test_a_chain_address_reproduces_the_nodes_that_were_opened(client):
    assert "米の需要が増加した" not in texts(page(client, "/chain?q=円安"), ".grow")
    opened = "/chain?q=円安&open=news2-0-0&open=news3-0-0"
    assert texts(page(client, opened), "ul ul ul ul .grow") == ["炊飯器の販売が増加した"]
    depths = {row["pair_id"]: row["depth"] for row in read_csv(client.get(f"{opened}&format=csv").content)}
    assert [depths[f"news{number}-0-0"] for number in "1234"] == list("1234")
    assert "米の需要が増加した" not in texts(page(client, f"{opened}&as_of=2014-05"), ".grow")


@pytest.mark.parametrize("start", ["pair=news3-0-0&toward=causes", "company=9901&toward=causes"])
def test_a_chain_starts_from_a_pair_or_a_company(client, start):
    assert page(client, f"/chain?{start}").css(".grow")


def test_products_stand_side_by_side_with_their_conditions(client):
    tree = page(client, "/products?p=page2:ドライブ保険&p=page1:旅の保険")
    assert texts(tree, "thead b") == ["ドライブ保険", "旅の保険"]
    assert [texts(row, "th, td") for row in tree.css("tbody tr")] == [
        ["保険料", "月額2,000円", "3日まで 800円 7日まで 1,500円"],
        ["保険期間", "—", "最長31日"],
    ]
    assert texts(page(client, "/products?q=ﾄﾞﾗｲﾌﾞ"), "thead b") == ["ドライブ保険"]


def test_coverage_names_what_is_missing_and_what_could_not_be_read(client):
    tree = page(client, "/coverage?season=2014Q4")
    assert texts(tree, "#documents thead th") == ["Quarter", "filings", "news", "others", "locked"]
    assert texts(tree, "#documents [aria-current] td") == ["2014Q4", "1", "·", "·", "·"]
    assert "990A" in texts(tree, "#missing .code")
    assert "9901" not in texts(tree, "#missing .code")
    assert texts(tree, "#set-aside td") == ["a.pdf", "locked", "it needs a password"]
    assert "ingaflow crawl" in tree.css_first("#sources").text()


def test_coverage_keeps_the_last_success_of_a_source_that_has_since_failed(tmp_path):
    lake = Lake(tmp_path).create()
    for day, status in ((1, "ok"), (2, "down")):
        moment = datetime(2016, 5, day, tzinfo=UTC)
        tried = [("company_site", "9901", None, status), ("feed", "wire", None, "ok")]
        outcomes.record(lake, [outcomes.Outcome(*each, attempted_at=moment) for each in tried])
    tree = page(TestClient(create_app(tmp_path), "http://localhost"), "/coverage?lang=en")
    assert [texts(row, "td")[1:5] for row in tree.css("#sources tbody tr")] == [
        ["wire", "✓ ok", "2016-05-02 09:00", "2016-05-02 09:00"],
        ["9901", "✕ down", "2016-05-01 09:00", "2016-05-02 09:00"],
    ]


def test_pages_read_a_remote_lake(tmp_path):
    client = TestClient(create_app(publish_story(f"memory://{tmp_path.name}")), "http://localhost")
    original = page(client, "/?company=青葉茶園&effect=利益").css_first("[data-original]").attributes["href"]
    assert client.get(original).content.startswith(b"%PDF")


def test_a_pasted_text_gives_its_pairs_with_an_address_and_a_csv(client):
    tree = LexborHTMLParser(client.post("/extract", data={"text": "猛暑の影響により、飲料の販売が増加しました。"}).text)
    assert texts(tree, ".pair .cause") == ["猛暑の影響"]
    assert texts(page(client, tree.css_first("[data-copied]").attributes["href"]), ".pair") == texts(tree, ".pair")
    download = tree.css_first("a[download]").attributes["href"].partition(",")[2]
    assert [row["cause"] for row in read_csv(base64.b64decode(download))] == ["猛暑の影響"]


def test_an_uploaded_pdf_is_read_and_not_stored(client, story_lake):
    before = set(story_lake.rglob("*"))
    pdf = render(Filing(results="円高の影響により、営業利益は減少しました。"))
    tree = LexborHTMLParser(client.post("/extract", files={"file": ("短信.pdf", pdf)}).text)
    assert "円高の影響" in texts(tree, ".pair .cause")
    assert set(story_lake.rglob("*")) == before


def test_a_broken_upload_is_explained(client):
    tree = LexborHTMLParser(client.post("/extract", files={"file": ("a.pdf", b"%PDF-1.4 cut short")}).text)
    assert "a.pdf: unreadable" in tree.css_first(".notice").text()


@pytest.mark.parametrize("address", VIEWS)
def test_every_view_has_an_address_to_share_and_a_csv(client, address):
    tree, path = page(client, address), address.partition("?")[0]
    assert tree.css("[data-copied]")
    for link in tree.css("a[download]") or [None]:
        response = client.get(path + link.attributes["href"])
        assert response.content.startswith(b"\xef\xbb\xbf")
        assert read_csv(response.content)


@pytest.mark.parametrize("address", VIEWS)
def test_every_address_stays_under_the_prefix(story_lake, address):
    outer = FastAPI()
    outer.mount("/tools/inga", create_app(story_lake))
    tree = page(TestClient(outer, "http://localhost"), f"/tools/inga{address}")
    found = [value for node in tree.css("*") for value in node.attributes.values() if (value or "").startswith("/")]
    assert found
    assert [value for value in found if not value.startswith("/tools/inga/")] == []


@pytest.mark.parametrize(
    ("address", "status", "advice"),
    [
        ("/?cause=存在しない語", 200, "shorter word"),
        ("/?cause=猛暑&from=きのう", 400, "Write it as 2016-05-13"),
        ("/?section=notes", 400, "choose from"),
        ("/?cause=" + "あ" * 501, 400, "at most 500"),
        ("/companies?q=無名", 200, "securities code"),
        ("/company/1234", 404, "under Companies"),
        ("/topic?q=存在しない語", 200, "shorter"),
        ("/chain?q=存在しない語", 200, "other direction"),
        ("/chain?pair=nothing", 400, "no pair nothing"),
        ("/coverage?season=spring", 400, "Write it as 2016Q2"),
        ("/products?q=無名", 200, "part of"),
        ("/document/nothing", 404, "search again"),
        ("/document/locked", 200, "it needs a password"),
        ("/nothing/here", 404, "Back to the search"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_empty_or_failed_page_says_what_to_do_next(client, address, status, advice):
    assert advice in page(client, address, status).css_first(".notice").text()


def test_a_refused_search_keeps_what_was_typed(client):
    assert page(client, "/?cause=猛暑&to=x", 400).css_first("[name=cause]").attributes["value"] == "猛暑"


@pytest.mark.parametrize("address", ["/", "/companies", "/topic", "/chain?q=円安", "/products", "/coverage"])
def test_pages_work_before_the_first_run(tmp_path, address):
    client = TestClient(create_app(tmp_path), "http://localhost", headers={"Accept-Language": "en"})
    assert "Run the pipeline" in page(client, address, 503).text()
    Lake(tmp_path).create()
    assert page(client, address).css(".notice, .muted")


def test_the_language_follows_the_browser_until_one_is_chosen(client):
    assert texts(page(client, "/"), "nav [aria-current]") == ["Search"]
    page(client, "/?lang=ja")
    assert texts(page(client, "/companies"), "nav [aria-current]") == ["企業"]


def test_every_message_exists_in_both_languages_with_the_same_blanks():
    source = "".join(
        path.read_text() for path in Path(web.__file__).parent.rglob("*") if path.suffix in (".html", ".py")
    )
    used = re.findall(r"say\(['\"](\w+)\.([\w-]+)['\"](?! ~)", source)
    used += [("error", key) for key in re.findall(r'Refusal\("(\w+)"', source)]
    assert [key for key in used if key[1] not in MESSAGES[key[0]]] == []
    for japanese, english in (forms for section in MESSAGES.values() for forms in section.values()):
        blanks = [{name for _, name, *_ in string.Formatter().parse(form) if name} for form in (japanese, english)]
        assert blanks[0] == blanks[1], english


def test_a_japanese_page_gives_its_reasons_in_japanese(client):
    reasons = texts(page(client, "/coverage?season=2014Q4&lang=ja"), "#missing .prose")
    assert reasons and not re.search("[a-z]{3}", "".join(reasons))
    assert "ファイルが空です" in client.post("/extract", files={"file": ("a.pdf", b"")}).text


@pytest.mark.parametrize("address", ["/?cause=隕石", "/topic?q=隕石", "/chain?q=隕石"])
def test_only_an_empty_lake_answers_with_how_to_fill_it(address, client, tmp_path):
    Lake(tmp_path).create()
    assert "ingaflow run" in TestClient(create_app(tmp_path), "http://localhost").get(address).text
    assert "ingaflow run" not in client.get(address).text
