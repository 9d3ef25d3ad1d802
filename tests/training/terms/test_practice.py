import pytest

from ingaflow.terms.blocks import cut
from ingaflow.terms.extract import open_model
from ingaflow.terms.pairing import Term
from ingaflow.training.terms.examples import key
from ingaflow.training.terms.practice.pages import product_pages


def test_a_seed_gives_the_same_pages():
    assert product_pages(3, seed=1) == product_pages(3, seed=1) != product_pages(3, seed=2)


def test_practice_pages_state_all_37_attributes_each_as_a_whole_block():
    pages = product_pages(150, seed=0)
    attributes = {attribute.name for attribute in open_model(None).domain.attributes}
    assert len(attributes) == 37
    assert {term.attribute for page in pages for term in page.terms} == attributes
    for page in pages:
        assert {key(term.value) for term in page.terms} <= {key(block.text) for block in page.page.blocks}


def test_the_papers_rule_pairs_a_condition_only_within_its_div():
    pytest.importorskip("torch")
    from ingaflow.training.terms.paper import label_terms

    domain = open_model(None).domain
    page = cut("<div><p>①夫婦型</p><p>甲</p></div><p>乙</p>")
    terms = label_terms(page, lambda page: [len(domain.attributes), 0, 0], domain)
    name = domain.attributes[0].name
    assert terms == [Term(None, name, "(1)夫婦型", "甲"), Term(None, name, None, "乙")]
