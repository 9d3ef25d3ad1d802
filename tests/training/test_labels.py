import json

import pytest

from ingaflow.errors import IngaflowError
from ingaflow.records import Span
from ingaflow.training import labels


def record(genre="tanshin", **changes):
    pair = {"cause": "previous", "clue": [0, 4], "effect": [5, 10], "subject": None, "modality": "actual"}
    first = {
        "text": "客数が伸びました。",
        "pairs": [],
        "factors": [{"start": 0, "end": 9, "label": "positive", "sign": ""}],
    }
    second = {"text": "その結果、増収でした。", "pairs": [pair | changes], "factors": []}
    return json.dumps({"document": "a.pdf", "genre": genre, "sentences": [first, second]}, ensure_ascii=False)


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "train.jsonl").write_bytes(text.encode(encoding))
    return labels.read_all([tmp_path])


def test_labels_become_records(tmp_path):
    (document,) = read(tmp_path, record("statutory_report"))
    (pair,), (factor,) = document.pairs, document.factors
    assert (document.kind, document.is_filing, document.signed) == ("annual_report", True, False)
    assert (pair.position, pair.cause, pair.effect, pair.pattern) == (1, Span(0, 0, 8), Span(1, 5, 10), "E")
    assert (factor.span, factor.label) == (Span(0, 0, 9), "positive")


def test_a_bom_blank_lines_and_windows_line_ends_change_nothing(tmp_path):
    assert read(tmp_path, f"\ufeff{record()}\r\n\r\n") == read(tmp_path, record())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("document,genre", "line 2: not JSON"),
        ("[1]", "line 2: expected an object"),
        (record("blog"), "unknown genre 'blog'"),
        (record(effect=[5, 99]), "sentence 2 of a.pdf: the effect .5, 99. is no stretch"),
        (record(effect=None), "'effect' is missing"),
        (record(clue="その結果"), "the clue must be"),
        (record(modality="maybe"), "unknown modality"),
    ],
)
def test_a_malformed_line_is_named_with_its_fault(tmp_path, line, message):
    with pytest.raises(IngaflowError, match=message):
        read(tmp_path, f"{record()}\n{line}")


def test_an_empty_file_and_another_encoding_are_refused(tmp_path):
    with pytest.raises(IngaflowError, match="no labelled document"):
        read(tmp_path, "\n")
    with pytest.raises(IngaflowError, match="not UTF-8"):
        read(tmp_path, record(), "cp932")
