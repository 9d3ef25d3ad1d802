"""Reading labelled documents from their source files, so that scores include what the reader loses."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ingaflow.errors import IngaflowError
from ingaflow.japanese.normalize import fold
from ingaflow.reading import files
from ingaflow.records import Document, Sentence
from ingaflow.training.labels import Labelled
from ingaflow.training.scores import Reading

log = logging.getLogger(__name__)

_LIST_MARK = re.compile(r"^(?:\(?[a-zア-ン][).]|[\W\d])+")  # NFKC has turned ① into 1


class Original(NamedTuple):
    labelled: Labelled
    document: Document
    reading: Reading

    def whole(self) -> tuple[int, int]:
        """Of the sentences that hold a pair or a factor: how many the reader gave whole, and how many there are."""
        pairs, factors = self.labelled.pairs, self.labelled.factors
        wanted = {pair.position for pair in pairs} | {factor.span.position for factor in factors}
        return len(wanted & self.reading.positions.keys()), len(wanted)


def read(documents: Sequence[Labelled], corpus: Sequence[Path]) -> list[Original]:
    """The documents whose name is the path of a file in one of the `corpus` folders."""
    originals, absent = [], []
    for labelled in documents:
        path = next((folder / labelled.name for folder in corpus if (folder / labelled.name).is_file()), None)
        if path is None:
            absent.append(labelled.name)
            continue
        document = next(iter(files.read(path.read_bytes(), path.name)), Document(labelled.name))
        if document.status != "ok":
            log.warning("%s is %s (%s): its labels count as missed", path, document.status, document.reason)
        positions = align(labelled.sentences, document.sentences)
        originals.append(Original(labelled, document, Reading(document.sentences, positions)))
    if not originals:
        raise IngaflowError(f"no labelled document is a file in the corpus: looked for {absent[0]}, among others")
    if absent:
        log.info("leaving out %d documents with no file in the corpus, such as %s", len(absent), absent[0])
    return originals


def align(labelled: Sequence[Sentence], read: Sequence[Sentence]) -> dict[int, int]:
    """Where each labelled sentence is among those read, white space and list marks aside. Repeats match in order."""
    places = defaultdict(list)
    for position, sentence in enumerate(read):
        places[_key(sentence)].append(position)
    positions, latest = {}, -1
    for position, sentence in enumerate(labelled):
        if free := places[_key(sentence)]:
            positions[position] = latest = next((place for place in free if place > latest), free[0])
            free.remove(latest)
    return positions


def _key(sentence: Sentence) -> str:
    return _LIST_MARK.sub("", fold(sentence.text))
