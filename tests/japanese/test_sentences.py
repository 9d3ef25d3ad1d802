from random import Random

import pytest

from ingaflow.japanese.normalize import fold
from ingaflow.japanese.sentences import split


@pytest.mark.parametrize(
    "sentences",
    [
        ["2)長雨で客足が鈍りました。", "運賃(注3が上がりました。", "4)出店は続けます。"],
        ["店主は「暑さで氷が売れた。秋も期待する」と話した。"],
        ["資金(以下「手元資金」という。)は増えました。", "(借入を含みます。)", "負債は減りました。"],
        ["特需で,利益は3.5%増えました.", "Ice Works Inc.も好調です."],
    ],
)
def test_a_stop_ends_a_sentence_unless_it_is_in_a_closed_bracket_or_a_number(sentences):
    assert split("".join(sentences)) == sentences


def test_sentences_are_normalised():
    assert split("Cold  Chain 向けが １２．５％　伸びた。") == ["Cold Chain向けが12.5%伸びた。"]


def test_a_wrapped_line_carries_on_and_a_headline_does_not():
    text = "氷が品薄\n記録的な暑さが続いたことで家庭向け\n製品の在庫がなくなった。"
    assert split(text) == ["氷が品薄", "記録的な暑さが続いたことで家庭向け製品の在庫がなくなった。"]


def test_a_monstrous_sentence_is_dropped_alone():
    assert split("増えた。" + "1,234 " * 200_000 + "減った。続く。") == ["増えた。", "減った。", "続く。"]


def test_no_character_is_lost():
    random = Random(0)
    for _ in range(2000):
        text = "".join(random.choices("あ氷A1。、．（）「」!  \n", k=random.randint(0, 30)))
        assert fold("".join(split(text))) == fold(text)
