"""The task `pairs`: train the patterns method, and score either method against labels."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ingaflow import models
from ingaflow.causal import extractor
from ingaflow.errors import IngaflowError

if TYPE_CHECKING:
    from ingaflow.training.labels import Labelled
    from ingaflow.training.scores import Scores

log = logging.getLogger(__name__)

Tables = dict[str, list[dict[str, Any]]]


def add_train_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bootstrap",
        choices=("entropy", "espresso"),
        default="entropy",
        help="how clues and prefix patterns are learned from text (default: entropy)",
    )


def train(arguments: Namespace) -> None:
    from ingaflow.causal import bootstrap, lexicon
    from ingaflow.causal.patterns.model import Model
    from ingaflow.training import labels
    from ingaflow.training.patterns import classes, corpus, fit, treebank

    documents = labels.read_all(arguments.labels or ())
    if not any(pair.clue for document in documents for pair in document.pairs):
        raise IngaflowError("the patterns method needs labelled pairs with clues: give them with --labels")
    sentences = corpus.filing_sentences(arguments.corpus or (), documents)
    if archive := corpus.treebank_archive(arguments.corpus or ()):
        trees = treebank.read(archive)
        heads = treebank.train(trees["train"], arguments.seed)
        log.info("treebank test set: bunsetsu boundary F %.3f, heads %.3f", *treebank.measure(trees["test"], heads))
    else:
        log.info("no treebank/*.tar.gz in the corpus: keeping the shipped dependency model")
        heads = Model.load(models.locate("patterns")).heads
    log.info("learning word classes, clues and prefix patterns from %d sentences", len(sentences))
    words = fit.build_lexicon(documents, bootstrap.learn(sentences, algorithm=arguments.bootstrap))
    model = fit.fit(documents, Model(heads, classes.induce(sentences, arguments.seed)), words, arguments.seed)
    model.save(arguments.out / "patterns")
    lexicon.save(words.entries, arguments.out / "lexicon")
    log.info("wrote %s and %s", arguments.out / "patterns", arguments.out / "lexicon")


def add_evaluate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=extractor.METHODS, default="tagger", help="patterns also prints the paper's tables"
    )
    parser.add_argument(
        "--from-files", action="store_true", help="read each document from its source file in --corpus first"
    )


def evaluate(arguments: Namespace) -> None:
    from ingaflow.training import labels, scores

    if not arguments.labels:
        raise IngaflowError("name a labels file to score against")
    if arguments.from_files and not arguments.corpus:
        raise IngaflowError("--from-files needs --corpus, the folder that holds the labelled documents' files")
    documents = labels.read_all(arguments.labels, "dev.jsonl")
    method = extractor.load(arguments.method, arguments.model)
    tables: Tables = {}
    narratives: Sequence[extractor.Narrative] = documents
    readings = None
    if arguments.from_files:
        from ingaflow.training import originals

        found = originals.read(documents, arguments.corpus)
        documents, narratives, readings = (list(column) for column in zip(*found, strict=True))
        whole, wanted = map(sum, zip(*(original.whole() for original in found), strict=True))
        recall = round(whole / wanted, 3) if wanted else None
        tables["reading"] = [{"name": "sentences with a pair or a factor", "labelled": wanted, "recall": recall}]
    findings = method.extract(narratives, method.filter(narratives))
    groups = scores.score(documents, findings, readings)
    tables["pairs"] = _pair_rows(groups)
    if any(each.factors for each in findings) and any(each.factors for each in documents):
        tables["factors"] = _factor_rows(groups)
    if arguments.method == "patterns" and not arguments.from_files and "filings" in groups:
        tables |= _paper_tables([each for each in documents if each.is_filing], arguments)
    _print(tables, arguments.format)


def _pair_rows(groups: Mapping[str, "Scores"]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "score": rule,
            "precision": round(tally.precision, 3),
            "recall": round(tally.recall, 3),
            "f": round(tally.f, 3),
            "extracted": tally.found,
            "labelled": tally.labelled,
            "implicit_recall": round(implicit.recall, 3) if implicit.labelled else None,
        }
        for name, scores in groups.items()
        for rule, tally, implicit in (
            ("tight", scores.tight, scores.implicit_tight),
            ("contains", scores.contains, scores.implicit_contains),
        )
    ]


def _factor_rows(groups: Mapping[str, "Scores"]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "span_mean_f": round(scores.factor_span_f, 3),
            **{f"{label}_f": round(tally.f, 3) for label, tally in scores.factor_spans.items()},
            "sentence_f": round(scores.factor_sentences.f, 3),
            "labelled": scores.factor_sentences.labelled,
        }
        for name, scores in groups.items()
        if scores.factor_sentences.labelled
    ]


def _paper_tables(filings: Sequence["Labelled"], arguments: Namespace) -> Tables:
    from ingaflow.causal import lexicon
    from ingaflow.causal.patterns.model import Model
    from ingaflow.training.patterns import corpus, paper_tables

    sentences = corpus.filing_sentences(arguments.corpus or (), filings)
    log.info("the paper's tables: scored on the filings, bootstrapped on %d sentences", len(sentences))
    model = Model.load(models.locate("patterns", arguments.model))
    return paper_tables.paper_tables(filings, sentences, model, lexicon.load(arguments.model))


def _print(tables: Tables, format: str) -> None:
    """For people, one titled table after another. For programs, one table whose first column holds the titles."""
    import pyarrow as pa

    from ingaflow.cli.output import emit

    if format == "table":
        for index, (title, rows) in enumerate(tables.items()):
            print(f"\n{title}" if index else title)
            emit(pa.Table.from_pylist(rows), format)
    else:
        rows = [{"table": title, **row} for title, rows in tables.items() for row in rows]
        emit(pa.table({name: [row.get(name) for row in rows] for each in rows for name in each}), format)
