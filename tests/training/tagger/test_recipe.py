import json

import numpy as np
import pytest

from ingaflow import models
from ingaflow.causal.tagger import TaggerExtractor
from ingaflow.causal.tagger.network import Network
from ingaflow.causal.tagger.phrases import SLOTS, Chunker, Passage
from ingaflow.cli.main import main
from ingaflow.records import Document, Sentence, Span
from tests.training.tagger.invented import write_labels

torch = pytest.importorskip("torch")


def train(folder, out, *options):
    arguments = ["--labels", folder / "labels.jsonl", "--corpus", folder / "news.jsonl", "--out", out, *options]
    return main(["train", "--task", "tagger", *map(str, arguments)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    write_labels(folder / "labels.jsonl", clue="のおかげで")
    record = {"text": "大雪のおかげで、灯油の販売は増加しました。", "published_on": "2020-02-01"}
    (folder / "news.jsonl").write_text(json.dumps(record), encoding="utf-8")
    assert not train(folder, folder / "model", "--teachers", "1", "--effort", "40")
    return folder


def test_a_trained_tagger_finds_what_its_labels_taught(folder):
    tagger = TaggerExtractor(folder / "model")
    documents = [Document("d", "tanshin", sentences=(Sentence("暖冬のおかげで、売上高は増加しました。"),))]
    (found,) = tagger.extract(documents, tagger.filter(documents))
    assert [(pair.cause, pair.clue, pair.sign) for pair in found.pairs] == [(Span(0, 0, 2), Span(0, 2, 7), "+")]
    assert [factor.label for factor in found.factors] == ["positive", "result"]


def test_the_seed_decides_the_model(folder, tmp_path):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        train(folder, tmp_path / name, "--seed", seed, "--effort", 1, "--teachers", 2)
    assert models.version(tmp_path / "a") == models.version(tmp_path / "b") != models.version(tmp_path / "c")


def test_a_trained_tagger_can_be_scored(folder, capsys):
    main(["evaluate", "--task", "tagger", f"{folder}/labels.jsonl", "--model", f"{folder}/model", "--format", "json"])
    values = {row["measure"]: row["value"] for row in map(json.loads, capsys.readouterr().out.splitlines())}
    assert values["pairs, tight F: filings"] > 0.9
    assert values["sign: accuracy on matched pairs"] > 0.9
    assert values["filter: pairs lost"] == 0


def test_cross_validation_scores_every_comment_once(folder, tmp_path, capsys):
    comments = write_labels(tmp_path / "comments.jsonl", clue="のせいで")
    comments.write_text(comments.read_text(encoding="utf-8").replace("tanshin", "comment"), encoding="utf-8")
    options = ["--folds", "2", "--effort", "15", "--format", "json"]
    assert not main(["evaluate", "--task", "tagger", f"{folder}/labels.jsonl", str(comments), *options])
    together = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert together["items"] == 40
    assert together["value"] > 0.8


def test_cross_validation_without_comments_is_refused(folder, caplog, capsys):
    assert main(["evaluate", "--task", "tagger", f"{folder}/labels.jsonl", "--folds", "2"])
    assert "a comment or article for each" in caplog.text + capsys.readouterr().err


def test_labels_without_pairs_are_refused_and_nothing_is_written(tmp_path, caplog, capsys):
    record = {"document": "d", "genre": "news", "sentences": [{"text": "晴れた。", "pairs": []}]}
    (tmp_path / "labels.jsonl").write_text(json.dumps(record), encoding="utf-8")
    assert main(["train", "--task", "tagger", "--labels", f"{tmp_path}/labels.jsonl", "--out", f"{tmp_path}/out"])
    assert "needs labelled pairs" in caplog.text + capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_exported_graphs_compute_what_pytorch_does(folder, tmp_path):
    from ingaflow.training.tagger.export import export
    from ingaflow.training.tagger.fitting import Batch
    from ingaflow.training.tagger.model import Shape, Tagger

    words = (folder / "model" / "tagger" / "vocabulary.txt").read_text(encoding="utf-8").split("\n")
    torch.manual_seed(0)
    model = Tagger(torch.randn(len(words), 8).numpy(), Shape()).eval()
    export(model, tmp_path)
    phrases = Chunker(words).cut([Passage("暖冬により、売上高は減少しました。")])
    batch, rows, anchors = Batch.of(phrases, np.array([0])), np.array([0]), np.array([4])
    network = Network(tmp_path)
    encoded = network.encode(phrases.features[None], phrases.lengths)
    with torch.no_grad():
        scores, states = model.encode(batch.features)
        pointed = batch.point(model, states, rows, anchors)
    np.testing.assert_allclose(encoded.scores, scores, atol=0.03)
    np.testing.assert_allclose(network.point(encoded, rows, anchors, batch.commas), pointed, atol=0.03)


def test_saturated_units_do_not_make_a_result_depend_on_its_batch(tmp_path):
    from ingaflow.training.tagger.export import export
    from ingaflow.training.tagger.model import Shape, Tagger

    torch.manual_seed(0)
    model = Tagger(torch.randn(50, 8).numpy(), Shape())
    with torch.no_grad():
        for weights in model.trunk.parameters():
            weights.mul_(30)
    export(model, tmp_path)
    network, draw = Network(tmp_path), np.random.default_rng(0)
    features, lengths = draw.integers(50, size=(40, 60, sum(SLOTS)), dtype=np.int32), draw.integers(1, 61, size=40)
    together = network.encode(features, lengths).scores
    for row, length in enumerate(lengths):
        alone = network.encode(features[row : row + 1, :length], lengths[row : row + 1]).scores
        assert (alone[0] == together[row, :length]).all()
