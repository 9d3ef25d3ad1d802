import json
from itertools import product

import pytest

from ingaflow import models
from ingaflow.cli.main import main

CAUSES = ("暖冬の影響", "燃料費の高騰", "新店の効果", "需要の回復")
EFFECTS = ("売上高が増加しました", "利益率が低下しました", "客数が減少しました")


def sentence(cause, effect):
    clue = [len(cause), len(cause) + 3]
    pair = {"cause": [0, clue[0]], "clue": clue, "effect": [clue[1] + 1, clue[1] + 1 + len(effect)]}
    return {"text": f"{cause}により、{effect}。", "pairs": [pair]}


SENTENCES = [sentence(*both) for both in product(CAUSES, EFFECTS)]
NO_PAIRS = [{"text": f"{asset}は定率法により償却しております。", "pairs": []} for asset in ("建物", "車両", "備品")]


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text(
        json.dumps({"document": "a/qualitative.htm", "genre": "tanshin", "sentences": SENTENCES + NO_PAIRS})
    )
    return str(path)


def evaluate(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments), "--method", "patterns", "--format", "json"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    return {(row["table"].split(":")[0], row["name"], row["score"]): row for row in rows}


def test_evaluate_prints_both_scores_and_the_papers_tables(labels, capsys):
    rows = evaluate(capsys, labels)
    assert rows["pairs", "filings", "tight"]["f"] == rows["pairs", "tanshin", "contains"]["f"] == 1
    assert {table for table, _, _ in rows} == {"pairs", "table 4", "table 5", "table 6", "table 9"}


def test_from_files_counts_what_the_file_lacks_as_missed(labels, tmp_path, capsys):
    (tmp_path / "a").mkdir()
    prose = "".join(each["text"] for each in SENTENCES[:9])
    page = f'<html><meta charset="utf-8"><body><h2>（１）経営成績に関する説明</h2><p>{prose}</p></body></html>'
    (tmp_path / "a" / "qualitative.htm").write_text(page)
    rows = evaluate(capsys, labels, "--from-files", "--corpus", tmp_path)
    tight = rows["pairs", "filings", "tight"]
    assert (tight["precision"], tight["recall"]) == (1, 0.75)


def test_from_files_needs_the_files(labels, tmp_path, capsys):
    assert main(["evaluate", labels, "--method", "patterns", "--from-files"]) == 1
    assert "needs --corpus" in capsys.readouterr().err
    assert main(["evaluate", labels, "--method", "patterns", "--from-files", "--corpus", str(tmp_path)]) == 1
    assert "a/qualitative.htm" in capsys.readouterr().err


def test_training_is_repeatable_and_learns_its_labels(labels, tmp_path, capsys):
    for name in ("one", "two"):
        assert main(["train", "--task", "pairs", "--labels", labels, "--out", str(tmp_path / name)]) == 0
    assert models.version(tmp_path / "one") == models.version(tmp_path / "two")
    capsys.readouterr()
    assert evaluate(capsys, labels, "--model", tmp_path / "one")["pairs", "filings", "tight"]["f"] > 0.85


def test_the_shipped_model_meets_its_targets_on_held_out_filings(shared, capsys):
    rows = evaluate(capsys, shared / "labels" / "dev.jsonl")
    assert rows["pairs", "filings", "contains"]["f"] >= 0.75
    assert rows["pairs", "filings", "tight"]["f"] >= 0.62
