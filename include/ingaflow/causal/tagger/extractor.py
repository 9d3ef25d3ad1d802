"""Pairs and factor spans of documents, by the tagger."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow import models
from ingaflow.causal import factors, lexicon
from ingaflow.causal.extractor import Narrative
from ingaflow.causal.tagger import decoding, pairs, sentence_filter
from ingaflow.causal.tagger import network as net
from ingaflow.causal.tagger.phrases import Chunker, Passage, Phrases
from ingaflow.errors import IngaflowError
from ingaflow.records import Factor, Findings, Modality, Pair, Sentence, Span

LONGEST = 1500  # characters; a longer sentence is read in pieces, and is no factor sentence
FILES = ("trunk.onnx", "pair.onnx", "vocabulary.txt", "filter.npz", "settings.json")
_CHUNK = 1000  # sentences that are cut into phrases at once
_BATCH_PHRASES = 1200
_BATCH_COST = 60  # running one more batch costs about as much as this many phrases of padding


class _Piece(NamedTuple):
    """A sentence, or a part of a very long one."""

    document: int
    shift: int
    passage: Passage
    wants_factors: bool


class Chunk(NamedTuple):
    """Findings, each after its document's number. A candidate has the evidence that its confidence comes from."""

    candidates: list[tuple[int, Pair, list[float]]]
    factors: list[tuple[int, Factor]]


def passage(sentences: Sequence[Sentence], position: int) -> Passage:
    return Passage(sentences[position].text, sentences[position - 1].text if position else "", position)


class TaggerExtractor:
    def __init__(self, model: Path | None = None) -> None:
        self._folder = models.locate("tagger", model)
        if missing := [name for name in FILES if not (self._folder / name).is_file()]:
            raise IngaflowError(f"{self._folder} lacks {', '.join(missing)}: run `ingaflow train --task tagger` again")
        self._lexicon = lexicon.load(model)
        self._filter = sentence_filter.SentenceFilter(self._folder)
        settings = json.loads((self._folder / "settings.json").read_text(encoding="utf-8"))
        self._calibration = np.array(settings["calibration"])
        self._least_confidence = settings["least_confidence"]

    # Filtering and extracting are separate stages, and the first needs neither of these.
    @cached_property
    def _network(self) -> net.Network:
        return net.Network(self._folder)

    @cached_property
    def _chunker(self) -> Chunker:
        return Chunker((self._folder / "vocabulary.txt").read_text(encoding="utf-8").split("\n"))

    def filter(self, documents: Sequence[Narrative]) -> list[list[bool]]:
        answers = {}
        for is_news, table in (True, sentence_filter.PAIRS), (False, sentence_filter.PAIRS_OR_FACTORS):
            texts = [one.text for each in documents if (each.kind == "news") == is_news for one in each.sentences]
            kept = self._filter.keeps(texts, table)
            if self._lexicon.adopted:
                kept = [keep or self._lexicon.names_adopted(text) for keep, text in zip(kept, texts, strict=True)]
            answers[is_news] = iter(kept)
        return [list(islice(answers[each.kind == "news"], len(each.sentences))) for each in documents]

    def extract(self, documents: Sequence[Narrative], kept: Sequence[Sequence[bool]]) -> list[Findings]:
        stated, implicit = self._least_confidence["stated"], self._least_confidence["implicit"]
        found: dict[int, list[Pair]] = defaultdict(list)
        spans: dict[int, list[Factor]] = defaultdict(list)
        for chunk in self.read(documents, kept):
            for document, pair, _ in chunk.candidates:
                if (pair.confidence or 0) >= (stated if pair.clue else implicit):
                    found[document].append(pair)
            for document, factor in chunk.factors:
                spans[document].append(factor)
        findings = [Findings()] * len(documents)
        for document in found.keys() | spans.keys():
            findings[document] = Findings(pairs.without_rivals(found[document]), tuple(spans[document]))
        return findings

    def read(self, documents: Sequence[Narrative], kept: Sequence[Sequence[bool]]) -> Iterator[Chunk]:
        """The network's answers before any threshold, a thousand sentences at a time."""
        queue = _pieces(documents, kept)
        while pieces := list(islice(queue, _CHUNK)):
            phrases = self._chunker.cut([piece.passage for piece in pieces])
            wants_factors = np.array([piece.wants_factors for piece in pieces])
            found, runs = [], {}
            for batch in _batches(phrases.lengths):
                grid, real = phrases.grid(batch)
                encoded = self._network.encode(phrases.features[grid], real.sum(axis=1))
                if candidates := decoding.find_pairs(self._network, encoded, phrases, batch):
                    found.append(candidates)
                for row in np.flatnonzero(wants_factors[batch] & decoding.are_factors(encoded.scores, real)):
                    runs[batch[row]] = decoding.cut_factors(encoded.scores[row, 1 : encoded.lengths[row]])
            spans = [
                (pieces[number].document, factor)
                for number in sorted(runs)
                for factor in _factors(pieces[number].passage, phrases, number, runs[number])
            ]
            yield Chunk(list(self._pairs(pieces, found)) if found else [], spans)

    def _pairs(self, pieces: list[_Piece], found: list[decoding.Candidates]) -> Iterator[tuple[int, Pair, list[float]]]:
        joined = decoding.Candidates(*map(np.concatenate, zip(*found, strict=True)))
        confidences = decoding.confidences(joined.evidence, self._calibration).round(2)
        order = np.argsort(joined.sentences, kind="stable")
        columns = (column[order].tolist() for column in (*joined, confidences))
        for number, offsets, signs, outlook, evidence, confidence in zip(*columns, strict=True):
            document, shift, sentence, _ = pieces[number]
            modality: Modality = "outlook" if outlook else "actual"
            if pair := pairs.build(sentence, shift, offsets, modality, signs, confidence):
                yield document, pair, evidence


def _pieces(documents: Sequence[Narrative], kept: Sequence[Sequence[bool]]) -> Iterator[_Piece]:
    for number, (document, flags) in enumerate(zip(documents, kept, strict=True)):
        for position, keep in enumerate(flags):
            if not keep:
                continue
            whole = passage(document.sentences, position)
            if len(whole.text) <= LONGEST:
                yield _Piece(number, 0, whole, document.kind != "news")
                continue
            start = 0
            while start < len(whole.text):
                end = whole.text.rfind("、", start + LONGEST // 2, start + LONGEST) + 1 or start + LONGEST
                yield _Piece(number, start, Passage(whole.text[start:end], "", position), False)
                start = end


def _batches(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Sentences of about one length together, longest first. Those with no word are left out."""
    order = np.argsort(-lengths, kind="stable")
    ranked = lengths[order]
    start, end = 0, np.count_nonzero(ranked > 1)
    while start < end:
        following = ranked[start : min(end, start + max(_BATCH_PHRASES // ranked[start], 1))]
        # Stop where the rest would save more padding in a batch of their own than that batch costs.
        savings = (following[0] - following) * np.arange(len(following), 0, -1)
        size = savings.argmax() if savings.max() > 2 * _BATCH_COST else len(following)
        yield order[start : start + size]
        start += size


def _factors(sentence: Passage, phrases: Phrases, number: int, runs: list[tuple[int, int, float]]) -> Iterator[Factor]:
    starts = [0, *(int(phrases.starts[phrases.first[number] + 1 + phrase]) for phrase, _, _ in runs[1:])]
    for start, end, (_, tag, size) in zip(starts, [*starts[1:], len(sentence.text)], runs, strict=True):
        yield factors.factor(Span(sentence.position, start, end), sentence.text, *net.FACTOR_TAGS[tag], size)
