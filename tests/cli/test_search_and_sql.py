import io
import json

import pytest

from ingaflow.cli.main import main
from tests.query.lakes import HEAT, document, publish, publish_story, said


@pytest.fixture(autouse=True)
def lake(tmp_path, monkeypatch):
    monkeypatch.setenv("INGAFLOW_DATA", str(publish_story(tmp_path / "story")))


def test_search_takes_every_filter(capsys):
    options = "--cause 猛暑 --effect ガス --company 北斗 --sector ガス --from 2014 --to 2014-08 --as-of 2014-08-07"
    assert main(f"search {options} --section results --sign - --modality actual --format json".split()) == 0
    (row,) = map(json.loads, capsys.readouterr().out.splitlines())
    assert (row["published_on"], row["company_code"], row["cause"]) == ("2014-08-07", "990A", "記録的な猛暑")


def test_a_table_is_short_and_says_so_while_a_script_gets_everything(tmp_path, capsys, caplog):
    data = str(publish(tmp_path / "long", [document("a", "2014-08-05", "9901", "青葉", *[said(HEAT)] * 60)]))
    main(["search", "--data", data, "--format", "json"])
    assert len(capsys.readouterr().out.splitlines()) == 60
    assert not caplog.text
    main(["search", "--data", data])
    assert len(capsys.readouterr().out.splitlines()) == 2 + 50
    assert "50 of 60" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_sql_reads_a_saved_query_from_standard_input(capsys, monkeypatch, encoding):
    query = "SELECT sum(page) AS n\r\nFROM causal_pairs WHERE cause = '長雨';\r\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(query.encode(encoding))))
    assert main(["sql", "-", "--format", "json"]) == 0
    assert capsys.readouterr().out == '{"n": 2}\n'


def test_bad_sql_is_a_message_and_a_failure(capsys):
    assert main(["sql", "SELECT reason_why FROM causal_pairs"]) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert "reason_why" in printed.err


def test_sql_can_export_a_file(tmp_path):
    assert main(["sql", f"COPY (SELECT company_code FROM companies ORDER BY 1) TO '{tmp_path}/codes.csv'"]) == 0
    assert (tmp_path / "codes.csv").read_text().split() == ["company_code", "9901", "9903", "9909", "990A"]


@pytest.mark.parametrize(
    ("query", "row"),
    [
        ("SELECT 1 AS a, 2 AS a, 3 AS a_1", {"a": 1, "a_2": 2, "a_1": 3}),
        ("SELECT INTERVAL 14 MONTH AS age, 1 AS n", {"age": "1 year 2 months", "n": 1}),
    ],
)
def test_every_column_of_a_query_reaches_json(capsys, query, row):
    main(["sql", query, "--format", "json"])
    assert json.loads(capsys.readouterr().out) == row
