import random

import pytest

from ingaflow import models
from ingaflow.causal.patterns.model import Model
from ingaflow.japanese.bunsetsu import chunk
from ingaflow.japanese.bunsetsu_heads import attach, find_heads
from ingaflow.japanese.tokens import tokenize


@pytest.mark.parametrize(
    "expected",
    [
        "新型車の|受注台数が|増加しております。",
        "客数は|伸びたものの、|単価が|下がった|ため|減収でした。",
        "売上高は|1,200百万円(前期比は3.5%の減)と|なりました。",
        "主力の|「星空ソーダ」が|好調である。",
    ],
)
def test_a_bunsetsu_is_a_compound_with_its_function_words(expected):
    text = expected.replace("|", "")
    assert "|".join(text[phrase.start : phrase.end] for phrase in chunk(tokenize(text))) == expected


def test_bunsetsu_cover_any_text_in_order():
    chance = random.Random(0)
    pieces = "売上 が 伸び た 、 。 ( ) 「 」 1 , する 等 お"
    for _ in range(500):
        text = "".join(chance.choices(pieces.split(), k=chance.randint(0, 15)))
        phrases = chunk(tokenize(text))
        assert "".join(text[phrase.start : phrase.end] for phrase in phrases) == text
        assert all(phrase.start < phrase.stop <= phrase.end for phrase in phrases)


def test_heads_lie_to_the_right_and_never_cross():
    chance = random.Random(0)
    for count in range(1, 30):
        *heads, root = attach(count, lambda *_: chance.random() < 0.5)
        assert root == -1
        assert all(i < head and max(heads[i:head]) == head for i, head in enumerate(heads))


def test_the_shipped_model_finds_heads():
    phrases = chunk(tokenize("当社は、新しい工場の建設を春に始めました。"))
    assert find_heads(phrases, Model.load(models.locate("patterns")).heads.score) == [5, 2, 3, 5, 5, -1]
