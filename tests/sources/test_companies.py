import io
import zipfile

import openpyxl
import pytest

from ingaflow.errors import IngaflowError
from ingaflow.records import Company
from ingaflow.sources import companies

AOBA = Company("999A", "あおば清水飲料", "https://www.aoba-shimizu.co.jp/")


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    return companies.read(tmp_path / "list.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("code,name,url\n999A,あおば清水飲料,https://www.aoba-shimizu.co.jp/\n", "utf-8-sig"),
        (
            "対象企業\r\n\r\n証券コード\t会社名\tＵＲＬ\r\n９９９Ａ\tあおば清水飲料\twww.aoba-shimizu.co.jp\r\n合計1社",
            "cp932",
        ),
        ("URL;Code;Name;Sector\nhttps://www.aoba-shimizu.co.jp;999a0;あおば清水飲料;N/A\n", "utf-16"),
    ],
)
def test_a_list_is_read_as_users_save_it(tmp_path, text, encoding):
    assert [entry.company for entry in read(tmp_path, text, encoding)] == [AOBA]


def test_a_workbook_with_numeric_codes_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in (["コード", "ニュース", "商品ページ"], [9991, "○", "https://a.jp/p?x=1,2\nhttps://a.jp/q"]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    (entry,) = companies.read(tmp_path / "list.xlsx")
    assert (entry.company.code, entry.news, entry.products) == (
        "9991",
        True,
        ("https://a.jp/p?x=1,2", "https://a.jp/q"),
    )


def test_a_bad_row_costs_only_itself_and_is_named(tmp_path, caplog):
    entries = read(tmp_path, "code,url\nabc,https://a.jp/\n9991,file:///etc/hosts\n9992,https://b.jp/\n")
    assert [(entry.company.code, entry.company.url) for entry in entries] == [("9991", None), ("9992", "https://b.jp/")]
    assert "line 2" in caplog.text
    assert "line 3" in entries[0].fault


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,url\nあおば,https://a.jp/\n", "column 'code'"),
        ("code,url\n", "no row"),
        ("code,url\n9991,https://a.jp/\n9991,https://b.jp/\n", "line 3: 9991 is listed twice"),
        ("code,news\n9991,maybe\n", "write yes or no"),
    ],
)
def test_a_list_that_cannot_be_used_says_why(tmp_path, text, message):
    with pytest.raises(IngaflowError, match=f"list.csv.*{message}"):
        read(tmp_path, text)


def test_edinets_code_list_fills_in_only_what_is_missing():
    table = "ダウンロード実行日,件数\nＥＤＩＮＥＴコード,提出者名,提出者業種,証券コード\n"
    table += '"E1","髙輪精機株式会社","機械","999A0"\n"E2","非上場","",""\n'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("EdinetcodeDlInfo.csv", table.encode("cp932"))
    known = companies.code_list(data.getvalue())
    assert known == {"999A": Company("999A", "髙輪精機株式会社", None, "機械")}
    assert companies.filled(companies.Entry(AOBA), known).company == Company("999A", AOBA.name, AOBA.url, "機械")


def test_the_real_code_list_has_the_listed_companies(shared):
    known = companies.code_list((shared / "corpus/edinet/Edinetcode.zip").read_bytes())
    assert len(known) > 3500
    assert all(company.name and company.sector for company in known.values())
