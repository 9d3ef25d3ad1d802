from ingaflow.causal.factors import factor
from ingaflow.records import Span


def whole(text, *rest):
    return factor(Span(0, 0, len(text)), text, *rest)


def test_a_stated_change_sets_the_size_of_a_result():
    assert whole("売上高は8億円(前期比20.0%減)でした。", "result", "-", 0.9).polarity == -0.5


def test_a_factor_has_the_size_of_its_wording_and_no_figures():
    found = whole("燃料費が3億円(12%)増加し、", "negative", "-", 0.314)
    assert (found.polarity, found.metric, found.amount_yen, found.change_pct) == (-0.31, None, None, None)


def test_polarity_is_zero_only_without_a_sign():
    assert whole("売上高は8億円でした。", "result", "", 0.4).polarity == 0
    assert whole("売上高は8億円(前期比0.0%増)でした。", "result", "+", 0.4).polarity > 0
