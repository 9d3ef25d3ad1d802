"""How the shipped tagger is made: pretrain, fit teachers on the labels, distil them, calibrate, fit the filter."""

import copy
import json
import logging
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ingaflow.causal.tagger import TaggerExtractor, sentence_filter
from ingaflow.causal.tagger.phrases import Chunker, Passage, Phrases
from ingaflow.errors import IngaflowError
from ingaflow.records import Sentence
from ingaflow.training.labels import Labelled
from ingaflow.training.tagger import calibration, drills, examples, filter_fitting, fitting, material, vocabulary
from ingaflow.training.tagger.export import export
from ingaflow.training.tagger.material import Split, Unlabelled
from ingaflow.training.tagger.model import Shape, Tagger

log = logging.getLogger(__name__)

_MOST_UNLABELLED = 300_000  # sentences of news, and of filings
_DROPOUTS = (0.3, 0.2)  # teachers that differ more are better together
_LEAST_PHRASES = 100_000  # that a teacher reads, however few the labels
_FILTER_TEXTS = 100_000
_LEAST_CONFIDENCE = {"stated": 0.37, "implicit": 0.7}


class Recipe(NamedTuple):
    seed: int = 0
    teachers: int = 6
    effort: float = 1.0  # scales the number of steps in every stage


def train(labelled: Sequence[Labelled], corpus: Sequence[Path], recipe: Recipe, folder: Path) -> None:
    """Write a tagger to `folder`. What was there stays until the new one is whole."""
    split, text, words, pretrained = prepare(labelled, corpus, recipe)
    chunker = Chunker(words)
    taught = for_teachers(split.training, chunker)
    teachers = [teacher(pretrained, taught, recipe, number) for number in range(recipe.teachers)]
    model = distil(teachers, chunker, split.training, text, recipe)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        finish(model, words, split, text, recipe, Path(scratch) / "tagger")
        shutil.copytree(Path(scratch) / "tagger", folder, dirs_exist_ok=True)


def prepare(
    labelled: Sequence[Labelled], corpus: Sequence[Path], recipe: Recipe, unseen: Sequence[Labelled] = ()
) -> tuple[Split, Unlabelled, list[str], Tagger]:
    """All that there is to learn from, the vocabulary and the pretrained network. None has read the `unseen`."""
    given = material.split(labelled)
    if not any(each.pairs for each in given.training):
        raise IngaflowError("the tagger needs labelled pairs to learn from: give a labels file with --labels")
    torch.set_num_threads(1)  # steps are too small to share out, and one thread adds in one order
    text = material.unlabelled(corpus, _MOST_UNLABELLED, [*given.held_out, *unseen])
    split = material.split([*labelled, *material.added(corpus)])
    split.training.extend(material.ours(split.training, recipe.seed))
    read = [each for each in split.training if each.origin != "added" and each.name != drills.NAME]
    return split, text, *pretrain(material.passages(read), text, recipe)


class _Course:
    """The lessons of one stage. Each stage has its own seed, so that changing one leaves the others as they were."""

    def __init__(self, recipe: Recipe, stage: int) -> None:
        self.generator = np.random.default_rng([recipe.seed, stage])
        self._effort = recipe.effort
        self._lessons: list[tuple[fitting.Lesson, float]] = []

    def add(self, lesson: partial[fitting.Lesson], phrases: Phrases, epochs: float, dropout: float) -> None:
        epochs *= self._effort
        rounds = int(np.ceil(epochs))
        batches = [batch for _ in range(rounds) for batch in fitting.batches(phrases, self.generator)]
        self._lessons += [(lesson(batch), dropout) for batch in batches[: int(np.ceil(len(batches) * epochs / rounds))]]

    def give(self, model: Tagger, rate: float) -> Tagger:
        torch.manual_seed(self.generator.integers(1 << 32))
        fitting.fit(model, [self._lessons[index] for index in self.generator.permutation(len(self._lessons))], rate)
        return model


def pretrain(labelled: list[Passage], text: Unlabelled, recipe: Recipe) -> tuple[list[str], Tagger]:
    log.info("word vectors from %d sentences of filings and %d of news", len(text.filings), len(text.news))
    unlabelled = [each.text for each in (*text.filings * 3, *text.news)]
    words, vectors = vocabulary.learn([each.text for each in labelled], unlabelled, recipe.seed)
    chunker, course = Chunker(words), _Course(recipe, 0)
    for passages, epochs in (labelled + text.filings, 20), (text.news, 2):
        if passages:
            phrases = examples.cut(chunker, passages)
            lesson = partial(fitting.from_gaps, phrases, examples.clause_signs(passages, phrases))
            course.add(lesson, phrases, epochs, 0.1)
    log.info("pretraining")
    torch.manual_seed(recipe.seed)
    return words, course.give(Tagger(vectors, Shape()), 4e-3)


