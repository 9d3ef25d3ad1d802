import shutil
from datetime import date

import pyarrow as pa
import pytest

import ingaflow
from ingaflow.lake import partitions
from ingaflow.lake.store import Lake
from ingaflow.lake.tables import CAUSAL_PAIRS
from ingaflow.query.status import _unusual
from ingaflow.records import Company
from ingaflow.sources import companies, outcomes
from tests.pipeline.lakes import HEAT, filing, write


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    inbox, data = tmp_path_factory.mktemp("inbox"), tmp_path_factory.mktemp("data")
    write(inbox, "a.pdf", filing(published_on=date(2002, 11, 15), fiscal_year_end=date(2003, 3, 31), quarter=2))
    write(inbox, "b.pdf", filing(published_on=date(2003, 11, 14), fiscal_year_end=date(2004, 3, 31), quarter=2))
    write(
        inbox,
        "c.pdf",
        filing(code="9998", published_on=date(2003, 4, 10), fiscal_year_end=date(2003, 2, 28), quarter=4),
    )
    companies.store(Lake(data), [Company("999A"), Company("9997", "株式会社ふぶき硝子")])
    outcomes.record(Lake(data), [outcomes.Outcome(outcomes.SITE, "9997", None, "blocked", "robots.txt forbids it")])
    ingaflow.run(inbox, data, chains=False)
    return data


def coverage(data, code):
    query = "SELECT period_end::VARCHAR, fiscal_quarter, status, reason FROM coverage WHERE company_code = ? ORDER BY 1"
    return ingaflow.connect(data).execute(query, [code]).fetchall()


def test_each_fiscal_period_is_found_missing_or_not_expected(data):
    assert coverage(data, "999A") == [
        ("2002-09-30", 2, "found", None),
        ("2002-12-31", 3, "not_expected", "quarterly reports began in 2003"),
        ("2003-03-31", 4, "missing", "no file was given"),
        ("2003-06-30", 1, "missing", "no file was given"),
        ("2003-09-30", 2, "found", None),
    ]


def test_a_february_year_end_has_its_own_calendar(data):
    rows = coverage(data, "9998")
    assert [row[:3] for row in rows[:3]] == [
        ("2002-08-31", 2, "missing"),
        ("2002-11-30", 3, "not_expected"),
        ("2003-02-28", 4, "found"),
    ]
    assert rows[0][3].startswith("older than any filing held")


def test_status_says_which_companies_lack_a_season_and_why(data):
    missing = ingaflow.status("missing", season="2003q4", data=data).set_index("company_code")["reason"]
    assert list(missing.index) == ["9997", "9998"]
    assert missing["9997"] == "its site: blocked: robots.txt forbids it"


def test_mixed_model_versions_are_warned_of(sample_lake, tmp_path):
    lake = Lake(shutil.copytree(sample_lake, tmp_path / "data"))
    assert list(ingaflow.status("warnings", data=lake.address)["warning"]) == []
    rows = partitions.read(lake, CAUSAL_PAIRS, "2014Q2")
    rows = rows.drop_columns("model_version").append_column("model_version", pa.repeat("older", len(rows)))
    partitions.publish(lake, CAUSAL_PAIRS, "2014Q2", rows, "")
    (warning,) = ingaflow.status("warnings", data=lake.address)["warning"]
    assert "mixed model versions" in warning and "older (2014Q2 to 2014Q2)" in warning


def test_a_quarter_far_from_the_usual_is_warned_of():
    usual = {"documents": 100, "tanshin": 90, "set_aside": 2, "pairs_in_tanshin": 1080}
    odd = [{"set_aside": 40}, {"pairs_in_tanshin": 180}, {"documents": 3, "tanshin": 1, "set_aside": 2}, {}, {}]
    assert _unusual([{**usual, **more, "quarter": f"{2010 + n}Q2"} for n, more in enumerate(odd)]) == [
        "2010Q2: 40% of documents could not be read, against a usual 2%",
        "2011Q2: 2.0 pairs a filing, against a usual 12.0",
    ]


def test_documents_that_answers_would_miss_are_warned_of(tmp_path):
    records = [{"text": HEAT}, {"text": "増収でした。", "kind": "tanshin", "published_on": "2099-01-05"}]
    ingaflow.run(write(tmp_path, "odd.jsonl", records), tmp_path / "data", chains=False)
    warnings = ingaflow.status("warnings", data=tmp_path / "data")["warning"]
    assert [word in text for word, text in zip(("no date", "no company", "future"), warnings, strict=True)] == [
        True
    ] * 3
