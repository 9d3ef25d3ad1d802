from itertools import pairwise

from ingaflow.causal.tagger.phrases import Chunker, Passage, grammar

CHUNKER = Chunker(["", "<unknown>", "<figure>", "<hundreds>", *grammar()])


def test_a_phrase_is_content_words_with_their_endings_and_particles():
    text = "国内向けにつきましては、部品不足などにより、出荷台数が減少しております。"
    starts = CHUNKER.cut([Passage(text)]).starts[1:].tolist()
    assert [text[start:end] for start, end in pairwise([*starts, None])] == [
        *("国内向けにつきましては、", "部品不足などにより、", "出荷台数が", "減少しております。")
    ]


def test_a_span_can_end_before_nado_before_the_particles_or_after_them():
    text = "部品不足などにより、減った。"
    points = CHUNKER.cut([Passage(text)]).points
    assert [text[:point] for point in points[1]] == ["部品不足", "部品不足など", "部品不足などにより"]
    assert points[2].tolist() == [-1, -1, len(text) - 1]


def test_a_sentence_is_cut_alike_whatever_stands_beside_it():
    sentence = Passage("により、減った")
    alone, among = CHUNKER.cut([sentence]), CHUNKER.cut([Passage("雨に"), sentence, Passage("より")])
    assert (among.features[among.first[1] : among.first[2]] == alone.features).all()


def test_every_phrase_knows_its_topic_even_from_the_previous_sentence():
    words = ["", "<unknown>", "<figure>", "<hundreds>", *grammar(), "は", "費", "利益", "減少", "増加", "当期"]
    passage = Passage("当期は、増産により、利益は増加しました。", previous="運送費は、3億円の減少でした。")
    topics, last_words = Chunker(words).cut([passage]).features[:, -2:].T
    assert [words[number] for number in topics] == ["費", "費", "費", "利益", "利益"]
    assert [words[number] for number in last_words] == ["減少", *["増加"] * 4]
