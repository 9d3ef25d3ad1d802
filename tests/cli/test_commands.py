import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

import ingaflow
from ingaflow.cli.main import COMMANDS, main
from ingaflow.sample import site
from tests.pipeline.lakes import HEAT, cli, column, filing, sql, write


def printed(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: ingaflow {command}" in capsys.readouterr().out


def test_the_package_and_its_command_load_no_heavy_library():
    code = "import sys, ingaflow, ingaflow.cli.main; print({'pandas', 'pyarrow', 'numpy', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_extract_prints_what_a_run_stores_and_stores_nothing(sample_files, sample_lake, tmp_path):
    folder = sample_files / "filings" / "999A"
    rows = printed(cli("extract", folder, cwd=tmp_path))
    stored = sql(sample_lake, "SELECT pair_id, cause, effect, confidence FROM causal_pairs WHERE company_code = '999A'")
    assert stored and set(stored) <= {(row["pair_id"], row["cause"], row["effect"], row["confidence"]) for row in rows}
    assert list(tmp_path.iterdir()) == []


def test_extract_names_a_bad_file_and_goes_on(tmp_path):
    files = write(tmp_path, "bad.pdf", b"%PDF-1.7 nothing"), write(tmp_path, "good.pdf", filing())
    done = cli("extract", *files, "--table", "documents")
    assert [(row["file_name"], row["status"]) for row in printed(done)] == [
        ("bad.pdf", "unreadable"),
        ("good.pdf", "ok"),
    ]
    assert "bad.pdf: unreadable" in done.stderr


def test_extract_maps_the_columns_of_an_export(tmp_path):
    export = write(tmp_path, "export.csv", f"配信,中身\n2015/8/3,{HEAT}\n".encode("cp932"))
    (row,) = printed(cli("extract", export, "--column", "text=中身", "--column", "published_on=配信"))
    assert (row["cause"], row["published_on"]) == ("猛暑の影響", "2015-08-03")


def test_extract_in_python_takes_files_or_text(tmp_path):
    assert "猛暑の影響" in set(ingaflow.extract(write(tmp_path, "a.pdf", filing()))["cause"])
    assert list(ingaflow.extract(text=HEAT, method="patterns")["clue"]) == ["により"]
    with pytest.raises(ingaflow.IngaflowError, match="either files or text"):
        ingaflow.extract()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "nowhere"], "no such file or folder: nowhere"),
        (["extract", "nowhere.pdf"], "no such file or folder"),
        (["status"], "no lake at"),
        (["status", "--data", "s4://bucket"], "cannot open the lake at s4://bucket"),
        (["select", "."], "is no model folder"),
        (["correct", "abcdef12", "--published-on", "5/6/7"], "is no date"),
    ],
)
def test_a_command_that_cannot_do_its_job_says_why_and_leaves_nothing(
    arguments, message, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 1
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_argument_is_answered_with_its_commands_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["search", "猛暑"])
    assert "--cause TEXT" in capsys.readouterr().err


def test_the_version_is_printed(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"ingaflow {version('ingaflow')}\n"


def test_an_unknown_table_is_answered_with_the_tables(sample_lake, capsys):
    assert main(["sql", "FROM pairs", "--data", str(sample_lake)]) == 1
    assert "The tables are causal_pairs, chain_links" in capsys.readouterr().err


def test_an_empty_lake_says_how_to_fill_it(tmp_path, capsys, caplog):
    data = ["--data", str(tmp_path / "data")]
    for arguments in (["run"], ["status"], ["search", "--cause", "猛暑"]):
        caplog.clear()
        assert main([*arguments, *data]) == 0
        assert "holds no documents yet" in capsys.readouterr().out + caplog.text
    assert main(["run", str(write(tmp_path, "bad.pdf", b"%PDF-1.7 nothing")), *data]) == 0
    assert main(["search", *data]) == 0
    assert "gave a pair; `ingaflow status`" in caplog.text


def test_a_bad_setting_is_named(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("INGAFLOW_JOBS", "many")
    assert main(["run", "--data", str(tmp_path)]) == 1
    assert "INGAFLOW_JOBS is 'many'" in capsys.readouterr().err


def test_adopting_the_lexicon_makes_a_new_model_version(tmp_path):
    position = "総資産は512百万円増加しました。今回膨らんだ要因は、売掛金の増加によるものです。"
    data = tmp_path / "data"
    ingaflow.run(write(tmp_path, "a.pdf", filing(position=position)), data, chains=False)
    version = "SELECT DISTINCT model_version FROM causal_pairs"
    before = column(data, version)
    assert "今回膨らんだ要因は" in [row["text"] for row in printed(cli("adopt", "--data", data, "--format", "json"))]
    ingaflow.run(data=data, chains=False)
    assert column(data, version) != before
    assert main(["select", "--shipped", "--data", str(data)]) == 0
    ingaflow.run(data=data, chains=False)
    assert column(data, version) == before


def test_status_shows_totals_and_missing_filings(sample_lake, tmp_path, capsys):
    assert main(["status", "--data", str(shutil.copytree(sample_lake, tmp_path / "data"))]) == 0
    shown = capsys.readouterr().out
    assert "causal_pairs" in shown and "Companies with no filing" in shown


def test_crawl_and_product_terms_in_python(tmp_path):
    with site.serve(tmp_path / "sample") as sample:
        outcomes = ingaflow.crawl(sample.companies, tmp_path / "data", delay=0)
        terms = ingaflow.product_terms(sorted(sample.files.rglob("*.html")))
    assert (set(outcomes["status"]), outcomes["documents"].sum() > 20) == ({"ok"}, True)
    assert list(terms.columns) == ["page", "product", "attribute", "condition", "value"]
    assert terms["page"].nunique() == 2
