import pytest

from ingaflow.terms.labels import bare, product_name
from ingaflow.terms.markup import tidy


@pytest.mark.parametrize(
    "heading", ["①通院", "⑫ 通院", "（２）通院", "3. 通院", "■通院", "【通院】", "・通院※1", "通 院："]
)
def test_a_condition_loses_its_marks(heading):
    assert bare(tidy(heading)) == "通院"


@pytest.mark.parametrize("heading", ["1口", "1.5倍コース", "18〜39歳", "Aプラン"])
def test_a_leading_figure_that_means_something_stays(heading):
    assert bare(tidy(heading)) == heading


def test_a_products_name_loses_the_words_of_its_heading():
    assert product_name("「うみかぜ火災保険」のご案内") == "うみかぜ火災保険"


@pytest.mark.parametrize(
    "heading", ["旅行保険「うみかぜ号」", "旅に出る方のうみかぜ号(短期用)", "2024年度 うみかぜ号の概要"]
)
def test_a_products_name_loses_its_slogan_and_its_asides(heading):
    assert product_name(heading) == "うみかぜ号"
