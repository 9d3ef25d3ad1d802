import io
from datetime import date
from random import Random

import pypdfium2
import pytest
from pdfminer.high_level import extract_text

from ingaflow.sample.pdf import Filing, render


def pages(data):
    with pypdfium2.PdfDocument(data) as document:
        return ["".join(page.get_textpage().get_text_range().split()) for page in document]


@pytest.mark.parametrize(
    ("published_on", "quarter", "code", "title", "day"),
    [
        (date(1999, 11, 18), 2, "1001", "平成１２年３月期中間決算短信（連結）", "平成１１年１１月１８日"),
        (date(2005, 8, 4), 1, "1001", "平成18年３月期第１四半期財務・業績の概況", "平成17年８月４日"),
        (date(2014, 8, 5), 1, "1001", "平成27年３月期第１四半期決算短信", "平成26年８月５日"),
        (date(2019, 8, 6), 1, "1007", "令和２年３月期第１四半期決算短信", "令和元年８月６日"),
        (date(2025, 8, 6), 1, "999A", "2026年３月期第１四半期決算短信", "2025年８月６日"),
    ],
)
def test_the_cover_follows_its_year(published_on, quarter, code, title, day):
    year_end = date(published_on.year + 1, 3, 31)
    cover = pages(render(Filing(code=code, published_on=published_on, fiscal_year_end=year_end, quarter=quarter)))[0]
    assert cover.startswith(title)
    assert day in cover


def test_pdfminer_reads_the_text_too():
    data = render(Filing(results="猛暑で麦茶の販売が12.5％伸びました。"))
    assert "猛暑で麦茶の販売が12.5％伸びました。" in extract_text(io.BytesIO(data), page_numbers=[2])


@pytest.mark.parametrize("seed", range(5))
def test_wrapping_over_lines_and_pages_loses_no_character(seed):
    random = Random(seed)
    text = "".join(random.choices("猛暑需要、。1a", k=random.randint(2500, 5000)))
    bodies = [page.split("あおば清水飲料")[0] for page in pages(render(Filing(results=text)))[2:]]
    assert text in "".join(bodies)
    assert not any(text in body for body in bodies)


def test_a_correction_carries_the_whole_filing():
    original = Filing(results="冷夏で出荷が減りました。")
    notice, *attached = pages(render(Filing(kind="correction", attached=original)))
    assert "一部訂正について" in notice
    assert attached == pages(render(original))
