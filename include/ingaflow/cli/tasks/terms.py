"""`ingaflow train --task terms` and `ingaflow evaluate --task terms`."""

import logging
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

log = logging.getLogger(__name__)

_SEED = 0  # of an evaluation


def add_train_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--attributes", type=Path, metavar="FILE", help="the attributes and their words, as TOML (see docs/terms.md)"
    )


def train(arguments: Namespace) -> None:
    from ingaflow.training.terms import fit
    from ingaflow.training.terms.examples import read_examples
    from ingaflow.training.terms.material import gather

    # When every model is trained, labels outside a terms/ folder are those of sentences.
    if paths := [path for path in arguments.labels if arguments.task or any(path.glob("terms/*.jsonl"))]:
        examples = read_examples(paths, arguments.corpus)
    else:
        log.warning("--labels holds no product terms: training on the package's own insurance pages alone")
        examples = []
    domain, extra = gather(examples, arguments.attributes, arguments.corpus, arguments.seed)
    folder = arguments.out / "terms"
    fit.train([*examples, *extra], domain, arguments.seed).save(folder)
    log.info("%s: %d attributes, from %d labelled pages", folder, len(domain.attributes), len(examples))


def add_evaluate_arguments(parser: ArgumentParser) -> None:
    add_train_arguments(parser)
    parser.add_argument(
        "--default-only", action="store_true", help="leave out the paper's four methods, which are slow"
    )
    parser.add_argument("--by-site", action="store_true", help="add a row for each site")
    parser.add_argument(
        "--trained", action="store_true", help="score the shipped model as it is, with no training; --model implies it"
    )


def evaluate(arguments: Namespace) -> None:
    import pyarrow as pa

    from ingaflow.cli.output import emit
    from ingaflow.terms.extract import open_model
    from ingaflow.training.terms import comparison
    from ingaflow.training.terms.examples import read_examples
    from ingaflow.training.terms.material import gather

    examples = read_examples(arguments.labels, arguments.corpus)
    if arguments.model or arguments.trained:
        table = comparison.score_model(examples, open_model(arguments.model))
    else:
        paper = not arguments.default_only
        if paper and not (find_spec("torch") and find_spec("pycrfsuite")):
            log.warning("the paper's four methods are left out: they need `pip install 'ingaflow[train]'`")
            paper = False
        material = gather(examples, arguments.attributes, arguments.corpus, _SEED)
        table = comparison.leave_sites_out(examples, material, _SEED, paper)
    keys = sorted(table, key=lambda key: (key[0], key[1] == comparison.ALL_SITES, key[1]))
    rows = [
        {"method": method, "site": site, **table[method, site].figures()}
        for method, site in keys
        if arguments.by_site or site == comparison.ALL_SITES
    ]
    emit(pa.Table.from_pylist(rows), arguments.format)
