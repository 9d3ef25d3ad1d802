"""The task `tagger`: train the default extractor, and print the scores that only it has."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ingaflow.causal import extractor
from ingaflow.cli.options import positive
from ingaflow.errors import IngaflowError

if TYPE_CHECKING:
    from ingaflow.training.tagger.evaluation import Measure


def add_train_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--teachers", type=positive, default=6, help="networks to distil into one (default: 6)")
    _add_effort(parser)


def _add_effort(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--effort", type=positive, default=100, metavar="PERCENT", help="of the shipped model's steps (default: 100)"
    )


def require_torch() -> None:
    if not find_spec("torch"):
        raise IngaflowError("training the tagger needs PyTorch: install ingaflow with its `train` extra")


def train(arguments: Namespace) -> None:
    from ingaflow.training import labels
    from ingaflow.training.tagger import recipe

    settings = recipe.Recipe(abs(arguments.seed), arguments.teachers, arguments.effort / 100)
    recipe.train(labels.read_all(arguments.labels), arguments.corpus, settings, arguments.out / "tagger")


def add_evaluate_arguments(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--held-out", action="store_true", help="the labels are those of training: score the part that it held out"
    )
    which.add_argument(
        "--folds",
        type=positive,
        metavar="K",
        help="train K networks on the labels, to cross-validate comments and news",
    )
    _add_effort(parser)


def evaluate(arguments: Namespace) -> None:
    import pyarrow as pa

    from ingaflow.cli.output import emit

    if not arguments.labels:
        raise IngaflowError("name a labels file to score against")
    measures = _cross_validate(arguments) if arguments.folds else _score(arguments)
    rows = [{"measure": name, "value": round(value, 3), "items": items} for name, value, items in measures]
    emit(pa.Table.from_pylist(rows), arguments.format)


def _cross_validate(arguments: Namespace) -> "list[Measure]":
    require_torch()
    from ingaflow.training import labels
    from ingaflow.training.tagger import folds, recipe

    settings = recipe.Recipe(effort=arguments.effort / 100)
    return list(folds.measure(labels.read_all(arguments.labels), arguments.corpus, arguments.folds, settings))


def _score(arguments: Namespace) -> "list[Measure]":
    from ingaflow.training import labels
    from ingaflow.training.tagger import evaluation, material

    if arguments.held_out:
        documents = material.split([*labels.read_all(arguments.labels), *material.added(arguments.corpus)]).held_out
    else:
        documents = labels.read_all(arguments.labels, "dev.jsonl")
    if not documents:
        raise IngaflowError("training holds out none of these documents: score without --held-out")
    tagger = extractor.load("tagger", arguments.model)
    measures = list(evaluation.measure(tagger, documents))
    for folder in arguments.corpus:
        if (folder / evaluation.CHABSA_FILE).is_file():
            measures += evaluation.chabsa(tagger, folder / evaluation.CHABSA_FILE)
    return measures
