"""The network in PyTorch. export.py writes the same computation as ONNX."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.phrases import POINTS, SLOTS, TRAITS, UNKNOWN
from ingaflow.training.tagger.examples import ORIGINS

COMMON_WORDS = 3000  # these have learned vectors; the others keep their pretrained ones
GUESSED_WORDS = 1000
_FUNCTION_WIDTH, _TRAIT_WIDTH, _FRAME_WIDTH = 20, 16, 24


@dataclass(frozen=True)
class Shape:
    inputs: int = 128
    hidden: int = 112
    layers: int = 2
    keys: int = 80
    pair_hidden: int = 56


class Tagger(nn.Module):
    vectors: Tensor

    def __init__(self, vectors: np.ndarray, shape: Shape) -> None:
        super().__init__()
        self.dropout = 0.0
        self.register_buffer("vectors", torch.from_numpy(vectors))
        width = vectors.shape[1]
        self.adjustments = nn.Embedding(COMMON_WORDS + 1, width, padding_idx=COMMON_WORDS)
        self.functions = nn.Embedding(COMMON_WORDS + 1, _FUNCTION_WIDTH)
        self.traits = nn.Embedding(TRAITS, _TRAIT_WIDTH)
        self.frames = nn.Linear(width, _FRAME_WIDTH, bias=False)
        self.habits = nn.Embedding(len(ORIGINS), shape.inputs, padding_idx=0)
        features = int(np.dot(SLOTS, (width, _FUNCTION_WIDTH, _TRAIT_WIDTH, _FRAME_WIDTH)))
        self.inputs = nn.Linear(features, shape.inputs)
        widths = [shape.inputs] + [2 * shape.hidden] * (shape.layers - 1)
        self.trunk = nn.ModuleList(_lstm(each, shape.hidden) for each in widths)
        self.scores = nn.Linear(2 * shape.hidden, net.TRUNK_COLUMNS)
        self.keys = nn.Linear(2 * shape.hidden, shape.keys)
        self.queries = nn.Linear(2 * shape.hidden, shape.keys)
        self.relations = nn.Embedding(net.RELATIONS, shape.keys)
        self.pair = _lstm(shape.keys, shape.pair_hidden)
        self.pointers = nn.Linear(2 * shape.pair_hidden, net.PAIR_COLUMNS)
        # These two serve only in pretraining.
        self.clause_signs = nn.Linear(2 * shape.hidden, len(net.SIGNS))
        self.guesses = nn.ModuleList(nn.Linear(2 * shape.hidden, words * GUESSED_WORDS) for words in (1, 3))
        nn.init.zeros_(self.adjustments.weight)
        nn.init.zeros_(self.habits.weight)
        for table in self.functions, self.traits, self.relations:
            nn.init.normal_(table.weight, std=0.3)
        with torch.no_grad():
            self.scores.bias[net.ANCHOR][net.NO_ANCHOR :: 3] = 3

    def encode(self, features: Tensor, origins: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The trunk's scores and states, [sentence, phrase, column].

        Labellers differ in habit. Told where a sentence's labels come from, the network can learn from ours and still
        answer as the given ones would.
        """
        content, function, traits, frames = features.split(SLOTS, dim=-1)
        if self.training:
            content = content.masked_fill((torch.rand(content.shape) < self.dropout / 4) & (content > 0), UNKNOWN)
        parts = (
            self.words(content),
            self.functions(function.clamp(max=COMMON_WORDS)),
            self.traits(traits),
            self.frames(self.words(frames)),
        )
        states = self.inputs(self._drop(torch.cat([part.flatten(2) for part in parts], dim=-1), 0.7))
        if origins is not None:
            states = states + self.habits(origins)[:, None].to(states.dtype)
        for number, layer in enumerate(self.trunk):
            read = layer(self._drop(states, 1 if number else 0.3))[0]
            states = states + read if number else read
        states = self._drop(states)
        return self.scores(states).float(), states

    def words(self, numbers: Tensor) -> Tensor:
        return nn.functional.embedding(numbers, self.vectors) + self.adjustments(numbers.clamp(max=COMMON_WORDS))

    def point(self, states: Tensor, rows: Tensor, anchors: Tensor, relations: Tensor) -> Tensor:
        """The pair graph's scores, [anchor, phrase, column]."""
        queries = self.queries(states[rows, anchors // POINTS])
        inputs = self.keys(states).index_select(0, rows) + queries[:, None] + self.relations(relations)
        return self.pointers(self._drop(self.pair(inputs)[0], 0.5)).float()

    def _drop(self, values: Tensor, share: float = 1) -> Tensor:
        """Dropout with one mask for all the phrases of a sentence."""
        if not self.training:
            return values
        keep = 1 - self.dropout * share
        return values * ((torch.rand(len(values), 1, values.shape[2]) < keep) / keep).to(values.dtype)


def _lstm(inputs: int, hidden: int) -> nn.LSTM:
    lstm = nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True)
    for name, weights in lstm.named_parameters():
        if name.startswith("weight_ih"):
            nn.init.normal_(weights, std=inputs**-0.5)
        elif name.startswith("weight_hh"):
            for gate in weights.data.chunk(4):
                nn.init.orthogonal_(gate)
    return lstm
