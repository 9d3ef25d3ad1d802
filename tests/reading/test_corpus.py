"""Real filings. These tests skip without the corpus."""

import csv
import json
import re
from datetime import date

import pytest

from ingaflow.japanese.normalize import fold
from ingaflow.japanese.sentences import split
from tests.reading.pdfs import one, texts

NOT_OTHER_OK = {
    "6989_yuho_2025.pdf": ("annual_report", "ok"),
    "koa_6999_hanki_2025.pdf": ("interim_report", "ok"),
    "toyota_7203_20260807.pdf": ("correction", "ok"),
    "aisan_governance_password.pdf": ("other", "locked"),
    "aisan_no_text_2026.pdf": ("other", "no_text"),
    "sega_kessan_kokoku_2013_garbled.pdf": ("other", "garbled"),
}


@pytest.fixture
def real(shared):
    return lambda path, **options: one((shared / "corpus" / path).read_bytes(), **options)


def test_covers_give_the_expected_code_name_and_date(shared, real):
    with (shared / "corpus/tanshin_pdf_expected.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            document = real(row.pop("file"))
            assert (document.company_code, document.company_name, str(document.published_on)) == tuple(row.values())
            assert (document.kind, document.status) == ("tanshin", "ok")


@pytest.mark.parametrize("part", ["train", "dev"])
def test_labelled_sentences_come_out_whole(shared, real, part):
    whole = []
    for line in (shared / f"labels/{part}.jsonl").read_text(encoding="utf-8").splitlines():
        labelled = json.loads(line)
        if labelled["genre"] == "tanshin":
            found = set(map(fold, texts(real(labelled["document"]))))
            for sentence in labelled["sentences"]:
                if (sentence["pairs"] or sentence["factors"]) and not sentence.get("fragment"):
                    text = fold(sentence["text"])
                    marks = (cut for cut in range(6) if re.fullmatch(r"\W{0,2}\w{0,2}[).]?", text[:cut]))
                    whole.append(any(text[cut:] in found for cut in marks))
    print(f"{part}: {sum(whole)} of {len(whole)} whole")
    assert sum(whole) >= 0.98 * len(whole) > 0


def test_other_pdfs_have_a_true_kind_and_status(shared, real):
    for path in (shared / "corpus/other_pdf").iterdir():
        document = real(path)
        assert (document.kind, document.status) == NOT_OTHER_OK.get(path.name, ("other", "ok")), path.name


@pytest.mark.parametrize("name", ["4425_20250515", "6506_20260710", "6963_20260204", "7203_20260804"])
def test_both_readers_agree(real, name):
    assert real(f"tanshin_pdf/{name}.pdf", pdf_reader="pdfminer") == real(f"tanshin_pdf/{name}.pdf")


def test_a_correction_repeats_the_filing_that_it_attaches(real):
    filing, correction = real("tanshin_pdf/7203_20260804.pdf"), real("other_pdf/toyota_7203_20260807.pdf")
    assert texts(correction) == texts(filing)
    assert (correction.period_end, correction.published_on) == (filing.period_end, date(2026, 8, 7))


@pytest.mark.parametrize("path", ["tanshin_pdf/6758_20250807.pdf", "tanshin_html/三菱地所/qualitative.htm"])
def test_a_filing_with_no_narrative_says_so(real, path):
    assert (real(path).sentences, real(path).reason[:12]) == ((), "no narrative")


def test_an_overprinted_title_is_read_once(real):
    assert real("other_pdf/sega_kessan_kokoku_2012_overprint.pdf").title.count("公告") == 1


def test_news_pages_give_their_date_and_sentences(shared, real):
    for page in (shared / "corpus/news_pages").glob("*.html"):
        *_, expected = json.loads(page.with_name(page.name.split("_")[0] + ".json").read_bytes()).values()
        paragraphs = [text for section in expected["body"]["sections"] for text in section["paragraphs"]]
        document = real(page)
        assert str(document.published_at) == expected["publishing_date"]
        assert {s for text in paragraphs for s in split(text) if s.endswith("。")} <= set(texts(document))
