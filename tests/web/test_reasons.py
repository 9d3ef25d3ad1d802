import re
from pathlib import Path

import pytest

import ingaflow
from ingaflow.reading.files import read
from ingaflow.web.reasons import PHRASES, in_japanese


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "ファイルが空です"),
        ("%PDF-1.7 x", "PDF が壊れているか、途中で切れています"),
        ("配信,中身\n", "列 'text' のある見出し行がありません; 見つかった列: 配信, 中身"),
        ('{"text": "雨で客足が鈍った。"}', "1行目: 日付がありません"),
        (
            '{"text": "雨で客足が鈍った。", "date": "5/6/2016"}',
            "1行目: 日付 '5/6/2016' は月と日を区別できません; YYYY-MM-DD の形で書いてください",
        ),
    ],
)
def test_a_readers_reason_is_translated_with_its_values(content, expected):
    (document,) = read(content.encode(), "file")
    assert in_japanese(document.reason) == expected


def test_what_is_not_known_stays_whole():
    assert in_japanese("there was no date to be had") == "there was no date to be had"
    assert in_japanese("its site: down: https://example.jp/ir: connection refused (and 2 more)") == (
        "企業サイト(応答なし): https://example.jp/ir: 接続を拒否されました (ほか2件)"
    )


def test_every_phrase_is_still_said_by_the_code():
    files = (path for path in Path(ingaflow.__file__).parent.rglob("*") if path.suffix in (".py", ".sql"))
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    pieces = {piece.strip() for english in PHRASES for piece in re.split(r"\{\}|: ", english)}
    assert sorted(piece for piece in pieces if piece not in source) == []
