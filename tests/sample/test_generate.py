import pytest

from ingaflow.errors import IngaflowError
from ingaflow.sample.filing import month_end
from ingaflow.sample.generate import filings


def test_every_calendar_quarter_gets_filings_of_the_period_just_ended(tmp_path):
    made = filings(tmp_path, 76 * 3)
    assert len({(f.published_on.year, (f.published_on.month - 1) // 3) for f in made}) == 76
    assert len({(f.code, f.fiscal_year_end, f.quarter) for f in made}) == len(made)
    assert {f.quarter for f in made if f.published_on.year < 2003} == {2, 4}
    for filing in made:
        period_end = month_end(filing.fiscal_year_end, 3 * filing.quarter - 12)
        assert 28 < (filing.published_on - period_end).days < 50


def test_slices_give_the_same_bytes_as_the_whole(tmp_path):
    whole = filings(tmp_path / "whole", 10, seed=3)
    odd = filings(tmp_path / "odd", 10, seed=3, part=slice(1, None, 2))
    assert [f.path.read_bytes() for f in odd] == [f.path.read_bytes() for f in whole[1::2]]


def test_more_filings_than_companies_are_refused(tmp_path):
    with pytest.raises(IngaflowError, match="has room for"):
        filings(tmp_path, 100_000, 2016, 2016)
