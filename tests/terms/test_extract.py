import subprocess
import sys

import pytest

from ingaflow.errors import IngaflowError
from ingaflow.terms.extract import MAX_BYTES, Term, extract_terms

PAGE = """<title>うみかぜ医療保険｜うみかぜ生命</title>
<nav><ul><li><a href="/fees">保険料</a></li><li><a href="/cancer">がん保険</a></li></ul></nav>
<h1>うみかぜ医療保険のご案内</h1>
<h2>保障内容</h2>
<h3>①入院給付金</h3><p>病気やけがで2日以上続けて入院したときにお支払いします。</p>
<h2>月払保険料</h2>
<table><tr><th>年齢</th><th>男性</th><th>女性</th></tr>
<tr><th>25歳</th><td>1,210円</td><td>1,340円</td></tr><tr><th>35歳</th><td>1,620円</td><td>1,580円</td></tr></table>
<h2>お取扱い</h2><dl><dt>保険期間</dt><dd>15年</dd><dt>契約できる年齢</dt><dd>満3歳から満72歳</dd></dl>"""
PRODUCT = "うみかぜ医療保険"


def terms(html):
    return extract_terms(html.encode())


def test_a_value_gets_the_attribute_that_its_heading_names():
    assert Term(PRODUCT, "保険期間", None, "15年") in terms(PAGE)
    assert Term(PRODUCT, "年齢制限", None, "満3歳から満72歳") in terms(PAGE)


def test_a_condition_comes_from_a_heading_without_its_list_mark():
    assert Term(PRODUCT, "支払事由", "入院給付金", "病気やけがで2日以上続けて入院したときにお支払いします。") in terms(
        PAGE
    )


def test_a_two_way_table_gives_both_conditions_in_page_order():
    assert [(term.condition, term.value) for term in terms(PAGE) if term.attribute == "保険料"] == [
        ("25歳 / 男性", "1,210円"),
        ("25歳 / 女性", "1,340円"),
        ("35歳 / 男性", "1,620円"),
        ("35歳 / 女性", "1,580円"),
    ]


def test_an_outer_condition_is_added_where_it_tells_values_apart():
    table = "<table><tr><th>年齢</th><th>保険料</th></tr><tr><td>1歳</td><td>{}円</td></tr></table>"
    html = f"<h1>ペット保険</h1><h2>保険料</h2><h3>小型犬</h3>{table.format(1480)}<h3>大型犬</h3>{table.format(2910)}"
    assert [term.condition for term in terms(html) if term.attribute == "保険料"] == ["小型犬 / 1歳", "大型犬 / 1歳"]


def test_the_titles_of_like_cards_are_conditions_whatever_their_words():
    card = "<div><h3>{}</h3><p>月額{}円</p></div>"
    html = f"<h1>旅行保険</h1><h2>保険料</h2>{card.format('そよかぜ', 310)}{card.format('おおぞら', 540)}"
    assert [term.condition for term in terms(html) if term.attribute == "保険料"] == ["そよかぜ", "おおぞら"]


def test_a_long_table_of_rates_is_read_whole():
    rows = "".join(f"<tr><th>{age}歳</th><td>{1010 + age * 10:,}円</td></tr>" for age in range(500))
    html = f"<h1>定期保険</h1><table><tr><th>年齢</th><th>月払保険料</th></tr>{rows}</table>"
    assert sum(term.attribute == "保険料" for term in terms(html)) == 500


@pytest.mark.parametrize(
    "html",
    [
        """<h1>取扱商品</h1><h2>うみかぜ火災保険</h2><dl><dt>保険期間</dt><dd>5年</dd></dl>
        <h2>うみかぜ自転車保険</h2><dl><dt>保険期間</dt><dd>1年</dd></dl>""",
        """<table><tr><th></th><th>うみかぜ火災保険</th><th>うみかぜ自転車保険</th></tr>
        <tr><th>保険期間</th><td>5年</td><td>1年</td></tr></table>""",
    ],
    ids=["sections", "columns"],
)
def test_several_products_on_a_page_are_told_apart(html):
    periods = [(term.product, term.value) for term in terms(html) if term.attribute == "保険期間"]
    assert periods == [("うみかぜ火災保険", "5年"), ("うみかぜ自転車保険", "1年")]


def test_a_subtitle_does_not_replace_the_name_in_the_title():
    html = PAGE.replace("うみかぜ医療保険", "なぎさエール").replace("</h1>", "</h1><p>無配当終身医療保険</p>")
    assert {term.product for term in terms(html)} == {"なぎさエール"}


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "utf-16", "ascii"])
def test_the_encoding_does_not_matter(encoding):
    assert extract_terms(PAGE.encode(encoding, "xmlcharrefreplace")) == terms(PAGE)


@pytest.mark.parametrize(
    "html",
    [
        "<h1>会員制ジム</h1><dl><dt>月額</dt><dd>7,700円</dd><dt>お支払い方法</dt><dd>口座振替</dd></dl>",
        """<h1>うみかぜ生命、医療保険を値上げ</h1><p>うみかぜ生命は月払保険料を平均300円引き上げると発表した。</p>
        <p>入院したときの給付金の支払いが増えたためだ。</p><p>保険期間は変えない方針だ。</p>""",
        """<h1>会社概要</h1><table><tr><th>商号</th><td>うみかぜ保険事務所</td></tr><tr><th>資本金</th><td>300万円</td></tr>
        <tr><th>事業内容</th><td>損害保険代理業</td></tr><tr><th>電話番号</th><td>03-0000-0000</td></tr></table>""",
        """<h1>募集要項</h1><dl><dt>給与</dt><dd>月給230,000円</dd><dt>契約期間</dt><dd>1年</dd>
        <dt>待遇</dt><dd>社会保険完備、雇用保険あり</dd></dl>""",
        '<ul><li><a href="/a">火災保険</a></li><li><a href="/b">保険料</a></li></ul>',
        "<!-- 保険 -->",
    ],
    ids=["another trade", "news", "company", "job", "menu", "no text"],
)
def test_a_page_about_no_product_gives_no_rows(html):
    assert terms(html) == []


@pytest.mark.parametrize(
    ("page", "cause"),
    [(b"", "empty"), (b"%PDF-1.7 <<", "PDF"), (b"a,b\n", "no HTML"), (b" " * (MAX_BYTES + 1), "larger than 10 MB")],
    ids=["empty", "pdf", "text", "huge"],
)
def test_a_file_that_is_no_page_is_refused_with_the_cause(page, cause):
    with pytest.raises(IngaflowError, match=cause):
        extract_terms(page)


def test_a_broken_model_is_named(tmp_path):
    (tmp_path / "terms").mkdir()
    with pytest.raises(IngaflowError, match="no usable terms model"):
        extract_terms(PAGE.encode(), tmp_path)


def test_reading_a_page_imports_no_training_library():
    code = f"""import sys
from ingaflow.terms.extract import extract_terms
assert extract_terms({PAGE.encode()!r})
assert not {{"torch", "sklearn", "scipy", "gensim"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_real_company_and_news_pages_give_no_rows(shared):
    pages = [*(shared / "corpus/ir_pages").rglob("*.html"), *(shared / "corpus/news_pages").glob("*.html")]
    assert len(pages) > 400
    assert [page.name for page in pages if b"<" in (data := page.read_bytes()) and extract_terms(data)] == []
