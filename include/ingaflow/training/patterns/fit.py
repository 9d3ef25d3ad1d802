"""From labels and text to the lexicon and the weights of the patterns method."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ingaflow.causal import bootstrap
from ingaflow.causal.lexicon import Entry, Lexicon
from ingaflow.causal.patterns import boundaries, features
from ingaflow.causal.patterns.clues import without_lead
from ingaflow.causal.patterns.extractor import Patterns
from ingaflow.causal.patterns.model import Model
from ingaflow.causal.patterns.parse import Parse
from ingaflow.causal.patterns.shapes import Shape
from ingaflow.records import Pair
from ingaflow.training.labels import Labelled
from ingaflow.training.patterns import linear

_LONGEST_CLUE = 12
_ORDER = {"C": "effect first", "D": "effect first", "E": "clue first"}


class _Case(NamedTuple):
    """A clue in a labelled sentence, with the labelled pair that it stands for, if any."""

    parse: Parse
    shape: Shape
    pair: Pair | None


def build_lexicon(documents: Sequence[Labelled], learned: Iterable[Entry]) -> Lexicon:
    """The paper's clues, those of the labels, our own, and what the bootstrap learned; of equal entries, the first."""
    entries: dict[tuple[str, str], Entry] = {}
    for entry in (*bootstrap.seeds(), *_labelled_clues(documents), *_written_clues(), *learned):
        entries.setdefault((entry.role, entry.text), entry)
    return Lexicon(tuple(entries.values()))


def fit(documents: Sequence[Labelled], model: Model, lexicon: Lexicon, seed: int) -> Model:
    """Add the filter, the rankers and the judge of clues to a model that has its parser and word classes."""
    sentences = list(_cases(documents, Patterns(model, lexicon)))
    cases = [case for found in sentences for case in found]
    causes, effects, subjects = [], [], []
    for parse, shape, pair in cases:
        if pair:
            first, last = parse.at(pair.cause.start), parse.at(pair.effect.end - 1)
            if shape.pattern != "E":
                causes += _choice(boundaries.cause_starts(parse, shape), first)
            if shape.pattern not in ("C", "D"):
                effects += _choice(boundaries.effect_ends(parse, shape), last)
            if shape.pattern == "A":
                topic = parse.at(pair.subject.end - 1) if pair.subject else boundaries.NO_SUBJECT
                subjects += _choice(boundaries.subjects(parse, shape, first, last), topic)
    model = replace(
        model,
        cause=linear.ranker(causes, 0.2),
        effect=linear.ranker(effects, 0.2),
        subject=linear.ranker(subjects, 0.5),
    )
    reach = Patterns(model, lexicon).reach
    seen = [(features.of_clue(parse, shape, model.classes, *reach(parse, shape)), pair) for parse, shape, pair in cases]
    filtered = [
        (
            features.of_sentence(found[0].parse, [case.shape for case in found], model.classes),
            any(case.pair for case in found),
        )
        for found in sentences
    ]
    return replace(
        model,
        sentence=linear.svm(filtered, 0.02, seed, least=3),
        clue=linear.logistic([(row, pair is not None) for row, pair in seen], 0.5, seed),
        outlook=linear.logistic([(row, pair.modality == "outlook") for row, pair in seen if pair], 1.0, seed),
    )


def _labelled_clues(documents: Sequence[Labelled]) -> Iterator[Entry]:
    """Labelled clues, scored by the share of their occurrences that are labelled. A single use proves nothing."""
    counts: Counter[str] = Counter()
    for document in documents:
        for pair in document.pairs:
            if pair.clue:
                text = document.sentences[pair.clue.position].text
                words = without_lead(text[pair.clue.start : pair.clue.end])
                if 0 < len(words) <= _LONGEST_CLUE and not {"、", "。", *"0123456789"} & set(words):
                    counts[words + "。" * text.startswith("。", pair.clue.end)] += 1
    whole = "\n".join(sentence.text for document in documents for sentence in document.sentences)
    for text, times in sorted(counts.items()):
        share = times / whole.count(text)
        if (times >= 2 and share >= 0.03) or times >= 25:
            yield Entry(text, "clue", "labels", 0, round(share, 4))


def _written_clues() -> Iterator[Entry]:
    """The clues of clues.txt, where (が|も)響き stands for two."""
    for line in Path(__file__).with_name("clues.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            for parts in product(*(part.split("|") for part in re.split("[()]", line))):
                yield Entry("".join(parts), "clue", "grammar")


def _cases(documents: Sequence[Labelled], patterns: Patterns) -> Iterator[list[_Case]]:
    """The cases of each sentence that has any."""
    for document in documents:
        for position, sentence in enumerate(document.sentences):
            parse = patterns.parse(sentence.text)
            pairs = [pair for pair in document.pairs if pair.position == position]
            if position not in document.fragments and (shapes := patterns.shapes(parse, position > 0)):
                yield [_Case(parse, shape, next((p for p in pairs if _fits(p, shape)), None)) for shape in shapes]


def _fits(pair: Pair, shape: Shape) -> bool:
    """Whether the clues overlap, and have their cause and effect on the same sides."""
    overlaps = pair.clue is not None and pair.clue.start < shape.clue.end and shape.clue.start < pair.clue.end
    return overlaps and _ORDER.get(pair.pattern) == _ORDER.get(shape.pattern)


def _choice(options: Iterable[boundaries.Option], answer: int) -> list[tuple[list[list[str]], int]]:
    """A ranking example, or none where the labelled edge is not among the options."""
    offered = dict(options)
    return [(list(offered.values()), list(offered).index(answer))] if answer in offered else []
