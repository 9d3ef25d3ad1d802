from datetime import date

import pytest

from ingaflow.japanese.dates import parse_date, parse_moment


@pytest.mark.parametrize(
    "text",
    [
        *("令和元年６月１４日", "R1.6.14", "2019年(令和元年)6月14日(金)", "二〇一九年六月十四日", "2019/6/14 15:30"),
        *("20190614", "43630", "14/06/2019", "June 14, 2019", "Thu, 13 Jun 2019 20:00:00 GMT", "1560470400000"),
    ],
)
def test_every_spelling_is_the_same_day_in_japan(text):
    assert parse_date(text) == date(2019, 6, 14)


@pytest.mark.parametrize("text", ["", "03/04/2019", "19/6/14", "2019-02-30", "2019年6月", "9999", "不明"])
def test_nothing_is_guessed(text):
    assert parse_date(text) is None


def test_a_time_of_day_is_kept():
    assert parse_moment("2019年6月14日 午後3時30分").isoformat() == "2019-06-14T15:30:00+09:00"
