"""The loss and the training loop, on labels or on what teachers say of unlabelled text."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.phrases import POINTS, UNKNOWN, Phrases
from ingaflow.training.tagger import examples as ex
from ingaflow.training.tagger.examples import UNLABELLED, Examples
from ingaflow.training.tagger.model import GUESSED_WORDS, Tagger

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

# Columns of the features to blank, and those to guess: content words, then endings, particles and punctuation.
_GAPS = (([0, 1, 2, 8, 9], [2]), ([3, 4, 5, 6, 7, 10, 11], [4, 5, 7]))
_GAP_SHARE = 0.2
_TEMPERATURE = 1.2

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
        padding = (0, 0), (0, _rounded(grid.shape[1]) - grid.shape[1])
        grid, real = np.pad(grid, padding, mode="edge"), np.pad(real, padding)
        is_point = ((phrases.points[grid] >= 0) & real[..., None]).reshape(len(grid), -1)
        features = torch.from_numpy(phrases.features[grid] * real[..., None])
        return cls(grid, features, torch.from_numpy(real), torch.from_numpy(is_point), phrases.commas[grid])

    def point(self, model: Tagger, states: Tensor, rows: np.ndarray, anchors: np.ndarray) -> Tensor:
        count = len(rows)
        rows, anchors = (np.resize(each, -(-count // 8) * 8) for each in (rows, anchors))  # few shapes, again
        relations = net.relations(self.commas[rows], anchors)
        return model.point(states, *map(torch.tensor, (rows, anchors, relations)))[:count]

    def pointers(self, scores: Tensor, rows: np.ndarray) -> Iterator[Tensor]:
        """The logits of each pointer, over the places that exist."""
        real, is_point = self.real[rows], self.is_point[rows]
        for columns, _ in _POINTERS:
            allowed = is_point if isinstance(columns, slice) else real
            yield scores[:, :, columns].flatten(1).masked_fill(~allowed, -1e4)

    def is_factor(self, scores: Tensor) -> Tensor:
        return (scores[:, :, net.IS_FACTOR] * self.real).sum(dim=1) / self.real.sum(dim=1)


def _rounded(length: int) -> int:
    """One of few lengths: 16, 18 ... 32, 36 ... 64. PyTorch compiles a kernel for each new shape, which takes as long
    as a training step."""
    step = 1 << max((length - 1).bit_length() - 4, 0)
    return -(-length // step) * step


def batches(phrases: Phrases, generator: np.random.Generator) -> list[np.ndarray]:
    """Sentences of nearly one length together, since PyTorch's fast LSTM reads the padding too."""
    lengths = phrases.lengths
    order = np.argsort(-lengths - generator.random(len(lengths)))
    groups, start = [], 0
    while start < len(order):
        size = max(_BATCH_PHRASES // _rounded(int(lengths[order[start]])), 1)
        groups.append(order[start : start + size])
        start += size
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
        scores, states = model.encode(batch.features, torch.from_numpy(examples.origins[sentences]))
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
            for is_sure, weight in (True, 1), (False, 0.1):
                signs = np.where(pairs[:, ex.SIGN_IS_SURE] == is_sure, pairs[:, ex.SIGN], UNLABELLED)
                total = total + weight * _choice(reading[:, net.SIGN], signs)
            total = total + 0.5 * _yes_no(reading[:, net.OUTLOOK], pairs[:, ex.OUTLOOK])
        return total

    return loss


def half_precision() -> torch.autocast:
    """bfloat16 halves the time on processors that have it, and is very slow on the others."""
    for cache in "ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY":  # room for the kernels of every shape
        os.environ.setdefault(cache, "10000")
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


def from_gaps(phrases: Phrases, signs: np.ndarray, sentences: np.ndarray) -> Lesson:
    """Pretraining: blank the body or the tail of some phrases, and guess their last words and each clause's sign."""

    def loss(model: Tagger) -> Tensor:
        batch = Batch.of(phrases, sentences)
        gaps = (torch.rand(*batch.real.shape, len(_GAPS)) < _GAP_SHARE) & batch.real[..., None]
        gaps[:, 0] = False
        features = batch.features.clone()
        for gap, (columns, _) in zip(gaps.unbind(2), _GAPS, strict=True):
            features[gap[..., None] & torch.isin(torch.arange(features.shape[2]), torch.tensor(columns))] = UNKNOWN
        states = model.encode(features)[1]
        known = batch.real.numpy() & ~gaps[..., 0].numpy()
        total = 2 * _choice(model.clause_signs(states).float(), np.where(known, signs[batch.grid], UNLABELLED))
        for gap, (_, asked), guess in zip(gaps.unbind(2), _GAPS, model.guesses, strict=True):
            answers = batch.features[gap][:, asked].long()
            words = answers.masked_fill(answers >= GUESSED_WORDS, UNKNOWN)
            logits = guess(states[gap]).float().view(-1, GUESSED_WORDS)
            total = total + functional.cross_entropy(logits, words.flatten(), reduction="sum")
        return total / 4

    return loss


def from_teachers(teachers: Sequence[Tagger], phrases: Phrases, sentences: np.ndarray) -> Lesson:
    """Distillation: match the teachers' mean chances."""

    def loss(model: Tagger) -> Tensor:
        batch = Batch.of(phrases, sentences)
        with torch.no_grad():
            taught = [teacher.encode(batch.features) for teacher in teachers]
            target = torch.stack([scores for scores, _ in taught]).mean(dim=0) / _TEMPERATURE
        scores, states = model.encode(batch.features)
        anchors = target[:, :, net.ANCHOR].reshape(len(target), -1, 3)
        is_factor = batch.is_factor(target).sigmoid()
        inside = batch.real * is_factor[:, None]
        inside[:, 0] = 0
        total = (
            _match(scores[:, :, net.ANCHOR].reshape(anchors.shape), anchors, batch.is_point)
            + 0.2 * _match(scores[:, :, net.TAG], target[:, :, net.TAG], inside)
            + _agree(scores[:, 2:, net.CUT], target[:, 2:, net.CUT], inside[:, 2:])
            + 0.2 * _agree(scores[:, :, net.SIZE], target[:, :, net.SIZE] * _TEMPERATURE, inside)
            + _agree(batch.is_factor(scores), batch.is_factor(target), None)
        )
        chances = (1 - anchors.softmax(dim=2)[..., net.NO_ANCHOR]) * batch.is_point
        rows, points = np.nonzero(chances.numpy() > 0.25)
        if len(rows):
            weights = chances[rows, points]
            with torch.no_grad():
                each = [batch.point(one, own, rows, points) for one, (_, own) in zip(teachers, taught, strict=True)]
                target = torch.stack(each).mean(dim=0) / _TEMPERATURE
            pointed = batch.point(model, states, rows, points)
            aims = list(batch.pointers(target, rows))
            for logits, aim, weight in zip(batch.pointers(pointed, rows), aims, _POINTER_WEIGHTS, strict=True):
                total = total + weight * _match(logits, aim, weights)
            ends = aims[2].softmax(dim=1).unflatten(1, (-1, POINTS)).sum(dim=2) * weights[:, None]
            total = total + 0.5 * _match(pointed[:, :, net.SIGN], target[:, :, net.SIGN], ends)
            total = total + 0.5 * _agree(pointed[:, :, net.OUTLOOK], target[:, :, net.OUTLOOK], ends)
        return total

    return loss


def _match(logits: Tensor, target: Tensor, weights: Tensor) -> Tensor:
    return -((logits.log_softmax(dim=-1) * target.softmax(dim=-1)).sum(dim=-1) * weights).sum()


def _agree(logits: Tensor, target: Tensor, weights: Tensor | None) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, target.sigmoid(), weights, reduction="sum")
