import pytest

from ingaflow.records import Factor, Span
from ingaflow.training.token_tags import TAGS, f1, tag


def test_each_span_has_a_first_and_a_last_token():
    factors = [Factor(Span(0, 0, 5), "negative", "-", -1), Factor(Span(0, 5, 9), "result", "", 0)]
    assert [TAGS[number] for number in tag([2, 4, 5, 8, 9], factors)] == [
        *("CLS", "B_Cause_Nega", "Other", "E_Cause_Nega", "B_Result", "E_Result", "SEP")
    ]


def test_macro_f1_weighs_a_rare_tag_as_much_as_a_common_one():
    labelled, found = [[2] * 9 + [3]], [[2] * 10]
    assert f1(labelled, found, "micro") == pytest.approx(0.9)
    assert f1(labelled, found) == pytest.approx(9 / 19)
