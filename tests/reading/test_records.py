import gzip
import io
import json
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingaflow.reading.files import read
from ingaflow.reading.records import without
from tests.reading.pdfs import one, placed, texts

RECORDS = [
    {"id": "1", "published_on": "2014-08-01", "title": "氷が品薄", "text": "猛暑で氷が売れた。工場は増産する。"},
    {"id": "2", "published_on": "2014-08-02", "title": "傘が好調", "text": "長雨で傘が売れた。"},
]


def lines(records=RECORDS):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def table(header="id,published_on,title,text", separator=","):
    return "\r\n".join([header, *(separator.join(record.values()) for record in RECORDS)])


def parquet():
    file = io.BytesIO()
    pq.write_table(
        pa.Table.from_pylist([r | {"published_on": date.fromisoformat(r["published_on"])} for r in RECORDS]), file
    )
    return file.getvalue()


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["記事一覧"])
    book.active.append(list(RECORDS[0]))
    for record in RECORDS:
        book.active.append(
            [int(record["id"]), datetime.fromisoformat(record["published_on"]), record["title"], record["text"]]
        )
    book.save(file)
    return file.getvalue()


FORMS = {
    "gzip": lambda: gzip.compress(lines()),
    "json array": lambda: json.dumps(RECORDS, indent=2).encode(),
    "cp932 lines": lambda: lines().decode().encode("cp932"),
    "csv": lambda: table().encode("utf-8-sig"),
    "japanese headers": lambda: ("書き出し\n\n" + table("記事ID,日付,見出し,本文")).encode("cp932"),
    "utf-16 tsv": lambda: table("ID\tPublished On\tTitle\tＴＥＸＴ", "\t").encode("utf-16"),
    "parquet": parquet,
    "gzipped parquet": lambda: gzip.compress(parquet()),
    "xlsx": workbook,
}


def documents(data, **options):
    return list(read(data, "file", **options))


def test_a_record_is_a_dated_news_document():
    first, second = documents(lines())
    assert (first.kind, first.source_id, first.title, first.published_on) == ("news", "1", "氷が品薄", date(2014, 8, 1))
    assert texts(first) == ["猛暑で氷が売れた。", "工場は増産する。"]
    assert first.document_id != second.document_id


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_file_gives_the_same_documents(form):
    assert documents(FORMS[form]()) == documents(lines())


def test_ids_saved_as_decimals_are_the_same_ids():
    assert documents(lines([record | {"id": record["id"] + ".0"} for record in RECORDS])) == documents(lines())


def test_a_mapping_names_an_exports_own_headers():
    data = table("id,載せた日,title,中身").encode()
    assert documents(data, columns={"text": "中身", "published_on": "載せた日"}) == documents(lines())
    assert one(data).status == "unreadable"
    assert "中身" in one(data).reason


def test_a_bad_line_is_its_own_document_and_costs_no_other():
    found = documents(lines(RECORDS[:1]) + b'{"text": \n\n[1]\n{"id": 9}\n' + lines(RECORDS[1:]))
    assert [(d.status, (d.reason or "")[:6]) for d in found] == [
        ("ok", ""),
        ("unreadable", "line 2"),
        ("unreadable", "line 4"),
        ("no_text", "line 5"),
        ("ok", ""),
    ]


def test_an_ambiguous_date_leaves_the_record_undated():
    document = one(lines([RECORDS[0] | {"published_on": "01/02/2014"}]))
    assert (document.status, document.published_on) == ("ok", None)
    assert "ambiguous" in document.reason


def test_a_gzip_that_is_cut_short_keeps_what_came_before():
    data = gzip.compress(lines([RECORDS[0] | {"id": str(n**3)} for n in range(5000)]))
    *kept, last = documents(data[: len(data) // 2])
    assert len(kept) > 1000
    assert last.status == "unreadable"
    assert documents(without(data[: len(data) // 2], {}, [kept[0].document_id])) == kept[1:]


def test_half_of_a_surrogate_pair_is_left_out_of_every_field():
    whole = RECORDS[0] | {"url": "https://news.example/1", "source": "架空新報", "company_name": "青嵐製菓"}
    assert one(json.dumps({name: text + "\ud83d" for name, text in whole.items()}).encode()) == one(lines([whole]))


def test_an_endless_line_is_refused_alone():
    found = documents(lines(RECORDS[:1]) + b'{"text": "' + b"a" * 9 * 2**20 + b'"}\n' + lines(RECORDS[1:]))
    assert [document.status for document in found] == ["ok", "too_large", "ok"]


def test_a_filing_as_a_record_has_sections_and_its_period():
    title = "四半期報告書－第９期第３四半期(2023/10/01－2023/12/31)"
    text = "(1) 経営成績の状況当期は猛暑で増収でした。(2) キャッシュ・フローの状況当期は資金が増えました。"
    document = one(lines([{"kind": "interim_report", "company_code": "99990", "title": title, "text": text}]))
    assert (document.company_code, document.fiscal_year_end, document.fiscal_quarter) == ("9999", date(2024, 3, 31), 3)
    assert placed(document) == [
        ("当期は猛暑で増収でした。", "results", None),
        ("当期は資金が増えました。", "cash_flow", None),
    ]


@pytest.mark.parametrize("form", [*FORMS, "bad lines"])
def test_a_file_without_some_records_keeps_the_other_ids(form):
    data = (table() + "\n3,2014-08-03,多い,欄が,多い\n4,,題だけ,").encode() if form == "bad lines" else FORMS[form]()
    first, *others = (document.document_id for document in documents(data))
    assert [document.document_id for document in documents(without(data, {}, [first]))] == others
