"""Labels files: JSON Lines, a document a line, with the pairs and factor spans of each sentence."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from ingaflow.causal.tagger.shapes import shape
from ingaflow.errors import IngaflowError
from ingaflow.records import Factor, FactorLabel, Kind, Modality, Pair, Sentence, Sign, Span

KINDS: dict[str, Kind] = {"tanshin": "tanshin", "statutory_report": "annual_report", "comment": "news", "news": "news"}
Origin = Literal["given", "added", "written"]  # by the user; by us on real text; by us on our own text
_POLARITY = {"positive": 1.0, "negative": -1.0, "+": 1.0, "-": -1.0}


@dataclass(frozen=True, slots=True)
class Labelled:
    """One document with its labels. An extractor takes it as it would a document that was read."""

    name: str
    genre: str
    sentences: tuple[Sentence, ...]
    pairs: tuple[Pair, ...] = ()
    factors: tuple[Factor, ...] = ()
    fragments: frozenset[int] = frozenset()  # positions of the sentences that were cut wrongly
    signed: bool = False  # whether its pairs have signs; if not, an empty sign means nothing
    origin: Origin = "given"

    @property
    def kind(self) -> Kind:
        return KINDS[self.genre]

    @property
    def is_filing(self) -> bool:
        """Only filings have factor labels; in other genres their absence means nothing."""
        return self.kind != "news"


def read(path: Path) -> list[Labelled]:
    """The documents of one labels file."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise IngaflowError(f"{path} is not UTF-8 text: save the labels as JSON Lines in UTF-8") from error
    documents = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                documents.append(document(json.loads(line)))
            except (json.JSONDecodeError, RecursionError) as error:
                raise IngaflowError(f"{path}, line {number}: not JSON; labels are one JSON object a line") from error
            except ValueError as error:
                raise IngaflowError(f"{path}, line {number}: {error}") from error
    if not documents:
        raise IngaflowError(f"{path} holds no labelled document")
    return documents


def read_all(paths: Iterable[Path], name: str = "train.jsonl") -> list[Labelled]:
    """The documents of several labels files. A folder stands for the file `name` in it."""
    return [each for path in paths for each in read(path / name if path.is_dir() else path)]


def document(record: Any) -> Labelled:
    """One line of a labels file, parsed. Raises ValueError, which names what is wrong with it."""
    name = _field(record, "document", str)
    genre = _choice(record, "genre", tuple(KINDS))
    texts: list[str] = []
    pairs: list[Pair] = []
    factors: list[Factor] = []
    fragments = set()
    for position, sentence in enumerate(_field(record, "sentences", list)):
        try:
            texts.append(_field(sentence, "text", str))
            pairs += [_pair(pair, texts) for pair in _field(sentence, "pairs", list)]
            factors += [_factor(factor, texts) for factor in _field(sentence, "factors", list, [])]
        except ValueError as error:
            raise ValueError(f"sentence {position + 1} of {name}: {error}") from error
        if sentence.get("fragment"):
            fragments.add(position)
    signed = any("sign" in pair for sentence in record["sentences"] for pair in sentence["pairs"])
    sentences = tuple(map(Sentence, texts))
    return Labelled(name, genre, sentences, tuple(pairs), tuple(factors), frozenset(fragments), signed)


def _pair(record: Any, texts: list[str]) -> Pair:
    cause, effect = (_span(_field(record, name, object), name, texts) for name in ("cause", "effect"))
    clue, subject = (
        None if record.get(name) is None else _span(record[name], name, texts) for name in ("clue", "subject")
    )
    modality = _choice(record, "modality", get_args(Modality), "actual")
    sign = _choice(record, "sign", get_args(Sign), "")
    pattern = shape(texts[-1][clue.start : clue.end] if clue else "", cause, clue, effect, subject)
    return Pair(len(texts) - 1, cause, clue, effect, subject, pattern, modality, sign)


def _factor(record: Any, texts: list[str]) -> Factor:
    span = _span([_field(record, "start", int), _field(record, "end", int)], "factor", texts)
    label = _choice(record, "label", get_args(FactorLabel))
    sign = _choice(record, "sign", get_args(Sign), "")
    return Factor(span, label, sign, _POLARITY.get(sign or label, 0.0))


def _span(value: Any, name: str, texts: list[str]) -> Span:
    position = len(texts) - 1
    if value == "previous":
        if position == 0:
            raise ValueError(f'the {name} is "previous", but no sentence comes before this one')
        return Span(position - 1, 0, len(texts[-2].rstrip("。")))
    if not (isinstance(value, list) and len(value) == 2 and all(type(offset) is int for offset in value)):
        raise ValueError(f'the {name} must be [start, end] or "previous", not {value!r}')
    if not 0 <= value[0] < value[1] <= len(texts[-1]):
        raise ValueError(f"the {name} {value} is no stretch of a sentence of {len(texts[-1])} characters")
    return Span(position, *value)


def _field(record: Any, name: str, kind: type, default: Any = None) -> Any:
    if not isinstance(record, dict):
        raise ValueError(f"expected an object with the field {name!r}, not {str(record)[:40]!r}")
    value = default if record.get(name) is None else record[name]
    if value is None:
        raise ValueError(f"the field {name!r} is missing")
    if not isinstance(value, kind):
        raise ValueError(f"the field {name!r} must be of type {kind.__name__}, not {str(value)[:40]!r}")
    return value


def _choice(record: Any, name: str, choices: tuple[str, ...], default: str | None = None) -> Any:
    value = _field(record, name, str, default).strip().lower()
    if value not in choices:
        raise ValueError(f"unknown {name} {value!r}: choose from {', '.join(map(repr, choices))}")
    return value
