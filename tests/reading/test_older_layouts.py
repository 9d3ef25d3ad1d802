"""Covers and page layouts that filers used before the exchange's forms were uniform."""

from datetime import date

import pytest

from tests.reading.pdfs import flow, one, pdf, placed, texts

UP = "冷夏でチョコレートの需要が続いたことにより、売上高は増加しました。"
NEXT = "砂糖の値上がりにより減益を見込んでおります。"
LONG = "当期は記録的な暖冬に加え、カカオ豆の価格が高止まりしたことから、主力の板チョコレートの採算が悪化しました。"
ROWS = {
    "title": "平成15年３月期　決算短信（連結）",
    "date": "平成15年５月16日",
    "name": "上場会社名　青嵐製菓株式会社　　　　上場取引所　東",
    "code": "コード番号　9990",
    "period": "１．15年３月期の連結業績（平成14年４月１日～平成15年３月31日）",
}
COVER = list(ROWS.values())


def cover(**rows):
    return list((ROWS | rows).values())


@pytest.mark.parametrize(
    "rows",
    [
        {"title": "平成15年３月期　個別財務諸表の概要"},
        {"date": "（連結）　　　　平成15年５月16日"},
        {"date": "決算取締役会開催日　平成15年５月15日　　　　平成15年５月16日"},
        {"name": "会社名（登録銘柄）　青嵐製菓株式会社"},
        {"name": "店頭登録会社名　青嵐製菓株式会社　　　　東証第２部"},
        {"name": "コード番号 9990　上場会社名　青嵐製菓株式会社", "code": "上場取引所　東"},
        {"code": "（コード番号 9990 2部）"},
    ],
)
def test_a_cover_is_read_however_its_rows_are_arranged(rows):
    document = one(pdf(cover(**rows)))
    assert (document.kind, document.company_code, document.company_name) == ("tanshin", "9990", "青嵐製菓株式会社")
    assert (document.published_on, document.fiscal_year_end) == (date(2003, 5, 16), date(2003, 3, 31))


def test_the_day_of_the_board_meeting_is_no_publication_date():
    assert one(pdf(cover(date="決算取締役会開催日　平成15年５月15日"))).published_on is None


def test_a_notice_that_revises_results_is_a_forecast_revision():
    assert one(pdf(cover(title="業績の下方修正に関するお知らせ"))).kind == "forecast_revision"


@pytest.mark.parametrize(
    ("heading", "sentence"),
    [
        ("〔業績の概況〕", UP),
        ("(2)当該四半期において企業集団の財政状態及び経営成績に重要な影響を与えた事象", "工場を閉鎖しました。"),
    ],
)
def test_one_sentence_on_a_quarterly_cover_is_narrative(heading, sentence):
    page = [*cover(title="平成15年３月期　第３四半期の業績等の概況"), heading, sentence]
    assert texts(one(pdf(page))) == [sentence]


@pytest.mark.parametrize(
    "before",
    [
        ["１．企業集団の状況", "当社には子会社が３社あります。"],
        ["１．経営方針", "(1)事業等のリスク"],
        ["１．経営方針", "２．経営成績", "３．連結財務諸表等"],
        ["円 銭"],
    ],
    ids=["group", "risks", "contents with no leaders", "units of the summary"],
)
def test_a_bare_chapter_title_opens_the_results(before):
    document = one(pdf(COVER, [*before, "経 営 成 績", UP, "企業集団の次期の見通し", NEXT]))
    assert placed(document) == [(UP, "results", None), (NEXT, "outlook", None)]


def test_a_heading_after_a_full_line_stays_apart():
    full = "当期は夏の低温が続いてチョコレートの需要が落ちなかったことにより、売上高は増加しました。"
    document = one(pdf(COVER, ["経営成績", full, "これからの見通し等について", NEXT, "2004年度の見通し", NEXT]))
    assert placed(document) == [(full, "results", None), (NEXT, "outlook", None), (NEXT, "outlook", None)]


@pytest.mark.parametrize(
    "top",
    [
        flow(["（単位：百万円）", "当期 前期", "国内　　　1,200　　　1,100", "海外　　　300　　　280"], top=780),
        [(450, 810, "青嵐製菓株式会社")],
    ],
    ids=["table", "header seen for the first time"],
)
def test_a_sentence_goes_on_below_what_tops_the_next_page(top):
    document = one(pdf(COVER, flow(["経営成績", LONG[:44]], top=110), top + flow([LONG[44:]], top=690)))
    assert texts(document) == [LONG]


def test_a_line_may_wrap_at_the_dot_of_cash_flow():
    lines = ["売上債権の回収が進んだことにより、営業活動によるキャッシュ", "・フローは５億円増えました。"]
    assert texts(one(pdf(COVER, ["経営成績", *lines]))) == ["".join(lines).replace("５", "5")]


def test_a_bullet_with_a_reason_and_an_outcome_needs_no_stop():
    bullet = "新製品の効果により、売上高は過去最高を更新"
    assert texts(one(pdf(COVER, ["経営成績", "・" + bullet, "・新工場の稼働"]))) == [bullet]


@pytest.mark.parametrize("label", ["火災保険：", "火災保険……"])
def test_a_label_before_a_sentence_names_its_segment(label):
    document = one(pdf(COVER, ["経営成績", "保険種目別の概況は次のとおりです。", label + UP]))
    assert placed(document) == [(UP, "results", "火災保険")]


def test_the_notes_under_a_banks_balance_sheet_are_no_narrative():
    sheet = ["第81期末（平成15年３月31日現在）貸借対照表", "注１．国債は原価法により評価しております。"]
    assert texts(one(pdf(COVER, ["営業の概況", UP], sheet))) == [UP]


def test_a_whole_tanshin_may_be_one_html_page():
    document = one(f"<html><body>{'<br>'.join([*COVER, '経営成績', UP])}</body></html>".encode("cp932"))
    assert (document.kind, document.company_code, document.published_on) == ("tanshin", "9990", date(2003, 5, 16))
    assert placed(document) == [(UP, "results", None)]
