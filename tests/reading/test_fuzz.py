"""Damaged input ends in a status that the reader chose, never in an accident of our own code."""

import json
import re
from random import Random

import pytest

from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.sentences import MAX_SENTENCE
from ingaflow.reading.files import read
from tests.reading.pdfs import COVER, pdf
from tests.reading.test_markup import ATTACHMENT, SUMMARY, TDNET
from tests.reading.test_records import lines, table

ROUNDS = 60
ACCIDENT = re.compile("IndexError|KeyError|TypeError|AttributeError|AssertionError|ZeroDivision|ValueError|Overflow")
PIECES = [
    *"（）「」【】［］①⑳※。、．　\n1…△",
    *(
        "（１）",
        "２．",
        "ａ．",
        "（注）",
        "経営成績",
        "連結財務諸表",
        "注記",
        "製氷事業",
        "は、",
        "により",
        "増えました。",
        "1,2345",
    ),
    *(
        "セグメント別の業績",
        "見通し",
        "2024年13月期",
        "平成0年2月30日",
        "決算短信",
        "訂正",
        "～",
        "単位：",
        "第４四半期",
    ),
]


def check(data):
    documents = list(read(data, "file"))
    assert documents
    for document in documents:
        assert document.status == "ok" or document.reason
        assert not ACCIDENT.search(document.reason or "")
        assert all(0 < len(s.text) <= MAX_SENTENCE and s.text == normalize(s.text) for s in document.sentences)


def mutated(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 6)):
        start = random.randrange(len(data))
        data[start : start + random.randint(0, 8)] = random.randbytes(random.randint(0, 4))
    return bytes(data)


def jumble(random, length):
    return "".join(random.choices(PIECES, k=random.randint(1, length)))


@pytest.mark.parametrize(
    "data",
    [pdf(COVER, ["猛暑により増収でした。"]), ATTACHMENT.encode(), SUMMARY.encode(), TDNET, lines(), table().encode()],
    ids=["pdf", "attachment", "summary", "zip", "lines", "csv"],
)
def test_damaged_bytes(data):
    random = Random(0)
    for _ in range(ROUNDS):
        check(mutated(data, random))


def test_jumbled_wording_in_a_record():
    random = Random(0)
    for _ in range(10 * ROUNDS):
        check(json.dumps({"kind": "tanshin", "title": jumble(random, 6), "text": jumble(random, 60)}).encode())


def test_jumbled_lines_on_a_page():
    random = Random(0)

    def page():
        return [(random.randint(0, 500), random.randint(0, 840), jumble(random, 9)) for _ in range(30)]

    for _ in range(ROUNDS):
        check(pdf(random.choice([COVER, page()]), page(), page()))


def test_the_name_changes_nothing():
    assert list(read(lines(), "a.pdf")) == list(read(lines(), "b.csv"))
