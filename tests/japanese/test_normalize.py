import random
import unicodedata

from ingaflow.japanese.normalize import fold, mend, normalize, with_japanese_stops


def test_radical_look_alikes_become_their_kanji():
    assert normalize("⻄⽇本の⻘果と⺠宿は⿊字、神⼾の⺟店") == "西日本の青果と民宿は黒字、神戸の母店"


def test_no_radical_is_dropped():
    assert all(len(normalize(chr(code))) == 1 for code in range(0x2E81, 0x2EF4) if code != 0x2E9A)


def test_ordinary_text_is_mended_exactly_as_nfkc_does_it():
    chance = random.Random(0)
    for _ in range(500):
        text = "".join(chance.choices("Ａｅ１（\u3000①…ｶﾞかﾊﾟ\u3099\u0301㈱円e ", k=12))
        assert mend(text) == unicodedata.normalize("NFKC", text)


def test_a_key_ignores_width_case_and_spaces():
    assert fold("Ｃｏｌｄ chain") == fold("COLDCHAIN")


def test_western_stops_read_as_japanese_ones_at_the_same_offsets():
    assert (
        with_japanese_stops("猛暑で,利益は1,200円(3.5%増),過去最高でした.")
        == "猛暑で、利益は1,200円(3.5%増)、過去最高でした。"
    )
