"""The two models (section 5), their K-fold training (section 6) and their vote (section 7)."""

import copy
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import rnn

from ingaflow.training import token_tags
from ingaflow.training.bert.encoder import Encoded, Encoder
from ingaflow.training.tagger.fitting import half_precision

log = logging.getLogger(__name__)

VARIANTS = {"simple": "Simple BERT", "bilstm": "BERT + BiLSTM"}
_LSTM_HIDDEN = 512  # footnote 7
_LAST_LAYER_SHARE, _LAYER_DECAY = 0.5, 0.1  # table 4: the head 1e-4, layer 12 5e-5, layer 11 5e-6, ...
_BATCH = 6

Weights = dict[str, Tensor]


class Example(NamedTuple):
    sentence: Encoded
    tags: list[int]


class Model(nn.Module):
    """The parameters that are trained: the encoder's upper half, the BiLSTM if any, and the linear layer."""

    def __init__(self, encoder: Encoder, variant: str) -> None:
        super().__init__()
        self._encoder, self.upper = encoder, encoder.upper
        self.lstm = (
            nn.LSTM(encoder.width, _LSTM_HIDDEN, batch_first=True, bidirectional=True) if variant == "bilstm" else None
        )
        self.linear = nn.Linear(2 * _LSTM_HIDDEN if self.lstm else encoder.width, len(token_tags.TAGS))

    def forward(self, batch: list[Encoded]) -> list[Tensor]:
        """The logits of each sentence's tokens."""
        lengths = [len(each.ids) for each in batch]
        with half_precision():
            states = self._encoder.finish(batch)
            if self.lstm:
                packed = rnn.pack_padded_sequence(states, lengths, batch_first=True, enforce_sorted=False)
                states = rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
            logits = self.linear(states).float()
        return [each[:length] for each, length in zip(logits, lengths, strict=True)]

    def predict(self, sentences: Sequence[Encoded]) -> list[list[int]]:
        self.eval()
        with torch.no_grad():
            batches = (self(list(sentences[start : start + _BATCH])) for start in range(0, len(sentences), _BATCH))
            return [logits.argmax(dim=1).tolist() for batch in batches for logits in batch]

    def rates(self, rate: float) -> list[dict[str, object]]:
        heads = [weights for name, weights in self.named_parameters() if not name.startswith("upper.")]
        layers = enumerate(reversed(list(self.upper)))
        return [
            {"params": heads, "lr": rate},
            *(
                {"params": list(layer.parameters()), "lr": rate * _LAST_LAYER_SHARE * _LAYER_DECAY**n}
                for n, layer in layers
            ),
        ]


def train(
    encoder: Encoder, variant: str, examples: Sequence[Example], folds: int, epochs: int, rate: float, seed: int
) -> Iterator[Weights]:
    """For each fold, the weights of the epoch with the best macro-F1 on that fold; of equals, the earliest."""
    torch.manual_seed(seed)
    generator = np.random.default_rng(seed)
    pretrained = copy.deepcopy(encoder.upper.state_dict())
    counts = torch.tensor([tag for each in examples for tag in each.tags]).bincount(minlength=len(token_tags.TAGS))
    loss = nn.CrossEntropyLoss(weight=counts.sum() / counts.clamp(min=1))
    for number, fold in enumerate(np.array_split(generator.permutation(len(examples)), folds), 1):
        check = [examples[index] for index in fold]
        rest = [each for index, each in enumerate(examples) if index not in fold]
        model = Model(encoder, variant)
        optimizer = torch.optim.Adam(model.rates(rate), fused=True)
        best, weights = -1.0, {}
        for _ in range(epochs):
            model.train()
            for batch in _batches(rest, generator):
                optimizer.zero_grad()
                tags = torch.tensor([tag for each in batch for tag in each.tags])
                loss(torch.cat(model([each.sentence for each in batch])), tags).backward()
                optimizer.step()
            score = token_tags.f1((each.tags for each in check), model.predict([each.sentence for each in check]))
            if score > best:
                best, weights = score, {name: value.half() for name, value in model.state_dict().items()}
        log.info("%s, fold %d of %d: macro-F1 %.3f", VARIANTS[variant], number, folds, best)
        encoder.upper.load_state_dict(pretrained)
        yield weights


def _batches(examples: Sequence[Example], generator: np.random.Generator) -> Iterator[list[Example]]:
    """Sentences of about one length together, in random order."""
    order = np.argsort([len(each.tags) * generator.uniform(0.85, 1.15) for each in examples])
    for start in generator.permutation(range(0, len(order), _BATCH)):
        yield [examples[index] for index in order[start : start + _BATCH]]


def vote(encoder: Encoder, variant: str, folds: Iterable[Weights], sentences: Sequence[Encoded]) -> list[list[int]]:
    """For each token, the tag that most of the folds' models give."""
    model, votes = Model(encoder, variant), []
    for weights in folds:
        model.load_state_dict(weights)
        votes.append(model.predict(sentences))
    return [torch.tensor(tags).mode(dim=0).values.tolist() for tags in zip(*votes, strict=True)]