def for_teachers(documents: list[Labelled], chunker: Chunker) -> examples.Examples:
    """Real tanshin and articles are what the product reads, and the scarcest of the labels, so they count twice."""
    scarce = [each for each in documents if each.genre in ("tanshin", "news") and each.origin != "written"]
    return examples.build(documents + [each for each in scarce if each.name != drills.NAME], chunker)


def teacher(pretrained: Tagger, labelled: examples.Examples, recipe: Recipe, number: int) -> Tagger:
    log.info("teacher %d of %d", number + 1, recipe.teachers)
    course = _Course(recipe, 2 + number)
    epochs = max(8, _LEAST_PHRASES / len(labelled.phrases.starts))
    course.add(partial(fitting.from_labels, labelled), labelled.phrases, epochs, _DROPOUTS[number % len(_DROPOUTS)])
    return course.give(copy.deepcopy(pretrained), 2.5e-3)


def distil(
    teachers: Sequence[Tagger], chunker: Chunker, documents: Sequence[Labelled], text: Unlabelled, recipe: Recipe
) -> Tagger:
    """One network that answers as the teachers do together, on the labels, on unlabelled text and on spliced text."""
    log.info("distilling")
    course, labelled = _Course(recipe, 1), examples.build(documents, chunker)
    course.add(partial(fitting.from_labels, labelled), labelled.phrases, 4, 0.25)
    filings = material.passages(each for each in documents if each.is_filing) + text.filings
    articles = material.passages(each for each in documents if each.genre == "news")
    spliced = [one for each in (filings, articles) for one in material.splice(each, 7 * len(each), course.generator)]
    for passages, epochs in (filings + articles, 4), (spliced, 1), (text.news, 1):
        if passages:
            phrases = examples.cut(chunker, passages)
            course.add(partial(fitting.from_teachers, teachers, phrases), phrases, epochs, 0.15)
    return course.give(copy.deepcopy(teachers[0]), 2.5e-3)


def write(model: Tagger, words: list[str], held_out: Sequence[Labelled], folder: Path) -> TaggerExtractor:
    """Write the network with a filter that passes everything, and run it as users will to calibrate it."""
    folder.mkdir()
    export(model, folder)
    (folder / "vocabulary.txt").write_text("\n".join(words), encoding="utf-8")
    filter_fitting.save([filter_fitting.OPEN] * 2, folder)

    def calibrated(weights: list[float]) -> TaggerExtractor:
        settings = {"calibration": weights, "least_confidence": _LEAST_CONFIDENCE}
        (folder / "settings.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
        return TaggerExtractor(folder.parent)

    return calibrated(calibration.fit(calibrated(calibration.UNCALIBRATED), held_out))


def finish(model: Tagger, words: list[str], split: Split, text: Unlabelled, recipe: Recipe, folder: Path) -> None:
    """Write the network, and fit the filter to the labels and to what the network finds in the text."""
    log.info("calibrating, and fitting the filter")
    tagger = write(model, words, split.held_out, folder)
    most = int(_FILTER_TEXTS * recipe.effort)
    taught = [
        _as_labelled(tagger, passages[:most], genre)
        for passages, genre in ((text.filings, "statutory_report"), (text.news, "comment"))
    ]
    documents = [*split.training, *taught[0], *taught[1]]
    tables = [
        filter_fitting.fit_table(documents, split.held_out, table, recipe.seed) for table in sentence_filter.TABLES
    ]
    filter_fitting.save(tables, folder)


def _as_labelled(tagger: TaggerExtractor, passages: Sequence[Passage], genre: str) -> list[Labelled]:
    """Each sentence, after the one before it, with what the tagger finds in it."""
    documents = [Labelled("", genre, (Sentence(each.previous), Sentence(each.text))) for each in passages]
    findings = tagger.extract(documents, [[False, True]] * len(documents))
    return [
        replace(each, pairs=found.pairs, factors=found.factors, fragments=frozenset([0]))
        for each, found in zip(documents, findings, strict=True)
    ]
