import json
from argparse import Namespace
from pathlib import Path

import pytest

from ingaflow.cli.main import main
from ingaflow.cli.tasks.terms import train
from ingaflow.terms.extract import extract_terms
from tests.terms.test_extract import PAGE

# Shareholder benefits: a company, its labels for the three attributes, its layout, its record date and its gift.
ENTRIES = ["<dl><dt>{}</dt><dd>{}</dd></dl>", "<h2>{}</h2><p>{}</p>", "<table><tr><th>{}</th><td>{}</td></tr></table>"]
COMPANIES = [
    ("aoba", ("権利確定月", "贈呈時期", "優待内容"), 0, "3月末日", "自社製品{}円相当"),
    ("hibari", ("基準日", "発送時期", "ご優待の内容"), 1, "毎年9月30日", "お食事券{}円分"),
    ("kaede", ("権利確定日", "お届け時期", "優待品"), 2, "2月末日と8月末日", "{}円分のギフトカード"),
    ("minato", ("割当基準日", "贈呈の時期", "優待内容"), 1, "12月31日", "買物券{}円"),
    ("tsubame", ("権利確定の基準日", "発送の時期", "優待の内容"), 2, "毎年6月末日", "宿泊券{}円相当"),
]


def benefits_page(folder, company, names, layout, record_date, gift):
    gifts = {f"{shares}株以上": gift.format(f"{shares * 10:,}") for shares in (100 * (layout + 1), 500 * (layout + 1))}
    sent = f"{6 + layout}月下旬に発送します。"
    rows = "".join(f"<tr><td>{shares}</td><td>{text}</td></tr>" for shares, text in gifts.items())
    page = folder / f"{company}_benefits.html"
    page.write_text(
        f"<h1>株主優待</h1><p>株主の皆さまへの感謝として、優待を設けています。</p>"
        f"{ENTRIES[layout].format(names[0], record_date)}{ENTRIES[layout].format(names[1], sent)}<h2>優待の一覧</h2>"
        f"<table><tr><th>保有株式数</th><th>{names[2]}</th></tr>{rows}</table>",
        encoding="utf-8",
    )
    terms = [
        ("権利確定月", None, record_date),
        ("贈呈時期", None, sent),
        *(("優待内容", *gift) for gift in gifts.items()),
    ]
    return page, [{"product": "株主優待", "attribute": a, "condition": c, "value": v} for a, c, v in terms]


@pytest.fixture
def labelled(tmp_path):
    folder = tmp_path / "benefits"
    folder.mkdir()
    for company in COMPANIES[:4]:
        page, terms = benefits_page(folder, *company)
        page.with_suffix(".jsonl").write_text("\n".join(map(json.dumps, terms)))
    return folder


def run(capfd, *arguments):
    status = main([str(argument) for argument in arguments])
    output = capfd.readouterr()
    return status, [json.loads(line) for line in output.out.splitlines()], output.err


def test_a_bad_page_is_reported_and_the_others_are_printed(tmp_path, capfd, caplog):
    (tmp_path / "deep.html").write_text("<div>保険" * 2000, encoding="utf-8")
    (tmp_path / "good.HTM").write_text(PAGE, encoding="cp932")
    status, rows, error = run(capfd, "terms", tmp_path / "missing.html", tmp_path, "--format", "json")
    assert status == 1
    assert "2 of 3 pages could not be read" in error
    assert "deep.html: tags are nested" in caplog.text
    assert {(row["page"], row["product"]) for row in rows} == {(str(tmp_path / "good.HTM"), "うみかぜ医療保険")}


@pytest.mark.parametrize("with_file", [False, True], ids=["labels alone", "attribute file"])
def test_another_domain_is_learned_from_four_labelled_pages(labelled, tmp_path, capfd, with_file):
    attributes = tmp_path / "benefits.toml"
    attributes.write_text(
        'topic = ["優待"]\n[attributes."権利確定月"]\nnames = ["基準日", "権利確定"]\n'
        '[attributes."贈呈時期"]\nnames = ["時期"]\n'
        '[attributes."優待内容"]\nnames = ["内容", "優待品"]\ncues = ["円(相当|分)"]',
        encoding="utf-8",
    )
    model, option = tmp_path / "model", ["--attributes", attributes] if with_file else []
    assert run(capfd, "train", "--task", "terms", "--labels", labelled, "--out", model, *option)[0] == 0
    unseen, expected = benefits_page(tmp_path, *COMPANIES[4])
    insurance = tmp_path / "insurance.html"
    insurance.write_text(PAGE, encoding="utf-8")
    _, rows, _ = run(capfd, "terms", unseen, insurance, "--model", model, "--format", "json")
    assert rows == [{"page": str(unseen), **term} for term in expected]


def test_the_shipped_model_holds_up_on_pages_that_it_was_not_trained_on(capfd):
    pages = Path(__file__).parents[1] / "terms" / "unseen"
    _, (row,), _ = run(capfd, "evaluate", "--task", "terms", pages, "--trained", "--format", "json")
    assert min(row["f"], row["condition"], row["product"]) >= 0.7


def test_training_every_model_needs_no_labels_of_terms(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("ingaflow.training.terms.material.PRACTICE_PAGES", 10)
    sentences = tmp_path / "sentences.jsonl"
    sentences.write_text('{"document": "a", "sentences": []}')
    train(Namespace(task=None, labels=[tmp_path, sentences], corpus=[], attributes=None, seed=0, out=tmp_path))
    assert "own insurance pages alone" in caplog.text
    assert "15年" in {term.value for term in extract_terms(PAGE.encode(), tmp_path)}


def test_evaluation_prints_the_papers_four_methods_and_the_default(labelled, capfd):
    pytest.importorskip("torch")

    _, rows, _ = run(capfd, "evaluate", "--task", "terms", labelled, "--format", "json")
    assert [row["method"].split()[0] for row in rows] == ["(a)", "(b)", "(c)", "(d)", "default"]
    assert all(row["terms"] == 16 for row in rows)
    assert rows[0]["f"] > 0
    assert rows[-1]["f"] >= 0.7


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("aoba_benefits.jsonl", '\n{"attribute": "優待内容"}', "line 2: a term needs an attribute and a value"),
        ("aoba_benefits.jsonl", "attribute,value", "line 1: not JSON"),
        ("lost.jsonl", "", "labels lost.html, which is neither beside it"),
    ],
)
def test_bad_labels_are_refused_with_the_cause(labelled, tmp_path, capfd, name, text, cause):
    (labelled / name).write_text(text, encoding="utf-8")
    status, _, error = run(capfd, "train", "--task", "terms", "--labels", labelled, "--out", tmp_path / "model")
    assert status == 1
    assert cause in error
