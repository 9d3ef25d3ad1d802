import numpy as np
import pytest

from ingaflow.causal.tagger import decoding, pairs
from ingaflow.causal.tagger.phrases import Passage


@pytest.mark.parametrize(
    ("chances", "start"),
    [([0.02, 0.02, 0.96], 30), ([0.46, 0.02, 0.52], 0), ([0.96, 0.02, 0.02], 0)],
    ids=["sure of the narrow cause", "unsure", "sure of the wide cause"],
)
def test_a_cause_is_cut_wide_only_where_the_network_hesitates(chances, start):
    offsets = np.array([[0, 15, 30]])
    (place,) = decoding.safest(np.log([chances]), offsets, other_end=np.array([40]))
    assert offsets[0, place] == start


def build(text, cause, clue, effect, previous=""):
    offsets = [end for part in (cause, clue, effect) for end in (text.index(part), text.index(part) + len(part))]
    return pairs.build(Passage(text, previous, 1), 0, [*offsets, -1, -1], "actual", [9, 0, 0], 1)


def test_this_fall_stands_for_the_previous_sentence():
    text, previous = "この減少は、休業によるものです。", "売上高は2億円減少しました。"
    pair = build(text, "休業", "によるものです", "この減少", previous)
    assert (pair.effect, pair.pattern, pair.sign) == ((0, 0, len(previous) - 1), "D", "-")


@pytest.mark.parametrize(
    ("effect", "kept"), [("出荷が遅れた」", "出荷が遅れた"), ("休売した「雪見」", "休売した「雪見」")]
)
def test_a_span_leaves_out_a_bracket_that_it_did_not_open(effect, kept):
    text = f"「大雪で{effect}と話す。"
    span = build(text, "大雪", "で", effect).effect
    assert text[span.start : span.end] == kept
