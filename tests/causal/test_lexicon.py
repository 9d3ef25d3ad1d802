import pytest

from ingaflow.causal import lexicon
from ingaflow.causal.lexicon import Entry
from ingaflow.errors import IngaflowError

CLUE = Entry("が災いし", "clue", "entropy", 2, 0.75)
PREFIX = Entry("事情は", "prefix", "entropy", 1, 0.9)


def test_saved_entries_load_unchanged(tmp_path):
    entries = (Entry('"に"より', "clue", "labels"), CLUE, PREFIX)
    lexicon.save(reversed(entries), tmp_path / "lexicon")
    assert lexicon.load(tmp_path) == lexicon.Lexicon(entries)


def test_adopting_adds_only_new_entries_and_keeps_them_apart(tmp_path):
    weaker, known = Entry(CLUE.text, "clue", "entropy", 1, 0.7), Entry("により", "clue", "entropy")
    assert lexicon.adopt([CLUE, weaker, known], None, tmp_path / "first") == [CLUE]
    assert lexicon.adopt([CLUE, PREFIX], tmp_path / "first", tmp_path / "second") == [PREFIX]
    assert lexicon.load(tmp_path / "second") == lexicon.Lexicon(lexicon.load().trained, (CLUE, PREFIX))


def test_an_adopted_clue_names_a_sentence_anywhere_and_a_prefix_only_at_its_start():
    adopted = lexicon.Lexicon((), (CLUE, PREFIX))
    assert adopted.names_adopted("長雨が災いし減収でした。")
    assert adopted.names_adopted("事情は次のとおりです。")
    assert not adopted.names_adopted("住宅事情は改善しました。")
    assert not lexicon.load().names_adopted("長雨により減収でした。")


def test_a_row_typed_by_hand_needs_only_text_and_role(tmp_path):
    path = tmp_path / "adopted.tsv"
    path.write_bytes("\ufeffが災いし\tClue\r\n\r\n".encode())
    assert lexicon.read(path) == (Entry("が災いし", "clue", "user"),)


@pytest.mark.parametrize("row", ["が災いし,clue", "が災いし\tverb", "が災いし\tclue\tuser\tfirst"])
def test_a_malformed_row_is_named(tmp_path, row):
    path = tmp_path / "adopted.tsv"
    path.write_text(row)
    with pytest.raises(IngaflowError, match="が災いし"):
        lexicon.read(path)
