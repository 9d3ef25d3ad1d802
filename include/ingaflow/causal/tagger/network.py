"""The trained network, in two ONNX graphs.

The *trunk* reads a sentence and marks its *anchors*: the points at which a cause ends. The *pair* graph reads the
sentence again for each anchor and points at the rest of that pair. Every row of a batch is computed by the same
operations in the same order, at a fixed scale (see training/tagger/export.py), and the LSTMs are told each length, so a
result does not depend on its batch.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow.causal.tagger.phrases import POINTS
from ingaflow.records import FactorLabel, Sign

NO_ANCHOR, STATED, IMPLICIT = range(3)
SIGNS: tuple[Sign, ...] = ("+", "-", "")
FACTOR_TAGS: tuple[tuple[FactorLabel, Sign], ...] = (
    ("positive", "+"),
    ("negative", "-"),
    ("result", "+"),
    ("result", "-"),
    ("result", ""),
)

# Columns of the trunk's output for each phrase.
ANCHOR = slice(0, 3 * POINTS)
TAG = slice(ANCHOR.stop, ANCHOR.stop + len(FACTOR_TAGS))
CUT, SIZE, IS_FACTOR, TRUNK_COLUMNS = range(TAG.stop, TAG.stop + 4)

# Columns of the pair graph's output for each phrase. Sign and modality are read where the effect ends.
CAUSE_START, EFFECT_START, SUBJECT_START, OUTLOOK = range(4)
CLUE_END, EFFECT_END, SUBJECT_END = (slice(4 + n * POINTS, 4 + (n + 1) * POINTS) for n in range(3))
SIGN = slice(SUBJECT_END.stop, SUBJECT_END.stop + len(SIGNS))
PAIR_COLUMNS = SIGN.stop

_FAR, _COMMAS = 6, 4
RELATIONS = (2 * _FAR + 1) * (2 * _COMMAS + 1) * POINTS


def relations(commas: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """[anchor, phrase]: a number for how far each phrase is from the anchor, in phrases and in commas."""
    phrase, point = np.divmod(anchors[:, None], POINTS)
    distance = np.minimum(np.maximum(np.arange(commas.shape[1]) - phrase, -_FAR), _FAR) + _FAR
    between = commas - commas[np.arange(len(anchors))[:, None], phrase]
    return (
        distance * (2 * _COMMAS + 1) + np.minimum(np.maximum(between, -_COMMAS), _COMMAS) + _COMMAS
    ) * POINTS + point


class Encoded(NamedTuple):
    """The trunk's reading of a batch."""

    scores: np.ndarray  # [sentence, phrase, TRUNK_COLUMNS]
    states: np.ndarray  # [phrase, sentence, width]
    keys: np.ndarray  # [phrase, sentence, width]
    lengths: np.ndarray


class Network:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape of batch
        self._trunk, self._pair = (
            onnxruntime.InferenceSession((folder / name).read_bytes(), options, providers=["CPUExecutionProvider"])
            for name in ("trunk.onnx", "pair.onnx")
        )

    def encode(self, features: np.ndarray, lengths: np.ndarray) -> Encoded:
        lengths = lengths.astype(np.int32)
        scores, states, keys = self._trunk.run(None, {"features": features, "lengths": lengths})
        return Encoded(scores, states, keys, lengths)

    def point(self, encoded: Encoded, rows: np.ndarray, anchors: np.ndarray, commas: np.ndarray) -> np.ndarray:
        """[anchor, phrase, PAIR_COLUMNS] for anchors in the sentences `rows`."""
        inputs = {
            "keys": encoded.keys.take(rows, axis=1),
            "anchors": encoded.states[anchors // POINTS, rows],
            "relations": relations(commas, anchors).T,
            "lengths": encoded.lengths[rows],
        }
        return self._pair.run(None, inputs)[0]
