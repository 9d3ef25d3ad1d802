import io
import tarfile

import pytest

from ingaflow.errors import IngaflowError
from ingaflow.training.patterns import treebank

SENTENCE = [(3, "会社は"), (2, "駅の"), (3, "店を"), (-1, "閉めた。")]
KNP = "# S-ID:1\n" + "".join(f"* {head}D\n+ {head}D\n{words} よみ 原形 名詞\n" for head, words in SENTENCE) + "EOS\n"


def archive(path, files):
    with tarfile.open(path, "w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return path


def test_a_model_learns_the_heads_of_a_treebank(tmp_path):
    files = {"knp/a/one.knp": KNP * 9, "knp/a/two.knp": KNP, "id/train.id": "one\n", "id/test.id": "two\n"}
    trees = treebank.read(archive(tmp_path / "bank.tar.gz", files))
    assert trees["test"] == [treebank.Tree("会社は駅の店を閉めた。", [0, 3, 5, 7], [3, 2, 3, -1])]
    assert treebank.measure(trees["test"], treebank.train(trees["train"], 0)) == (1, 1)


def test_an_archive_without_its_split_is_refused(tmp_path):
    with pytest.raises(IngaflowError, match=r"train\.id"):
        treebank.read(archive(tmp_path / "bank.tar.gz", {"knp/a/one.knp": KNP}))
