import pytest

from ingaflow.sample.pdf import Filing, render
from tests.query.lakes import HOSTILE
from tests.web.browser import chromium, serving

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def address(story_lake):
    with serving(story_lake) as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser, address):
    """A tab that fails its test on a script error, a policy violation or a request to another host."""
    faults = []
    with browser.new_context(
        base_url=address, locale="en-GB", permissions=["clipboard-read", "clipboard-write"]
    ) as tabs:
        tab = tabs.new_page()
        tab.on("pageerror", faults.append)
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        yield tab
    assert faults == []


def test_an_analyst_searches_and_reads_the_context_by_keyboard(page, address):
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.insert_text("猛暑")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}/?cause=%E7%8C%9B%E6%9A%91")
    for key in "jjjkc":
        page.keyboard.press(key)
    page.wait_for_url("**/document/gas1#sgas1-0")
    expect(page.locator(":target")).to_contain_text("記録的な猛暑")
    page.keyboard.press("2")
    page.wait_for_url("**/companies")


def test_a_chain_grows_on_a_click_shows_its_evidence_and_can_be_shared(page):
    page.goto("/chain?q=円安")
    page.locator(".grow", has_text="パンの価格").click()
    grown = page.locator(".link", has=page.locator(".grow", has_text="米の需要"))
    grown.locator(".score").click()
    expect(grown.locator("blockquote").first).to_be_visible()
    expect(grown.locator("blockquote")).to_contain_text(
        [
            "2014-04-10 小麦の価格の上昇により、パンの価格が上昇した。",
            "2014-06-10 パンの価格の上昇により、米の需要が増加した。",
        ]
    )
    page.keyboard.press("Escape")
    page.locator(".grow", has_text="パンの価格").click()
    expect(grown).to_be_hidden()
    page.get_by_text("Copy link").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    page.goto("/")
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(grown).to_be_visible()


def test_a_dropped_pdf_gives_pairs_and_a_csv(page):
    page.goto("/extract")
    dropped = page.evaluate_handle(
        "bytes => { const drop = new DataTransfer(); drop.items.add(new File([new Uint8Array(bytes)], 'a.pdf')); "
        "return drop }",
        list(render(Filing(results="円高の影響により、営業利益は減少しました。"))),
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(page.locator(".pair .cause").first).to_have_text("円高の影響")
    with page.expect_download() as download:
        page.get_by_text("CSV pairs").click()
    assert "円高の影響" in download.value.path().read_text("utf-8-sig")


@pytest.mark.parametrize(
    "view",
    [
        "/?cause=罠",
        "/companies",
        "/company/9909",
        "/document/hostile",
        "/chain?company=9909",
        "/products",
        f"/topic?q={HOSTILE}",
        f"/extract?text={HOSTILE}により、増収となりました。",
    ],
    ids=lambda view: view[:12],
)
def test_text_from_documents_stays_text(page, view):
    page.goto(view)
    assert "<script>" in page.locator("main").text_content()
    assert page.locator("main :is(img, script), a[href^=javascript]").count() == 0


def test_no_page_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    for view in ("/", "/companies", "/company/9901", "/topic?q=猛暑", "/chain?q=円安", "/products", "/coverage"):
        page.goto(view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, view


def test_a_failed_expansion_says_so_and_can_be_tried_again(browser, address):
    page = browser.new_page(base_url=address, locale="en-GB")
    page.goto("/chain?q=円安")
    page.route("**/branch?*", lambda route: route.abort(), times=1)
    page.get_by_text("Look for more").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Click again")
    page.locator(".grow", has_text="小麦の価格").click()
    expect(page.locator(".grow", has_text="パンの価格")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
