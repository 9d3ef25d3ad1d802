import json

import pytest

from ingaflow.cli.main import main
from ingaflow.training import labels
from tests.training.tagger.invented import write_labels

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Labels, and an untrained BERT of four tiny layers that reads characters."""
    folder = tmp_path_factory.mktemp("bert")
    documents = labels.read(write_labels(folder / "labels.jsonl"))
    characters = sorted({character for each in documents for character in each.sentences[0].text})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{each}" for each in characters)]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder / "encoder")
    return folder


def test_both_models_learn_and_are_scored_beside_the_tagger(folder, capsys):
    common = ["--task", "bert", "--labels", f"{folder}/labels.jsonl"]
    options = ["--sentences", "24", "--folds", "2", "--epochs", "8", "--rate", "0.01"]
    assert not main(["train", *common, "--encoder", f"{folder}/encoder", "--out", f"{folder}/model", *options])
    assert not main(["evaluate", *common, "--model", f"{folder}/model", "--sentences", "6", "--format", "json"])
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [row["model"] for row in rows] == ["Simple BERT", "BERT + BiLSTM", "tagger"]
    assert min(row["macro_f1"] for row in rows) > 0.4


def test_the_cached_lower_half_gives_what_the_whole_encoder_does(folder):
    from ingaflow.training.bert.encoder import Encoder

    encoder = Encoder(f"{folder}/encoder")
    short, long = encoder.encode("暖冬により"), encoder.encode("暖冬により、売上高は減少しました。")
    whole = encoder.model(input_ids=short.ids[None]).last_hidden_state[0]
    torch.testing.assert_close(encoder.finish([short, long])[0, : len(whole)], whole)


def test_only_the_upper_half_learns_and_more_slowly_the_lower_it_is(folder):
    from ingaflow.training.bert.encoder import Encoder
    from ingaflow.training.bert.folds import Model

    encoder = Encoder(f"{folder}/encoder")
    learning = {name.split(".")[2] for name, weights in encoder.model.named_parameters() if weights.requires_grad}
    assert learning == {"2", "3"}
    assert [group["lr"] for group in Model(encoder, "simple").rates(1e-4)] == pytest.approx([1e-4, 5e-5, 5e-6])


def test_pieces_get_offsets_where_the_tokenizer_gives_none():
    from ingaflow.training.bert.encoder import piece_ends

    assert piece_ends("受注残が鱈に増えた", ["受注", "##残", "が", "[UNK]", "に", "増え", "た"]) == [
        2,
        3,
        4,
        5,
        6,
        8,
        9,
    ]
