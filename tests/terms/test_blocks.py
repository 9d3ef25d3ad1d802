import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingaflow.errors import IngaflowError
from ingaflow.terms.blocks import cut


def texts(html):
    return [block.text for block in cut(html).blocks]


def over(html, text, relation="headings"):
    blocks = cut(html).blocks
    block = next(block for block in blocks if block.text == text)
    return [blocks[number].text for number in getattr(block, relation)]


def test_inline_tags_stay_inside_a_block_and_block_tags_end_it():
    html = "<div>月々<b>９８０</b>円<br>から<p>終身</p>更新なし</div>"
    assert texts(html) == ["月々980円\nから", "終身", "更新なし"]


def test_scripts_menus_of_forms_and_ruby_are_no_text():
    html = "<title>題</title><script>a()</script><p><ruby>約款<rt>やっかん</rt></ruby></p><select><option>1口</select>"
    assert (cut(html).title, texts(html)) == ("題", ["約款"])


def test_a_circled_number_does_not_join_the_amount_after_it():
    assert texts("<p>①500万円</p>") == ["(1)500万円"]


def test_an_image_gives_a_heading_its_text():
    assert texts('<h2><img alt="補償内容"></h2><h2><img alt="icon">保険料</h2>') == ["補償内容", "保険料"]


def test_an_image_alone_is_a_heading_unless_it_is_a_picture():
    html = '<div><img alt="保険期間"></div><div><img alt="家族のイラスト"></div><p>1年</p>'
    assert over(html, "1年") == ["保険期間"]


@pytest.mark.parametrize("title", ["■{}", "【{}】", "<b>{}</b>", '<img alt="{}">'])
def test_line_breaks_divide_text_that_has_titles(title):
    html = f"<div>{title.format('期間')}<br>1年<br><br>{title.format('書類')}<br>・請求書<br>・診断書</div>"
    assert ["書類" in heading for heading in over(html, "・診断書")] == [True]
    assert "1年" in texts(html)


def test_labelled_lines_are_blocks_of_their_own():
    assert texts("<p>保険期間：1年<br>払込方法：月払</p>") == ["保険期間:1年", "払込方法:月払"]


def test_a_shaded_row_heads_the_rows_under_it():
    html = "<table><tr><td bgcolor=gray>期間<tr><td>1年<tr><td bgcolor=gray>資格<tr><td>会員</table>"
    assert over(html, "会員") == ["資格"]


def test_a_grid_of_boxes_is_read_as_a_table():
    row = "<div><div>{}</div><div>{}</div><div>{}</div></div>"
    rows = [("型", "保険金額", "保険料"), ("本人", "90万円", "310円"), ("家族", "70万円", "640円")]
    html = f"<div>{''.join(row.format(*cells) for cells in rows)}</div>"
    assert (over(html, "640円", "rows"), over(html, "640円", "columns")) == (["家族"], ["保険料"])


def test_a_block_has_its_tag_and_depth():
    outer, inner = cut("<p>甲</p><ul><li>乙</li></ul>").blocks
    assert (outer.tag, inner.tag, inner.depth - outer.depth) == ("p", "li", 1)


def test_a_heading_ends_at_the_next_of_its_rank():
    html = "<h1>旅行保険</h1><h2>補償</h2><h3>携行品</h3><p>盗難。</p><h2>保険料</h2><p>500円</p>"
    assert over(html, "盗難。") == ["旅行保険", "補償", "携行品"]
    assert over(html, "500円") == ["旅行保険", "保険料"]


@pytest.mark.parametrize(
    "entry",
    [
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<details><summary>{}</summary><p>{}</p></details>",
        '<p class="box-ttl">{}</p><p>{}</p>',
        "<p><strong>{}</strong></p><p>{}</p>",
        "<div><div>{}</div><div>{}</div></div>",
        "<div><div>★</div><div>{}</div><div>{}</div></div>",
        "<ul><li>{}</li>{}</ul>",
    ],
)
def test_headings_are_found_without_heading_tags(entry):
    html = entry.format("保険期間", "1年") + entry.format("払込方法", "口座振替")
    assert over(html, "口座振替") == ["払込方法"]


def test_a_cards_heading_reaches_its_card_and_no_further():
    card = "<div><div><h3>{}</h3><p>月額300円</p></div><p>{}</p></div>"
    html = f"<div>{card.format('本人型', '甲')}{card.format('家族型', '乙')}</div><p>注記</p>"
    assert (over(html, "乙"), over(html, "注記")) == (["家族型"], [])


@pytest.mark.parametrize("tag", ["th", "td"])
def test_merged_cells_head_every_row_and_column_that_they_span(tag):
    html = """<table>
        <tr><th colspan=2 rowspan=2>区分</th><th colspan=2>男性</th></tr>
        <tr><th>100万円コース</th><th>200万円コース</th></tr>
        <tr><th rowspan=2>月払</th><th>30歳</th><td>410円</td><td>820円</td></tr>
        <tr><th>40歳</th><td>560円</td><td>1,120円</td></tr></table>""".replace("th", tag)
    assert over(html, "1,120円", "rows") == ["月払", "40歳"]
    assert over(html, "1,120円", "columns") == ["男性", "200万円コース"]


def test_a_value_merged_over_rows_belongs_to_none_of_them():
    html = """<table><tr><th>補償</th><th>金額</th><th>保険料</th></tr>
        <tr><td>入院</td><td>3,000円</td><td rowspan=2>740円</td></tr><tr><td>通院</td><td>1,000円</td></tr></table>"""
    assert (over(html, "740円", "rows"), over(html, "740円", "columns")) == ([], ["保険料"])


def test_two_pairs_in_one_row_keep_their_own_headers():
    html = "<table><tr><th>保険期間</th><td>1年</td><th>払込方法</th><td>月払</td></tr></table>"
    assert over(html, "月払", "rows") == ["払込方法"]


def test_an_absurd_span_is_not_expanded():
    html = "<table><tr><th rowspan=99999999999 colspan=0>入院</th><td colspan=99999999>甲</td><tr><td>乙</table>"
    assert over(html, "乙", "rows") == ["入院"]


@pytest.mark.parametrize(
    ("html", "cause"),
    [("<div>" * 5_000, "nested"), ("<p>a" * 30_001, "blocks"), ("<i></i>" * 300_001, "tags")],
    ids=["deep", "long", "many"],
)
def test_a_page_past_a_limit_is_refused_with_the_cause(html, cause):
    with pytest.raises(IngaflowError, match=cause):
        cut(html)


TAGS = ["div", "p", "h2", "h3", "table", "tr", "td", "th", "ul", "li", "dt", "dd", "b", "body"]
PIECES = [f"<{tag}>" for tag in TAGS] + [f"</{tag}>" for tag in TAGS]
PIECES += ["<td rowspan=3>", "<th colspan=2>", "<td rowspan=x>", "<br>", "<a href=x>", "語", "語。", "■語", "語1円"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_tag_soup_keeps_its_text_and_blocks_stand_under_earlier_ones(pieces):
    html = "".join(pieces)
    blocks = cut(html).blocks
    assert sum(block.text.count("語") for block in blocks) == html.count("語")
    assert all(other < number for number, block in enumerate(blocks) for other in block.context)
