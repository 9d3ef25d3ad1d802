from hypothesis import given, settings
from hypothesis import strategies as st

from ingaflow.japanese.tokens import scan, tokenize, word_classes

TEXT = st.text(alphabet="売上はが伸びた、。 \tAb1,ー㈱😀\\%", max_size=30)


def test_tokens_keep_their_values_after_the_next_call():
    first = tokenize("客足が伸びた")
    tokenize("別の文です")
    assert [(token.surface, token.pos, token.base) for token in first][-2:] == [
        ("伸び", "動詞", "伸びる"),
        ("た", "助動詞", "た"),
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(TEXT)
def test_offsets_slice_each_token_out_of_the_text(text):
    assert all(text[token.start : token.end] == token.surface for token in tokenize(text))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(TEXT, max_size=4))
def test_scanned_surfaces_add_up_to_their_sentences(texts):
    surfaces, contexts = scan(texts)
    joined = "".join("\n" if context == "0" else surface for surface, context in zip(surfaces, contexts, strict=True))
    assert joined.split("\n")[1:] == [text.replace("\t", " ").rstrip(" ") for text in texts]


def test_scanning_gives_the_parts_of_speech_of_tokenizing():
    text = "新型の券売機を導入したため、待ち時間が短くなりました。"
    scanned = [word_classes()[context].pos for context in scan([text])[1][1:]]
    assert scanned == [token.pos for token in tokenize(text)]
