"""The paper's experiment: train both models on a few factor sentences, and score them beside the tagger."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from safetensors.torch import load_file, save_file

from ingaflow.causal.extractor import Extractor
from ingaflow.errors import IngaflowError
from ingaflow.training import token_tags
from ingaflow.training.bert import folds
from ingaflow.training.bert.encoder import Encoder
from ingaflow.training.labels import Labelled
from ingaflow.training.tagger.examples import factors_at

_SETTINGS = "settings.json"


class Settings(NamedTuple):
    encoder: str
    sentences: int
    folds: int
    epochs: int
    rate: float
    seed: int


class Row(NamedTuple):
    model: str
    macro_f1: float
    micro_f1: float
    sentences: int


def _draw(documents: Sequence[Labelled], count: int, seed: int) -> list[tuple[Labelled, int]]:
    places = [(each, n) for each in documents for n in sorted({factor.span.position for factor in each.factors})]
    if not places:
        raise IngaflowError("the labels hold no factor sentence")
    return random.Random(seed).sample(places, min(count, len(places)))


def _examples(encoder: Encoder, places: Sequence[tuple[Labelled, int]]) -> Iterator[folds.Example]:
    for document, position in places:
        sentence = encoder.encode(document.sentences[position].text)
        yield folds.Example(sentence, token_tags.tag(sentence.ends, factors_at(document.factors, position)))


def train(documents: Sequence[Labelled], settings: Settings, folder: Path) -> None:
    places = _draw(documents, settings.sentences, settings.seed)
    if not 2 <= settings.folds <= len(places):
        raise IngaflowError(f"--folds must be from 2 to the number of factor sentences, which is {len(places)}")
    encoder = Encoder(settings.encoder)
    examples = list(_examples(encoder, places))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _SETTINGS).unlink(missing_ok=True)  # written last, so that an unfinished run is no model
    for variant in folds.VARIANTS:
        trained = folds.train(encoder, variant, examples, settings.folds, settings.epochs, settings.rate, settings.seed)
        for number, weights in enumerate(trained):
            save_file(weights, folder / f"{variant}-{number}.safetensors")
    (folder / _SETTINGS).write_text(json.dumps(settings._asdict(), indent=2), encoding="utf-8")


def evaluate(documents: Sequence[Labelled], count: int, folder: Path, tagger: Extractor) -> Iterator[Row]:
    """All three models on the same tokens. Only the tagger is not told that these are factor sentences."""
    if not (folder / _SETTINGS).is_file():
        raise IngaflowError(f"{folder} holds no trained BERT models: make them with `ingaflow train --task bert`")
    settings = Settings(**json.loads((folder / _SETTINGS).read_text(encoding="utf-8")))
    places = _draw(documents, count, settings.seed)
    encoder = Encoder(settings.encoder)
    sentences, labelled = zip(*_examples(encoder, places), strict=True)
    found = {}
    for variant, name in folds.VARIANTS.items():
        saved = (load_file(folder / f"{variant}-{number}.safetensors") for number in range(settings.folds))
        found[name] = folds.vote(encoder, variant, saved, sentences)
    findings = dict(zip(map(id, documents), tagger.extract(documents, tagger.filter(documents)), strict=True))
    found["tagger"] = [
        token_tags.tag(sentence.ends, factors_at(findings[id(document)].factors, position))
        for sentence, (document, position) in zip(sentences, places, strict=True)
    ]
    for name, tags in found.items():
        macro, micro = (round(token_tags.f1(labelled, tags, average), 3) for average in ("macro", "micro"))
        yield Row(name, macro, micro, len(places))
