from ingaflow.records import Factor, Findings, Pair, Sentence, Span
from ingaflow.training.labels import Labelled
from ingaflow.training.originals import align
from ingaflow.training.scores import Reading, score

TEXT = "一方で当期は、記録的な暖冬により、灯油の販売が減り、赤字でした。"


def span(words, text=TEXT, position=0):
    return Span(position, text.index(words), text.index(words) + len(words))


def pair(cause, effect, clue="により"):
    return Pair(0, span(cause), span(clue) if clue else None, span(effect), None, "A")


def factor(words, label):
    return Factor(span(words), label, "", 0.0)


GOLD = pair("記録的な暖冬", "灯油の販売が減り")
IMPLICIT = pair("灯油の販売が減り", "赤字でした", None)


def scored(labelled, found):
    return score([Labelled("a", "tanshin", (Sentence(TEXT),), labelled)], [Findings(found)])["filings"]


def test_contains_forgives_a_long_span_and_tight_a_slightly_short_one():
    long = scored((GOLD,), (pair("一方で当期は、記録的な暖冬", "灯油の販売が減り、"),))
    short = scored((GOLD,), (pair("記録的な暖冬", "灯油の販売が"),))
    assert (long.contains.f, long.tight.f, short.contains.f, short.tight.f) == (1, 0, 0, 1)


def test_overlapping_spans_contain_nothing():
    assert scored((GOLD,), (pair(TEXT, TEXT),)).contains.right == 0


def test_a_labelled_pair_matches_once():
    tally = scored((GOLD,), (GOLD, GOLD)).tight
    assert (tally.precision, tally.recall) == (0.5, 1)


def test_the_matching_is_the_largest_whatever_the_order():
    narrow = pair("暖冬", "灯油の販売")
    assert scored((narrow, GOLD), (GOLD, narrow)).contains.right == 2


def test_implicit_pairs_are_neither_missed_nor_wrong():
    missed, found = scored((GOLD, IMPLICIT), (GOLD,)), scored((GOLD, IMPLICIT), (IMPLICIT, GOLD))
    assert (missed.tight.f, missed.implicit_tight.recall, found.tight.f, found.implicit_tight.recall) == (1, 0, 1, 1)


def test_factor_spans_need_label_and_both_ends_and_count_only_in_factor_sentences():
    gold = (
        factor("一方で当期は、記録的な暖冬により、灯油の販売が減り、", "negative"),
        factor("赤字でした。", "result"),
    )
    found = (factor("記録的な暖冬により、灯油の販売が減り、", "negative"), factor("赤字でした", "result"))
    documents = [Labelled("a", "tanshin", (Sentence(TEXT),), (), gold), Labelled("b", "tanshin", (Sentence(TEXT),))]
    scores = score(documents, [Findings((), found)] * 2)["filings"]
    assert (scores.factor_span_f, scores.factor_sentences.precision) == (0.5, 0.5)


def test_genres_are_scored_apart_and_filings_together():
    documents = [Labelled("a", genre, (Sentence(TEXT),), (GOLD,)) for genre in ("tanshin", "statutory_report", "news")]
    groups = score(documents, [Findings((GOLD,)), Findings(), Findings()])
    recalls = {name: scores.tight.recall for name, scores in groups.items()}
    assert recalls == {"filings": 0.5, "tanshin": 1, "statutory_report": 0, "news": 0}


def test_a_lost_sentence_is_missed_and_an_unlabelled_one_is_not_scored():
    document = Labelled("a", "tanshin", (Sentence(TEXT),), (GOLD,))
    tally = score([document], [Findings((GOLD,))], [Reading(document.sentences, {})])["filings"].tight
    assert (tally.found, tally.labelled) == (0, 1)


def test_sentences_align_whatever_their_white_space_and_list_marks():
    labelled = ["・SmartMeterが好調でした。", "同上です。", "2客数が減りました。", "同上です。", "消えた文です。"]
    read = ["同上です。", "Smart Meterが好調でした。", "同上です。", "(2)客数が減りました。", "同上です。", "消えた"]
    assert align([*map(Sentence, labelled)], [*map(Sentence, read)]) == {0: 1, 1: 2, 2: 3, 3: 4}
