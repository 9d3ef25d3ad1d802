import logging
from datetime import UTC, date, datetime

import pandas as pd
import pytest

from ingaflow.errors import IngaflowError
from ingaflow.lake.store import Lake
from ingaflow.query.connection import connect
from ingaflow.query.filters import Condition, day_of
from ingaflow.query.search import find_pairs, search
from tests.query.lakes import COMPANIES, DOCUMENTS, publish, publish_story


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return publish_story(tmp_path_factory.mktemp("lake"))


@pytest.mark.parametrize(
    ("conditions", "sentences"),
    [
        ({"cause": "猛暑"}, "tea2-0 gas1-0 tea1-0 nodate-0"),
        ({"cause": "猛暑\u3000記録"}, "gas1-0"),
        ({"cause": "ｄａｔａｃＥＮＴＥＲ"}, "gas1-1"),
        ({"cause": "data center"}, "gas1-1"),
        ({"cause": "⻑雨"}, "tea2-1"),
        ({"cause": "%"}, "gas1-1"),
        ({"cause": "_"}, "gas1-1"),
        ({"cause": "'特需'"}, "gas1-1"),
        ({"cause": "' OR 1=1 --"}, ""),
        ({"effect": "営業利益 減少"}, "tea1-1"),
        ({"cause": "猛暑", "company": "９９０ａ"}, "gas1-0"),
        ({"cause": "猛暑", "company": 9901}, "tea2-0 tea1-0"),
        ({"cause": "猛暑", "company": "青葉茶園"}, "tea2-0 tea1-0"),
        ({"cause": "猛暑", "company": "ｱｵﾊﾞ飲料(株)"}, "tea2-0 tea1-0"),
        ({"company": "北斗"}, "gas1-0 gas1-1"),
        ({"company": "北"}, "motor1-0 gas1-0 gas1-1"),
        ({"company": "白樺"}, "nodate-0"),
        ({"company": "無名"}, ""),
        ({"sector": "輸送"}, "motor1-0"),
        ({"cause": "猛暑", "date_from": "2014-08-07", "date_to": "平成26年11月5日"}, "tea2-0 gas1-0"),
        ({"cause": "猛暑", "date_to": "2014-08"}, "gas1-0 tea1-0"),
        ({"date_from": "2015"}, "motor1-0"),
        ({"cause": "円安", "kind": "filing"}, "motor1-0 tea1-1"),
        ({"cause": "円安", "kind": "news"}, "news1-0"),
        ({"section": "outlook"}, "tea2-2"),
        ({"modality": "Outlook"}, "tea2-2"),
        ({"cause": "猛暑", "sign": "-"}, "gas1-0"),
        ({"cause": "円安", "sign": "none"}, "news1-0"),
    ],
)
def test_finds_the_pairs_that_meet_every_condition_newest_first(lake, conditions, sentences):
    assert search(**conditions, data=lake)["sentence_id"].tolist() == sentences.split()


@pytest.mark.parametrize("conditions", [{}, {"cause": "猛暑"}, {"company": "青葉茶園"}, {"company": "アオバ"}])
def test_as_of_equals_a_lake_of_what_was_published_by_then(lake, tmp_path, conditions):
    day = date(2014, 8, 7)
    earlier = [each for each in DOCUMENTS if each["published_on"] and each["published_on"] <= day]
    companies = [{"company_code": "9901", "company_name": "株式会社青葉茶園", "listed": False}, *COMPANIES[1:]]
    then = search(**conditions, data=publish(tmp_path, earlier, companies))
    assert then.empty == (conditions.get("company") == "アオバ")
    pd.testing.assert_frame_equal(search(**conditions, as_of=day, data=lake), then)


def test_a_limited_answer_says_what_it_leaves_out(lake, caplog):
    with caplog.at_level(logging.WARNING):
        assert len(search("猛暑", limit=4, data=lake)) == 4
        assert not caplog.text
        found = search("猛暑", limit=3, data=lake)
    assert (len(found), found.attrs["total"]) == (3, 4)
    assert "3 of 4" in caplog.text


@pytest.mark.parametrize("size", [1, 2, 5])
def test_pages_add_up_to_the_whole_answer(lake, size):
    with connect(lake) as connection:
        whole = find_pairs(connection, Condition()).rows["pair_id"].to_pylist()
        pages = [find_pairs(connection, Condition(), size, offset) for offset in range(0, len(whole) + size, size)]
    assert [pair for page in pages for pair in page.rows["pair_id"].to_pylist()] == whole
    assert {page.total for page in pages} == {len(whole)}


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"as_of": "01/02/2014"}, "ambiguous"),
        ({"date_from": "2015", "date_to": "2014"}, "backwards"),
        ({"section": "notes"}, "choose from results"),
        ({"sign": "good"}, "is no sign"),
        ({"limit": 0}, "1 or more"),
        ({"cause": "語 " * 33}, "at most 32 words"),
    ],
)
def test_a_bad_condition_is_named(lake, conditions, message):
    with pytest.raises(IngaflowError, match=message):
        search(**conditions, data=lake)


def test_a_moment_is_taken_as_its_day_in_japan():
    assert day_of(datetime(2014, 8, 4, 20, tzinfo=UTC)) == day_of(pd.Timestamp("2014-08-05")) == date(2014, 8, 5)


def test_a_mistyped_folder_is_not_an_empty_answer(tmp_path):
    with pytest.raises(IngaflowError, match="no lake"):
        search("猛暑", data=tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_a_lake_with_nothing_published_gives_the_same_columns(lake, tmp_path):
    Lake(tmp_path).create()
    assert list(search(company="青葉", limit=1, data=tmp_path)) == list(search(data=lake))
