from ingaflow.terms.pairing import Term
from ingaflow.training.terms.scores import TermScores


def figures(found, labelled):
    scores = TermScores()
    scores.add([Term(None, *term) for term in found], [Term(None, *term) for term in labelled])
    return scores.figures()


def test_a_value_needs_its_attribute_and_matches_one_label():
    found = [("保険期間", None, "1年間"), ("保険期間", "更新後", "1年間"), ("特徴", None, "終身")]
    result = figures(found, [("保険期間", None, "１年間。"), ("保険期間", None, "終身")])
    assert (result["precision"], result["recall"], result["condition"]) == (0.333, 0.5, None)


def test_equal_values_are_matched_by_their_conditions():
    terms = [("保険料", "男性", "500円"), ("保険料", "女性", "500円")]
    assert figures(terms, terms[::-1])["exact_condition"] == 1


def test_a_second_condition_is_right_but_not_exact():
    result = figures([("保険料", "30歳 / 男性", "500円")], [("保険料", "30歳", "500円")])
    assert (result["condition"], result["exact_condition"]) == (1, 0)
