"""The loss and the training loop, on labels or on what teachers say of unlabelled text."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.phrases import POINTS, Phrases
from ingaflow.training.tagger import examples as ex
from ingaflow.training.tagger.examples import UNLABELLED, Examples
from ingaflow.training.tagger.model import Tagger

log = logging.getLogger(__name__)

_BATCH_PHRASES = 640
_POINTERS = (
    (net.CAUSE_START, ex.CAUSE_START),
    (net.EFFECT_START, ex.EFFECT_START),
    (net.EFFECT_END, ex.EFFECT_END),
    (net.CLUE_END, ex.CLUE_END),
    (net.SUBJECT_START, ex.SUBJECT_START),
    (net.SUBJECT_END, ex.SUBJECT_END),
)
_POINTER_WEIGHTS = 1, 1, 1, 0.5, 0.5, 0.5

Lesson = Callable[[Tagger], Tensor]


class Batch(NamedTuple):
    grid: np.ndarray
    features: Tensor
    real: Tensor  # [sentence, phrase]
    is_point: Tensor  # [sentence, point]
    commas: np.ndarray

    @classmethod
    def of(cls, phrases: Phrases, sentences: np.ndarray) -> "Batch":
        grid, real = phrases.grid(sentences)
        is_point = ((phrases.points[grid] >= 0) & real[..., None]).reshape(len(grid), -1)
        tensors = map(torch.from_numpy, (phrases.features[grid] * real[..., None], real, is_point))
        return cls(grid, *tensors, phrases.commas[grid])

    def point(self, model: Tagger, states: Tensor, rows: np.ndarray, anchors: np.ndarray) -> Tensor:
        relations = net.relations(self.commas[rows], anchors)
        return model.point(states, *map(torch.tensor, (rows, anchors, relations)))

    def pointers(self, scores: Tensor, rows: np.ndarray) -> Iterator[Tensor]:
        """The logits of each pointer, over the places that exist."""
        real, is_point = self.real[rows], self.is_point[rows]
        for columns, _ in _POINTERS:
            allowed = is_point if isinstance(columns, slice) else real
            yield scores[:, :, columns].flatten(1).masked_fill(~allowed, -1e4)

    def is_factor(self, scores: Tensor) -> Tensor:
        return (scores[:, :, net.IS_FACTOR] * self.real).sum(dim=1) / self.real.sum(dim=1)


def batches(phrases: Phrases, generator: np.random.Generator) -> list[np.ndarray]:
    """Sentences of nearly one length together, since PyTorch's fast LSTM reads the padding too."""
    lengths = phrases.lengths
    order = np.argsort(lengths + generator.uniform(0, 1.5, len(lengths)))
    numbers = (lengths[order].cumsum() + generator.integers(_BATCH_PHRASES)) // _BATCH_PHRASES
    groups = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
    return [groups[index] for index in generator.permutation(len(groups))]


def _choice(logits: Tensor, labels: np.ndarray) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, -2), torch.tensor(labels).flatten(), reduction="sum")


def _yes_no(logits: Tensor, labels: np.ndarray) -> Tensor:
    target = torch.tensor(labels, dtype=torch.float32)
    return functional.binary_cross_entropy_with_logits(logits, target.clamp(min=0), target >= 0, reduction="sum")


def from_labels(examples: Examples, sentences: np.ndarray) -> Lesson:
    def loss(model: Tagger) -> Tensor:
        batch = Batch.of(examples.phrases, sentences)
        real = batch.real.numpy()
        tags, cuts, sizes = (
            np.where(real, each[batch.grid], UNLABELLED) for each in (examples.tags, examples.cuts, examples.sizes)
        )
        anchors = np.where(real[..., None], examples.anchors[batch.grid], UNLABELLED)
        scores, states = model.encode(batch.features)
        total = (
            _choice(scores[:, :, net.ANCHOR].unflatten(2, (POINTS, 3)), anchors)
            + 0.2 * _choice(scores[:, :, net.TAG], tags)
            + _yes_no(scores[:, :, net.CUT], cuts)
            + 0.2 * _yes_no(scores[:, :, net.SIZE], sizes)
            + _yes_no(batch.is_factor(scores), examples.is_factor[sentences])
        )
        own = [examples.pairs[sentence] for sentence in sentences]
        pairs, rows = np.concatenate(own), np.repeat(np.arange(len(own)), [len(each) for each in own])
        if len(pairs):
            pointed = batch.point(model, states, rows, pairs[:, ex.ANCHOR])
            for logits, (_, column), weight in zip(
                batch.pointers(pointed, rows), _POINTERS, _POINTER_WEIGHTS, strict=True
            ):
                total = total + weight * _choice(logits, pairs[:, column])
            reading = pointed[np.arange(len(pairs)), pairs[:, ex.EFFECT_END] // POINTS]
            total = total + 0.5 * _choice(reading[:, net.SIGN], pairs[:, ex.SIGN])
            total = total + 0.5 * _yes_no(reading[:, net.OUTLOOK], pairs[:, ex.OUTLOOK])
        return total

    return loss


def half_precision() -> torch.autocast:
    """bfloat16 halves the time on processors that have it, and is very slow on the others."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def fit(model: Tagger, lessons: Sequence[tuple[Lesson, float]], rate: float) -> None:
    """One step for each lesson, under its dropout. The learning rate warms up and then falls to zero."""
    optimizer = torch.optim.AdamW(model.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    steps, recent = len(lessons), 0.0
    model.train()
    for step, (lesson, model.dropout) in enumerate(lessons, 1):
        optimizer.param_groups[0]["lr"] = rate * min(step / (0.03 * steps), 1, (steps + 1 - step) / (0.7 * steps))
        with half_precision():
            loss = lesson(model) / 32
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0, foreach=True)
        optimizer.step()
        recent += loss.item()
        if step % 1000 == 0:
            log.info("step %d of %d, loss %.3f", step, steps, recent / 1000)
            recent = 0.0
    model.eval()
