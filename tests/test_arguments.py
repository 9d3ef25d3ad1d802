import io
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import ingaflow
from tests.query.lakes import publish_story


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        ("search", {"cause": ["猛暑"]}, "search(): cause takes a string, not the list ['猛暑']"),
        ("search", {"limit": "5"}, "limit takes a whole number, not the str '5'"),
        ("search", {"caus": "猛暑"}, "'caus'; it takes cause, effect"),
        ("chain", {"text": "円安", "depth": 2.5}, "depth takes a whole number"),
        ("exposure", {"text": None}, "text takes a string"),
        ("status", {"season": 2016}, "season takes a string"),
        ("connect", {"data": 3}, "data takes a path"),
        ("run", {"inputs": None}, "inputs takes a path or a list of paths"),
        ("run", {"metod": "patterns"}, "no setting 'metod'; there are method"),
        ("extract", {"files": io.BytesIO(b"%PDF")}, "files takes a path"),
        ("extract", {"files": pd.DataFrame({"text": ["猛暑"]})}, "files takes a path"),
        ("extract", {"files": "a.csv", "columns": ["text"]}, "columns takes a mapping"),
        ("extract", {"text": "猛暑", "include_other": "no"}, "include_other takes True or False"),
        ("crawl", {"companies": ["9901"]}, "companies takes a path"),
        ("crawl", {"dealy": 0}, "no option 'dealy'"),
    ],
)
def test_a_wrong_argument_is_named_before_anything_is_done(call, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ingaflow.IngaflowError, match=re.escape(message)) as caught:
        getattr(ingaflow, call)(**arguments)
    assert isinstance(caught.value, TypeError)
    assert list(tmp_path.iterdir()) == []


def test_values_taken_from_a_data_frame_are_accepted(tmp_path):
    publish_story(tmp_path)
    dates = {"date_from": 2010, "as_of": pd.Timestamp("2020-01-01"), "date_to": np.datetime64("2020-01-01")}
    assert len(ingaflow.search(company=np.int64(9901), limit=np.int64(1), data=tmp_path, **dates)) == 1


def test_a_generator_of_paths_is_not_used_up_by_the_check(tmp_path):
    with pytest.raises(ingaflow.IngaflowError, match=r"no such file: .*absent\.html"):
        ingaflow.product_terms(tmp_path / name for name in ["absent.html"])


def test_the_calls_can_be_listed_and_sent_to_another_process():
    assert set(ingaflow.__all__) <= set(dir(ingaflow))
    assert pickle.loads(pickle.dumps(ingaflow.search)) is ingaflow.search
