"""The task `bert`: Takano et al.'s two models of factor spans. They are for comparison only."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from ingaflow.causal import extractor
from ingaflow.cli.options import positive
from ingaflow.errors import IngaflowError

_TOHOKU = "tohoku-nlp/bert-base-japanese-v3"


def add_train_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--encoder", default=_TOHOKU, help=f"a Hugging Face name or a folder (default: {_TOHOKU})")
    parser.add_argument("--sentences", type=positive, default=111, help="factor sentences to train on (default: 111)")
    parser.add_argument("--folds", type=positive, default=10, help="K (default: 10)")
    parser.add_argument("--epochs", type=positive, default=100, help="for each fold (default: 100)")
    parser.add_argument("--rate", type=float, default=1e-4, help="the head's learning rate (default: 1e-4)")


def add_evaluate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sentences", type=positive, default=20, help="factor sentences to score (default: 20)")


def _check(arguments: Namespace) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise IngaflowError("the BERT models need PyTorch and transformers: install ingaflow with its `bert` extra")
    if not arguments.labels:
        raise IngaflowError("name a labels file with --labels")


def train(arguments: Namespace) -> None:
    _check(arguments)
    from ingaflow.training import labels
    from ingaflow.training.bert import experiment

    settings = experiment.Settings(*(getattr(arguments, name) for name in experiment.Settings._fields))
    experiment.train(labels.read_all(arguments.labels), settings, arguments.out / "bert")


def evaluate(arguments: Namespace) -> None:
    _check(arguments)
    if arguments.model is None:
        raise IngaflowError("no BERT model is shipped: give --model the folder that `ingaflow train --task bert` wrote")
    import pyarrow as pa

    from ingaflow.cli.output import emit
    from ingaflow.training import labels
    from ingaflow.training.bert import experiment

    tagger = extractor.load("tagger", arguments.model if (arguments.model / "tagger").is_dir() else None)
    documents = labels.read_all(arguments.labels, "dev.jsonl")
    rows = experiment.evaluate(documents, arguments.sentences, arguments.model / "bert", tagger)
    emit(pa.Table.from_pylist([row._asdict() for row in rows]), arguments.format)
