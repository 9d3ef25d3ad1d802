"""Copies, corrections and repeats. One lake holds every case, each under a company of its own."""

from datetime import date

import pytest

import ingaflow
from tests.pipeline.lakes import HEAT, PLAIN, SALES, YEN, column, filing, sql, write

CORRECTED = SALES.replace("4,821", "4,812")
ASSETS = "総資産は、前連結会計年度末に比べ512百万円増加しました。"
STORY = "原油価格の下落により、航空各社の燃料費が減少した。"


def page(*sentences):
    body = f"<h1>1.当四半期決算に関する定性的情報</h1><h2>(1)経営成績に関する説明</h2><p>{''.join(sentences)}</p>"
    return f'<html><head><meta charset="utf-8"></head><body>{body}</body></html>'


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    inbox, data = tmp_path_factory.mktemp("inbox"), tmp_path_factory.mktemp("data")
    own = SALES.replace("4,821", "7,305")
    write(inbox, "9001/a.pdf", filing(code="9001", results=HEAT + YEN + own + PLAIN))
    write(inbox, "9001/qualitative.htm", page(HEAT, YEN, own, PLAIN))

    write(inbox, "9002/original.pdf", filing(code="9002"))
    write(inbox, "9002/reissue.pdf", filing(code="9002", published_on=date(2014, 10, 2)))

    write(inbox, "9003/original.pdf", filing(code="9003", position=ASSETS + "これは主に売掛金の増加によるものです。"))
    mended = filing(
        code="9003",
        results=HEAT + YEN + CORRECTED + PLAIN,
        position=ASSETS + "これは主に棚卸資産の増加によるものです。",
    )
    notice = filing(code="9003", kind="correction", published_on=date(2014, 10, 9), attached=mended, results="")
    write(inbox, "9003/correction.pdf", notice)

    write(inbox, "9004/first.pdf", filing(code="9004"))
    second = (
        HEAT + SALES.replace("4,821", "9,930").replace("4.2", "5.1") + "台風の上陸により、工場の稼働率が低下しました。"
    )
    write(inbox, "9004/second.pdf", filing(code="9004", quarter=2, published_on=date(2014, 11, 5), results=second))
    years_later = {"fiscal_year_end": date(2018, 3, 31), "published_on": date(2017, 8, 4)}
    write(inbox, "9004/later.pdf", filing(code="9004", **years_later))

    news = {"published_on": "2015-01-05", "text": STORY}
    write(inbox, "wire.jsonl", [{**news, "source": "wire", "id": "1"}, {**news, "source": "wire", "id": "2"}])
    write(inbox, "wire_again.jsonl", [{**news, "source": "wire", "id": "1"}] * 2)
    write(inbox, "paper.jsonl", [{**news, "source": "paper", "published_on": "2015-01-06"}])
    write(inbox, "next_year.jsonl", [{**news, "source": "weekly", "published_on": "2016-01-06"}])
    update = {"source": "live", "id": "9", "company_code": "9005"}
    versions = [("2015-03-02 09:00", HEAT + PLAIN), ("2015-03-02 18:00", HEAT + PLAIN + YEN + SALES + ASSETS)]
    write(inbox, "live.jsonl", [{**update, "published_on": when, "text": text} for when, text in versions])
    ingaflow.run(inbox, data, chains=False)
    return data


def document(data, name):
    (row,) = sql(data, f"SELECT document_id, status, corrects, duplicate_of FROM documents WHERE file_name = '{name}'")
    return row


def test_a_filing_as_pdf_and_as_html_with_no_cover_counts_once(data):
    assert document(data, "9001/qualitative.htm")[1:] == ("duplicate", None, document(data, "9001/a.pdf")[0])
    assert column(data, "SELECT count(*) FROM causal_pairs WHERE effect LIKE '%7,305%'") == [1]


def test_a_reissue_is_a_duplicate_and_the_text_keeps_its_first_date(data):
    assert document(data, "9002/reissue.pdf")[1] == "duplicate"
    assert column(data, "SELECT DISTINCT published_on FROM causal_pairs WHERE company_code = '9002'") == [
        date(2014, 8, 5)
    ]


def test_a_correction_adds_only_what_differs_under_its_own_date(data):
    correction, status, corrects, _ = document(data, "9003/correction.pdf")
    assert (status, corrects) == ("ok", document(data, "9003/original.pdf")[0])
    added = sql(data, f"SELECT cause, published_on, is_repeat FROM causal_pairs WHERE document_id = '{correction}'")
    assert added == [
        ("新商品の販売が好調であった", date(2014, 10, 9), True),
        ("棚卸資産の増加", date(2014, 10, 9), False),
    ]


def test_a_correction_keeps_the_unchanged_sentence_that_its_new_pair_points_to(data):
    correction = document(data, "9003/correction.pdf")[0]
    texts = column(data, f"SELECT text FROM sentences WHERE document_id = '{correction}'")
    assert texts == [CORRECTED, ASSETS, "これは主に棚卸資産の増加によるものです。"]


def test_what_a_company_says_again_with_other_figures_is_a_repeat(data):
    said = sql(data, "SELECT cause, is_repeat FROM causal_pairs WHERE company_code = '9004' AND fiscal_quarter = 2")
    assert said == [("猛暑の影響", True), ("新商品の販売が好調であった", True), ("台風の上陸", False)]
    assert True in column(data, "SELECT is_repeat FROM factor_spans WHERE company_code = '9004' AND fiscal_quarter = 2")


def test_what_it_said_years_ago_or_another_company_said_is_no_repeat(data):
    assert column(
        data, "SELECT DISTINCT is_repeat FROM causal_pairs WHERE fiscal_quarter = 1 AND kind = 'tanshin'"
    ) == [False]


def test_news_is_a_duplicate_only_across_sources_and_within_days(data):
    assert sql(
        data, "SELECT source, source_id, status FROM documents WHERE kind = 'news' AND source <> 'live' ORDER BY ALL"
    ) == [
        ("paper", None, "duplicate"),
        ("weekly", None, "ok"),
        ("wire", "1", "ok"),
        ("wire", "2", "ok"),
    ]


def test_a_story_that_grows_during_the_day_adds_its_new_sentences(data):
    query = "SELECT corrects IS NOT NULL, count(*) FROM sentences JOIN documents USING (document_id)"
    assert sql(data, f"{query} WHERE source = 'live' GROUP BY 1 ORDER BY 1") == [(False, 2), (True, 3)]


def test_the_real_correction_notice_counts_its_pairs_once(shared, tmp_path):
    corpus = shared / "corpus"
    ingaflow.run([corpus / "other_pdf/toyota_7203_20260807.pdf", corpus / "tanshin_pdf/7203_20260804.pdf"], tmp_path)
    assert column(tmp_path, "SELECT kind FROM documents WHERE corrects IS NOT NULL") == ["correction"]
    assert column(tmp_path, "SELECT DISTINCT published_on FROM causal_pairs") == [date(2026, 8, 4)]
