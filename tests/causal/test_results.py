import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingaflow.causal.results import parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("売上高は4,210百万円(前期比6.2%増)となりました。", ("売上高", 4_210_000_000, 6.2)),
        ("営業利益は31億2千5百万円(同11.0%減)", ("営業利益", 3_125_000_000, -11.0)),
        ("売上収益は1兆2,034億円(前期比97.4%)", ("売上収益", 1_203_400_000_000, -2.6)),
        ("経常利益は前期比104.1%の8.5億円", ("経常利益", 850_000_000, 4.1)),
        ("受注高は620,300千円(△3.3%)", ("受注高", 620_300_000, -3.3)),
        ("セグメント利益は前期比2.4倍の9億円", ("セグメント利益", 900_000_000, 140.0)),
        ("売上高は前期比112.0%と増収になりました。", ("売上高", None, 12.0)),
        ("営業利益は前期比112.0%の増益", ("営業利益", None, 112.0)),
        ("親会社株主に帰属する当期純利益は5億60百万円", ("当期純利益", 560_000_000, None)),
        ("売上高は前期を下回りました。", ("売上高", None, None)),
        ("増収増益となりました。", (None, None, None)),
    ],
)
def test_a_result_gives_its_metric_amount_and_change(text, expected):
    assert parse(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("売上高は前期比3億円増の40億円", ("売上高", 4_000_000_000, None)),
        ("売上高は前期に比べ300百万円(7.5%)減少し、3,700百万円", ("売上高", 3_700_000_000, -7.5)),
        ("事業利益は前期を6億円上回る21億円", ("事業利益", 2_100_000_000, None)),
        ("営業利益は前期の4億円から6億円になりました", ("営業利益", 600_000_000, None)),
        ("営業利益は2億円の減益", ("営業利益", None, None)),
        ("営業利益率は8.1%となりました", (None, None, None)),
    ],
)
def test_differences_earlier_figures_and_margins_are_not_the_amount(text, expected):
    assert parse(text) == expected


@pytest.mark.parametrize(
    ("text", "metric"),
    [
        ("営業損失70百万円(前期は営業利益15百万円)", "営業損失"),
        ("営業損益は70百万円の赤字", "営業損益"),
        ("70百万円のセグメント損失となりました", "セグメント損失"),
        ("経常利益は△70百万円", "経常利益"),
    ],
)
def test_a_loss_is_a_negative_amount(text, metric):
    assert parse(text) == (metric, -70_000_000, None)


def test_the_figures_of_two_metrics_are_not_mixed():
    assert parse("売上高は50億円、営業利益は4億円(前期比9.0%増)") == ("売上高", 5_000_000_000, None)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"09,.円%()△のはと比増倍億兆百万、", "売上高", "損失", "9" * 25]), max_size=25).map(
        "".join
    )
)
def test_any_text_gives_an_amount_that_fits_the_table(text):
    assert abs(parse(text).amount_yen or 0) < 2**63


@pytest.mark.parametrize(
    ("before", "text", "expected"),
    [
        (
            "売上高は、新店の利益が寄与し、",
            "40億円(前期比5.0%増)となり、営業利益は3億円でした。",
            ("売上高", 4_000_000_000, 5.0),
        ),
        ("営業損失につきましては、費用の増加により、", "2億円となりました。", ("営業損失", -200_000_000, None)),
        ("売上高は減少しましたが、合理化により、", "営業利益は3億円でした。", ("営業利益", 300_000_000, None)),
        ("", "8億円(前期比64.0%)と減収になり、営業利益は3億円でした。", (None, 800_000_000, -36.0)),
    ],
)
def test_figures_before_any_metric_belong_to_the_topic_of_the_sentence(before, text, expected):
    assert parse(text, before) == expected
