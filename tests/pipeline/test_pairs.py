import pytest

from ingaflow.causal import extractor
from ingaflow.pipeline.pairs import naming_the_document
from ingaflow.pipeline.rows import Text
from ingaflow.records import Sentence
from tests.pipeline.lakes import HEAT


def test_a_fault_of_the_extractor_names_its_document():
    method = extractor.load("tagger")
    texts = [Text("sound", "news", [Sentence(HEAT)]), Text("broken", "news", [Sentence(None)])]
    with pytest.raises(Exception, match="fails on the document broken"), naming_the_document(method, texts):
        method.extract(texts, method.filter(texts))
