"""The scores that only the tagger has. The model's card says what each one means."""

import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow.causal.extractor import Extractor
from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.tokens import tokenize
from ingaflow.records import Findings, Sentence
from ingaflow.training import scores, token_tags
from ingaflow.training.labels import Labelled
from ingaflow.training.tagger import calibration, material
from ingaflow.training.tagger.examples import factors_at, stated_change

CHABSA_FILE = "chabsa.jsonl.gz"
_SIGN_LABELS = Path(__file__).with_name("sign_labels.tsv")
_OPINIONS = {"positive": "+", "negative": "-"}


class Measure(NamedTuple):
    name: str
    value: float
    items: int  # how many pairs, sentences or words it was measured on


def measure(tagger: Extractor, documents: Sequence[Labelled]) -> Iterator[Measure]:
    """Every measure for which the documents have labels."""
    kept = tagger.filter(documents)
    findings = tagger.extract(documents, kept)
    for name, group in scores.score(documents, findings).items():
        if group.tight.labelled:
            yield Measure(f"pairs, tight F: {name}", group.tight.f, group.tight.labelled)
    yield from _filter(documents, kept)
    yield from _pairs(documents, findings)
    yield from _factors(documents, findings)


def _share(name: str, outcomes: Sequence[bool]) -> Iterator[Measure]:
    if outcomes:
        yield Measure(name, sum(outcomes) / len(outcomes), len(outcomes))


def _filter(documents: Sequence[Labelled], kept: list[list[bool]]) -> Iterator[Measure]:
    both = list(zip(documents, kept, strict=True))
    yield from _share("filter: sentences spared", [not keep for flags in kept for keep in flags])
    yield from _share("filter: pairs lost", [not flags[pair.position] for each, flags in both for pair in each.pairs])
    firsts = [not flags[one.span.position] for each, flags in both for one in each.factors if one.span.start == 0]
    yield from _share("filter: factor sentences lost", firsts)


def _pairs(documents: Sequence[Labelled], findings: Sequence[Findings]) -> Iterator[Measure]:
    lines = _SIGN_LABELS.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    ours = {(name, int(position), int(clue)): said for name, position, clue, *said in rows}
    confidences, right, signs, modalities, second_modalities = [], [], [], [], []
    for document, found in zip(documents, findings, strict=True):
        for pair in found.pairs:
            gold = calibration.matching(document, pair)
            confidences.append(pair.confidence or 0.0)
            right.append(gold is not None)
            if gold is None:
                continue
            said = ours.get((document.name, gold.position, gold.clue.start)) if gold.clue else None
            if said or document.signed:
                signs.append(pair.sign == (said[0] if said else gold.sign))
            modalities.append(pair.modality == gold.modality)
            if said:
                second_modalities.append(pair.modality == said[1])
    if right:
        yield Measure("confidence: expected calibration error", calibration.error(confidences, right), len(right))
    yield from _share("sign: accuracy on matched pairs", signs)
    yield from _share("modality: accuracy on matched pairs", modalities)
    yield from _share("modality: the same, by our second labelling", second_modalities)


def _factors(documents: Sequence[Labelled], findings: Sequence[Findings]) -> Iterator[Measure]:
    labelled, found, polarities = [], [], []
    for document, finding in zip(documents, findings, strict=True):
        for position in sorted({factor.span.position for factor in document.factors}):
            text = document.sentences[position].text
            gold, ours = factors_at(document.factors, position), factors_at(finding.factors, position)
            ends = [token.end for token in tokenize(text)]
            labelled.append(token_tags.tag(ends, gold))
            found.append(token_tags.tag(ends, ours))
            # Results are left out: their polarity is computed from the change itself.
            reasons = [factor.polarity for factor in ours if factor.label != "result"]
            if reasons and (change := stated_change(text, gold)) is not None:
                polarities.append((sum(reasons), change))
    if labelled:
        yield Measure("factor spans: token macro-F1", token_tags.f1(labelled, found), len(labelled))
    sizes = [(abs(polarity), abs(change)) for polarity, change in polarities if polarity * change > 0]
    for name, points in ("polarity", polarities), ("size of polarity", sizes):
        if len(points) > 2:
            yield Measure(f"{name}: rank correlation with the stated change", _spearman(points), len(points))


def _spearman(points: Sequence[tuple[float, float]]) -> float:
    import pandas as pd

    return float(np.nan_to_num(pd.DataFrame(points).rank().corr().to_numpy()[0, 1]))


def chabsa(tagger: Extractor, path: Path) -> Iterator[Measure]:
    """Whether the words to which the chABSA team gave a polarity have the sign of the span that they lie in."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        reports = {material.CHABSA + each["header"]["document_id"].lower(): each for each in map(json.loads, lines)}
    agreements = []
    for name in sorted(material.held_out_reports(reports)):
        sentences = reports[name]["sentences"]
        texts = [normalize(each["sentence"]).removesuffix("。") + "。" for each in sentences]
        document = [Labelled(name, "statutory_report", tuple(map(Sentence, texts)))]
        for factor in tagger.extract(document, tagger.filter(document))[0].factors:
            source = sentences[factor.span.position]
            for opinion in source["opinions"]:
                offset = len(normalize(source["sentence"][: opinion["from"]]))
                if factor.sign and opinion["polarity"] in _OPINIONS and factor.span.start <= offset < factor.span.end:
                    agreements.append(factor.sign == _OPINIONS[opinion["polarity"]])
    yield from _share("chABSA: polar words that have their span's sign", agreements)
