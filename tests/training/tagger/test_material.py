import json

import pytest

from ingaflow.records import Sentence
from ingaflow.training.labels import Labelled
from ingaflow.training.tagger import calibration, material


def test_thirty_reports_and_some_comments_are_held_out_but_no_tanshin():
    genres = {"chabsa:": "statutory_report", "comment-": "comment", "tanshin-": "tanshin"}
    documents = [Labelled(f"{prefix}{n}", genre, ()) for prefix, genre in genres.items() for n in range(100)]
    split = material.split(documents)
    held = [each.genre for each in split.held_out]
    assert (held.count("statutory_report"), held.count("tanshin")) == (30, 0)
    assert 5 < held.count("comment") < 25
    assert len(split.training) + len(held) == len(documents)
    assert set(material.split(documents[::-1]).held_out) == set(split.held_out)


def test_held_out_sentences_are_not_learned_from_as_unlabelled_text(tmp_path):
    record = {"text": "雨で客が減った。晴れて客が増えた。", "published_on": "2020-02-01"}
    (tmp_path / "news.jsonl").write_text(json.dumps(record), encoding="utf-8")
    held_out = [Labelled("c", "comment", (Sentence("雨で客が減った。"),))]
    assert [each.text for each in material.unlabelled([tmp_path], 10, held_out).news] == ["晴れて客が増えた。"]


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    assert calibration.error([0.75] * 4, [True, True, True, False]) == 0
    assert calibration.error([0.95, 0.95, 0.5, 0.5], [True, False, True, False]) == pytest.approx(0.225)


def test_our_own_sentences_do_not_drown_a_small_set_of_labels():
    def sentences(documents):
        return sum(len(each.sentences) for each in documents)

    few, many = ([Labelled("d", "tanshin", (Sentence("増えた。"),) * count)] for count in (1000, 50_000))
    assert 500 < sentences(material.ours(few, 0)) < 1500
    assert sentences(material.ours(many, 0)) > 10_000
    assert {(each.origin, each.genre) for each in material.written(50_000)} == {
        ("written", "tanshin"),
        ("written", "news"),
    }
