import io
import zipfile
from datetime import date
from html import escape

import pytest

from tests.reading.pdfs import one, placed, texts

UP = "新製品の効果により増収となりました。"
RISK = "円安により原価が上がるおそれがあります。"
ATTACHMENT = f"""<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body>
<p>青嵐製菓㈱（999A）　2024年３月期　第１四半期決算短信</p><p>○添付資料の目次</p>
<table><tr><td>１．当四半期決算に関する定性的情報 …………</td><td>2</td></tr></table>
<h1>１．当四半期決算に関する定性的情報</h1>
<table><tr><td>菓子事業</td><td>1,200</td></tr><tr><td>氷菓事業</td><td>300</td></tr></table>
<p><span>新製品の効果に</span><span>より増収と
なりました。</span></p>
<table><tr><td>氷菓事業</td></tr><tr><td>{UP}</td></tr></table>
<h1>２．四半期連結財務諸表及び主な注記</h1><p>注記です。</p></body></html>"""


def inline(prefix, **facts):
    spans = "".join(f'<ix:nonNumeric name="{prefix}:{name}">{value}</ix:nonNumeric>' for name, value in facts.items())
    return f"<html><body>{spans}</body></html>"


SUMMARY = inline(
    "tse-ed-t",
    Year="2024年３月期",
    DocumentName="第１四半期決算短信〔日本基準〕（連結）",
    FilingDate="2023年８月４日",
    CompanyName="青嵐製菓株式会社",
    SecuritiesCode="999A0",
)
EDINET = {
    "DocumentTitleCoverPage": "有価証券報告書",
    "FilingDateCoverPage": "2024-06-27",
    "SecurityCodeDEI": "99990",
    "CurrentFiscalYearEndDateDEI": "2024-03-31",
    "TypeOfCurrentPeriodDEI": "FY",
}
ANALYSES = [
    "OverviewOfBusinessResultsTextBlock",
    "AnalysisOfFinancialPositionOperatingResultsAndCashFlowsTextBlock",
    "ManagementAnalysisOfFinancialPositionOperatingResultsAndCashFlowsTextBlock",
]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


TDNET = zipped(
    {"XBRLData/Summary/tse-qcedjpsm-999A0-1-ixbrl.htm": SUMMARY, "XBRLData/Attachment/qualitative.htm": ATTACHMENT}
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_an_attachment_gives_its_narrative_and_what_its_header_says(encoding):
    document = one(ATTACHMENT.encode(encoding))
    assert (document.kind, document.company_code, document.company_name) == ("tanshin", "999A", "青嵐製菓株式会社")
    assert (document.published_on, document.fiscal_year_end, document.fiscal_quarter) == (None, date(2024, 3, 31), 1)
    assert placed(document) == [(UP, "results", None), (UP, "results", "氷菓事業")]


def test_a_tdnet_zip_joins_its_summary_and_its_attachment():
    document = one(TDNET)
    assert (document.kind, document.format, document.company_code) == ("tanshin", "xbrl", "999A")
    assert (document.published_on, document.period_end, texts(document)) == (
        date(2023, 8, 4),
        date(2023, 6, 30),
        [UP, UP],
    )


def test_a_summary_page_alone_is_a_tanshin_with_no_narrative():
    document = one(SUMMARY.encode())
    assert (document.kind, document.status, document.published_on) == ("tanshin", "ok", date(2023, 8, 4))
    assert "no narrative" in document.reason


@pytest.mark.parametrize("element", ANALYSES)
@pytest.mark.parametrize("has_pages", [True, False])
def test_an_edinet_zip_gives_risks_and_analysis_under_any_name(element, has_pages):
    blocks = {
        "BusinessRisksTextBlock": f"<p>{RISK}</p>",
        "EventsBusinessRisksTextBlock": "<p>別の要素です。</p>",
        element: f"<p>{UP}</p>",
    }
    instance = "".join(
        f"<jpcrp_cor:{name} id='x'>{escape(value)}</jpcrp_cor:{name}>" for name, value in (EDINET | blocks).items()
    )
    pages = {
        "XBRL/PublicDoc/0000000_header_x_ixbrl.htm": inline("jpcrp_cor", **EDINET),
        "XBRL/PublicDoc/0102010_honbun_x_ixbrl.htm": inline("jpcrp_cor", **blocks),
    }
    document = one(zipped(pages if has_pages else {"XBRL/PublicDoc/jpcrp030000.xbrl": instance}))
    assert (document.kind, document.company_code, document.published_on) == ("annual_report", "9999", date(2024, 6, 27))
    assert placed(document) == [(RISK, "risks", None), (UP, "results", None)]


def article(head):
    story = "<p><ruby>青嵐<rt>せいらん</rt></ruby>製菓は、猛暑で氷菓が売れたため増産を決めた。</p>" + "".join(
        f"<p>第{n}工場でも人手を増やし、秋までの出荷に備える方針だと担当者は説明している。</p>" for n in range(6)
    )
    body = f"<article>{story}</article><footer>2020年1月1日</footer>"
    return f"<html><head><title>氷菓を増産｜架空新聞</title>{head}</head><body>{body}</body></html>".encode()


def test_an_article_has_the_date_that_it_states_in_japan():
    document = one(article('<meta property="article:published_time" content="2024-08-01T16:00:00Z">'))
    assert (document.kind, document.title, document.published_on) == ("news", "氷菓を増産", date(2024, 8, 2))
    assert texts(document)[0] == "青嵐(せいらん)製菓は、猛暑で氷菓が売れたため増産を決めた。"


def test_an_articles_date_is_never_guessed():
    document = one(article(""), kind="news")
    assert (document.status, document.published_on) == ("ok", None)


def test_any_other_page_keeps_its_prose_and_a_product_page_only_its_title():
    page = f'<html><meta charset="Shift_JIS"><title>㈱髙嶺 ①</title><script>"別です。"</script><p>{UP}</p>'.encode(
        "cp932"
    )
    assert (one(page).kind, one(page).title, texts(one(page))) == ("other", "(株)髙嶺1", [UP])
    product = one(page, kind="product_page")
    assert (product.kind, product.status, product.reason, product.sentences) == ("product_page", "ok", None, ())


@pytest.mark.parametrize(
    ("make", "status"),
    [
        (lambda: b"<html>" + b"<div class=a>" * 50_000, "too_large"),
        (lambda: zipped({"qualitative.htm": " " * 31 * 2**20}), "too_large"),
        (lambda: zipped({"photo.jpg": "x"}), "unreadable"),
        (lambda: TDNET[:200], "unreadable"),
        (lambda: b'<?xml version="1.0"?><rss></rss>', "unreadable"),
        (lambda: b"", "no_text"),
    ],
    ids=["nested", "zip that expands", "other zip", "cut zip", "feed", "empty"],
)
def test_what_cannot_be_read_says_why(make, status):
    document = one(make())
    assert document.status == status
    assert document.reason
