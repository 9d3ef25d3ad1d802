"""The steps of the patterns method, from a sentence to its pairs."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ingaflow import models
from ingaflow.causal import lexicon as lexicons
from ingaflow.causal.extractor import Narrative
from ingaflow.causal.lexicon import Lexicon
from ingaflow.causal.patterns import boundaries, features
from ingaflow.causal.patterns.clues import ClueFinder
from ingaflow.causal.patterns.model import Model, Weights
from ingaflow.causal.patterns.parse import LONGEST_SENTENCE, Parse
from ingaflow.causal.patterns.shapes import Shape, identify, statement_end
from ingaflow.records import Findings, Pair, Sentence, Span

# The filter lets doubtful sentences pass, since each clue is judged afterwards; section 8.1.2 asks for its recall.
FILTER_MARGIN = -0.7
LEAST_CONFIDENCE = 0.45


class Patterns:
    """The method with a given model and lexicon. With `ranked` off, spans are the paper's subtrees of the parse."""

    def __init__(self, model: Model, lexicon: Lexicon, *, ranked: bool = True) -> None:
        self.model = model
        self._lexicon = lexicon
        self._ranked = ranked
        self._finder = ClueFinder(lexicon)
        self._prefixes = frozenset(lexicon.texts("prefix"))

    def filter(self, documents: Sequence[Narrative]) -> list[list[bool]]:
        return [[self._keeps(sentence.text) for sentence in document.sentences] for document in documents]

    def extract(self, documents: Sequence[Narrative], kept: Sequence[Sequence[bool]]) -> list[Findings]:
        return [
            Findings(tuple(pair for i, keep in enumerate(flags) if keep for pair in self._pairs(document.sentences, i)))
            for document, flags in zip(documents, kept, strict=True)
        ]

    def parse(self, text: str) -> Parse:
        return Parse(text if len(text) <= LONGEST_SENTENCE else "", self.model.heads)

    def shapes(self, parse: Parse, has_previous: bool = True) -> list[Shape]:
        return identify(parse, self._finder.find(parse), self._prefixes, has_previous)

    def reach(self, parse: Parse, shape: Shape) -> tuple[int, int]:
        """The bunsetsu in which the cause starts and the effect ends; the clue's own for a side that is elsewhere."""
        cause = effect = shape.clue.core
        if shape.pattern != "E":
            cause = boundaries.parsed_cause(parse, shape)
            if self._ranked:
                cause = _best(boundaries.cause_starts(parse, shape), self.model.cause)
        if shape.pattern not in ("C", "D"):
            effect = boundaries.parsed_effect(parse, shape)
            if self._ranked:
                effect = _best(boundaries.effect_ends(parse, shape), self.model.effect)
        return cause, effect

    def _keeps(self, text: str) -> bool:
        if self._lexicon.names_adopted(text):
            return True
        parse = self.parse(text)
        shapes = self.shapes(parse)
        return bool(shapes) and (
            self.model.sentence.score(features.of_sentence(parse, shapes, self.model.classes)) > FILTER_MARGIN
        )

    def _pairs(self, sentences: Sequence[Sentence], position: int) -> list[Pair]:
        parse = self.parse(sentences[position].text)
        previous = sentences[position - 1].text.rstrip("。") if position else ""
        whole_previous = Span(position - 1, 0, len(previous))
        pairs = [
            self._pair(parse, position, whole_previous, *found)
            for found in self._accepted(parse, self.shapes(parse, 0 < len(previous) <= LONGEST_SENTENCE))
        ]
        return sorted((pair for pair in pairs if _is_whole(pair)), key=lambda pair: pair.clue or pair.cause)

    def _accepted(self, parse: Parse, shapes: list[Shape]) -> Iterator[tuple[Shape, int, int, float]]:
        accepted: list[Shape] = []
        for shape in shapes:
            if not any(shape.clue.overlaps(other.clue) for other in accepted):
                cause, effect = self.reach(parse, shape)
                odds = self.model.clue.score(features.of_clue(parse, shape, self.model.classes, cause, effect))
                confidence = 0.5 + math.tanh(odds / 2) / 2
                if confidence >= LEAST_CONFIDENCE or shape.clue.adopted:
                    accepted.append(shape)
                    yield shape, cause, effect, max(round(confidence, 3), LEAST_CONFIDENCE)

    def _pair(
        self, parse: Parse, position: int, previous: Span, shape: Shape, first: int, last: int, confidence: float
    ) -> Pair:
        phrases, clue, pattern = parse.phrases, shape.clue, shape.pattern
        cause, effect, subject = previous, previous, None
        if pattern != "E":
            cause = Span(position, phrases[first].start, len(parse.text[: clue.start].rstrip("、 ")))
        if shape.effect:
            effect = Span(position, *shape.effect)
        elif pattern != "D":
            effect = Span(position, phrases[clue.core + 1].start, statement_end(parse, last))
        if pattern == "A":
            topic = boundaries.parsed_subject(parse, shape, first)
            if self._ranked:
                topic = _best(boundaries.subjects(parse, shape, first, last), self.model.subject)
            if topic != boundaries.NO_SUBJECT:
                pattern = "B"
                subject = Span(position, phrases[boundaries.subject_start(parse, topic)].start, phrases[topic].stop)
        return Pair(
            position, cause, Span(position, clue.start, clue.end), effect, subject, pattern, confidence=confidence
        )


class PatternExtractor(Patterns):
    """The method with the shipped model, or with a user's."""

    def __init__(self, model: Path | None = None) -> None:
        super().__init__(Model.load(models.locate("patterns", model)), lexicons.load(model))


def _best(options: Iterable[boundaries.Option], weights: Weights) -> int:
    return max(options, key=lambda option: weights.score(option[1]))[0]


def _is_whole(pair: Pair) -> bool:
    return pair.cause.start < pair.cause.end and pair.effect.start < pair.effect.end
