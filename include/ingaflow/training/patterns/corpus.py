"""The unlabelled material of the patterns method: the text of filings, and a treebank."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from ingaflow.training.corpus import ANNUAL_REPORTS, documents
from ingaflow.training.labels import Labelled

log = logging.getLogger(__name__)

_NOT_FILINGS = ("news", "product_page", "other")


def filing_sentences(corpus: Sequence[Path], labelled: Iterable[Labelled]) -> list[str]:
    """The distinct sentences of the filings in `corpus` and among `labelled`, sorted. Labels play no part."""
    filings = (each for each in documents(corpus, [ANNUAL_REPORTS]) if each.kind not in _NOT_FILINGS)
    texts = {sentence.text for filing in filings for sentence in filing.sentences}
    if corpus and not texts:
        log.warning("the corpus holds no readable filing (text records need a `kind`); using the labelled text alone")
    return sorted(texts.union(sentence.text for each in labelled if each.is_filing for sentence in each.sentences))


def treebank_archive(corpus: Sequence[Path]) -> Path | None:
    return next((archive for path in corpus for archive in sorted(path.glob("treebank/*.tar.gz"))), None)
