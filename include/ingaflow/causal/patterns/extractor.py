"""The steps of the patterns method, from a sentence to its pairs."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ingaflow import models
from ingaflow.causal import lexicon as lexicons
from ingaflow.causal.extractor import Narrative
from ingaflow.causal.lexicon import Lexicon
from ingaflow.causal.patterns import boundaries, features
from ingaflow.causal.patterns.clues import Clue, ClueFinder
from ingaflow.causal.patterns.model import Model, Weights
from ingaflow.causal.patterns.parse import Parse
from ingaflow.causal.patterns.shapes import Shape, identify, statement_end
from ingaflow.causal.sign import effect_sign
from ingaflow.japanese.normalize import with_japanese_stops
from ingaflow.japanese.sentences import MAX_SENTENCE
from ingaflow.records import Findings, Pair, Sentence, Span

# The filter lets doubtful sentences pass, since each clue is judged afterwards; section 8.1.2 asks for its recall.
FILTER_MARGIN = -0.7
LEAST_CONFIDENCE = 0.45
_LIST_MARK = re.compile(r"^(?:\(?\d{1,2}\)|[・※●○■□◆◇*])")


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
        return Parse(with_japanese_stops(text) if len(text) <= MAX_SENTENCE else "", self.model.heads)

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
        previous = with_japanese_stops(sentences[position - 1].text).rstrip("。") if position else ""
        pairs: dict[Clue, Pair] = {}
        for shape in self.shapes(parse, has_previous=bool(previous)):
            if not any(map(shape.clue.overlaps, pairs)) and (pair := self._pair(parse, shape, position, previous)):
                pairs[shape.clue] = pair
        return [pairs[clue] for clue in sorted(pairs, key=lambda clue: clue.start)]

    def _pair(self, parse: Parse, shape: Shape, position: int, previous: str) -> Pair | None:
        phrases, clue = parse.phrases, shape.clue
        first, last = self.reach(parse, shape)
        seen = features.of_clue(parse, shape, self.model.classes, first, last)
        confidence = round(0.5 + math.tanh(self.model.clue.score(seen) / 2) / 2, 3)
        if clue.adopted:  # the judge has never met it, and the user vouches for it
            confidence = max(confidence, LEAST_CONFIDENCE)
        cause = effect = Span(position - 1, 0, len(previous))
        if shape.pattern != "E":
            cause = _trimmed(parse.text, position, phrases[first].start, clue.start)
        if shape.effect:
            effect = _trimmed(parse.text, position, *shape.effect)
        elif shape.pattern != "D":
            effect = _trimmed(parse.text, position, phrases[clue.core + 1].start, statement_end(parse, last))
        if confidence < LEAST_CONFIDENCE or cause.start >= cause.end or effect.start >= effect.end:
            return None
        subject = self._subject(parse, shape, position, first, last) if shape.pattern == "A" else None
        outcome = "".join(parse.text[span.start : span.end] for span in (subject, effect) if span)
        return Pair(
            position,
            cause,
            Span(position, clue.start, clue.end),
            effect,
            subject,
            pattern="B" if subject else shape.pattern,
            modality="outlook" if self.model.outlook.score(seen) > 0 else "actual",
            sign=effect_sign(previous if shape.pattern == "D" else outcome),
            confidence=confidence,
        )

    def _subject(self, parse: Parse, shape: Shape, position: int, first: int, last: int) -> Span | None:
        index = boundaries.parsed_subject(parse, shape, first)
        if self._ranked:
            index = _best(boundaries.subjects(parse, shape, first, last), self.model.subject)
        if index == boundaries.NO_SUBJECT:
            return None
        return Span(position, parse.phrases[boundaries.subject_start(parse, index)].start, parse.phrases[index].stop)


class PatternExtractor(Patterns):
    """The method with the shipped model, or with a user's."""

    def __init__(self, model: Path | None = None) -> None:
        super().__init__(Model.load(models.locate("patterns", model)), lexicons.load(model))


def _trimmed(text: str, position: int, start: int, end: int) -> Span:
    """A span without a list mark, a closing comma, or a quotation mark whose partner lies outside it."""
    words = _LIST_MARK.sub("", text[start:end])
    if words.count("「") > words.count("」"):
        words = words.removeprefix("「")
    start, words = end - len(words), words.rstrip("、。 ")
    if words.count("」") > words.count("「"):
        words = words.removesuffix("」").rstrip("。")
    return Span(position, start, start + len(words))


def _best(options: Iterable[boundaries.Option], weights: Weights) -> int:
    return max(options, key=lambda option: weights.score(option[1]))[0]
