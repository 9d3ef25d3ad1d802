import random

import pytest

from ingaflow.causal.bootstrap import learn
from ingaflow.errors import IngaflowError

SENTENCES = [
    *(
        f"{prefix}、仕入の増加{clue}"
        for prefix in ("これは", "主な要因は")
        for clue in ("によります。", "によるところ大です。")
    ),
    *(
        f"{prefix}、社債の償還{clue}"
        for prefix in ("これは", "主な要因は")
        for clue in ("ためです。", "によるところ大です。")
    ),
    *(f"主な中身は、配当の支払{clue}" for clue in ("によります。", "ためです。", "によるところ大です。")),
    *["これは、定額法により算定しています。"] * 9,
    "当社は、東京に本社があります。",
]


def described(entries):
    return {(entry.text, entry.role, entry.origin, entry.iteration) for entry in entries}


def test_suffix_clues_and_prefix_patterns_come_before_the_bootstrap():
    assert described(learn(SENTENCES, iterations=0)) == {
        ("によります。", "clue", "suffix", 0),
        ("ためです。", "clue", "suffix", 0),
        ("これは", "prefix", "prefix", 0),
        ("主な要因は", "prefix", "prefix", 0),
    }


def test_entropy_takes_what_occurs_with_many_partners_and_not_what_is_merely_frequent():
    assert described(learn(SENTENCES)) - described(learn(SENTENCES, iterations=0)) == {
        ("によるところ大です。", "clue", "entropy", 1),
        ("主な中身は", "prefix", "entropy", 1),
    }


def test_the_score_is_entropy_over_the_greatest_entropy():
    sentences = [*SENTENCES, *["これは、天候に伴う現象です。"] * 3, "主な要因は、天候に伴う現象です。"]
    assert {entry.text: entry.score for entry in learn(sentences, iterations=1)}["に伴う現象です。"] == 0.8113
    assert "に伴う現象です。" not in {entry.text for entry in learn(sentences, alpha=0.9)}


def test_espresso_ranks_candidates_by_reliability():
    learned = [entry for entry in learn(SENTENCES, algorithm="espresso") if entry.origin == "espresso"]
    assert {"によるところ大です。", "主な中身は"} <= {entry.text for entry in learned}
    assert all(0 < entry.score <= 1 for entry in learned)


@pytest.mark.parametrize("algorithm", ["entropy", "espresso"])
def test_the_order_of_sentences_does_not_matter(algorithm):
    shuffled = random.Random(1).sample(SENTENCES, len(SENTENCES))
    assert learn(iter(shuffled), algorithm=algorithm) == learn(SENTENCES, algorithm=algorithm)


def test_western_stops_teach_the_same():
    assert learn(text.replace("、", ",").replace("。", ".") for text in SENTENCES) == learn(SENTENCES)


def test_no_text_teaches_nothing():
    assert learn([]) == learn(["", "。"], algorithm="espresso") == []


@pytest.mark.parametrize("options", [{"algorithm": "latte"}, {"alpha": 7}])
def test_bad_options_are_refused(options):
    with pytest.raises(IngaflowError, match=next(iter(options))):
        learn(SENTENCES, **options)
