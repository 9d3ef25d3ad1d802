"""An as-of answer equals that of a lake built only from the documents published by then."""

from datetime import date

import pytest
from pandas.testing import assert_frame_equal

import ingaflow
from ingaflow.sample import story
from ingaflow.sample.pdf import render

DAY = date(2013, 11, 6)  # inside a quarter, and inside an earnings season


@pytest.fixture(scope="module")
def early_lake(tmp_path_factory):
    inputs, data = tmp_path_factory.mktemp("inputs"), tmp_path_factory.mktemp("lake")
    for number, filing in enumerate(story.filings()):
        if filing.published_on <= DAY:
            (inputs / f"{number}.pdf").write_bytes(render(filing))
    story.write_texts(inputs, [item for item in story.news() if item["published_on"] <= DAY.isoformat()])
    ingaflow.run(inputs, data, jobs=1)
    return data


@pytest.mark.parametrize(
    ("command", "question"),
    [
        ("search", {"cause": "猛暑"}),
        ("search", {"company": "999A"}),
        ("chain", {"text": "猛暑", "depth": 4}),
        ("chain", {"text": "円安", "depth": 3, "width": 2}),
        ("chain", {"text": "原材料高", "toward": "causes", "depth": 4}),
        ("chain", {"company": "999A", "toward": "causes", "depth": 3}),
        ("chain", {"text": "猛暑", "method": "paper", "min_words": 1}),
        ("exposure", {"text": "猛暑", "basis": "all"}),
        ("exposure", {"text": "円安"}),
    ],
)
def test_later_documents_change_no_as_of_answer(sample_lake, early_lake, command, question):
    ask = getattr(ingaflow, command)
    answer = ask(**question, as_of=DAY, data=sample_lake)
    assert len(answer) and not answer.equals(ask(**question, data=sample_lake))
    assert_frame_equal(answer, ask(**question, data=early_lake))
