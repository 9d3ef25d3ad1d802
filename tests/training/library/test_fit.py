import json

from ingaflow.cli.main import main
from ingaflow.training.library import pages
from tests.sources.servers import html, link


def write_corpus(folder, sites=24):
    for number in range(sites):
        own = link(f"https://www.kaisha{number}.co.jp/", "ホーム")
        files = "".join(link(f"{quarter}.pdf", f"第{quarter}四半期決算短信") for quarter in (1, 2, 3))
        for name, page in (
            ("library", html(f"決算短信 {number}", own + files)),
            ("not_library", html(f"会社 {number}", own)),
        ):
            (folder / name).mkdir(exist_ok=True)
            (folder / name / f"{number}.html").write_text(page, encoding="utf-8")


def test_no_site_is_on_both_sides_of_the_split(tmp_path):
    write_corpus(tmp_path)
    examples = pages.load([tmp_path])
    train, test = ({example.path.name for example in examples if example.is_test == side} for side in (False, True))
    assert train and test and not train & test


def test_a_trained_model_is_scored_on_the_test_part(tmp_path, capsys):
    write_corpus(tmp_path)
    common = ["--task", "library", "--corpus", str(tmp_path)]
    assert main(["train", *common, "--out", str(tmp_path / "model")]) == 0
    assert main(["evaluate", *common, "--model", str(tmp_path / "model"), "--format", "json"]) == 0
    scores = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (scores["part"], scores["f"]) == ("test", 1.0)


def test_a_corpus_without_pages_is_refused(tmp_path, capsys):
    assert main(["train", "--task", "library", "--corpus", str(tmp_path), "--out", str(tmp_path / "model")]) == 1
    assert "not_library/" in capsys.readouterr().err
