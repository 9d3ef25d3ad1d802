"""`--task vectors`: fastText vectors and IDF for the paper's method of linking."""

import logging
from argparse import ArgumentParser, Namespace

from ingaflow.cli.options import positive

log = logging.getLogger(__name__)


def add_train_arguments(parser: ArgumentParser) -> None:
    for name, default, meaning in (
        ("sentences", 200_000, "sentences to draw from --corpus, or else from the lake"),
        ("dimensions", 100, "length of a word's vector"),
        ("epochs", 5, "passes over those sentences"),
    ):
        parser.add_argument(
            f"--vector-{name}", type=positive, default=default, metavar="N", help=f"{meaning} (default: {default})"
        )


def train(arguments: Namespace) -> None:
    from ingaflow.lake.store import Lake
    from ingaflow.training.vectors import fit, texts

    most, seed = arguments.vector_sentences, arguments.seed
    if arguments.corpus:
        found = texts.of_corpus(arguments.corpus, most, seed)
    else:
        found = texts.of_lake(Lake(arguments.data).require(), most, seed)
    words = fit.fit(found, arguments.out / "vectors", arguments.vector_dimensions, arguments.vector_epochs, seed)
    log.info("vectors: %d words from %d sentences; IDF from %d spans", words, len(found.sentences), len(found.spans))
