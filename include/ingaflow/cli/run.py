"""`ingaflow run`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ingaflow.cli import options, reading_options
from ingaflow.cli.chain import add_link_options, link_options
from ingaflow.pipeline.settings import CHOICES


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files and folders to add to the lake")
    options.add_data(parser)
    parser.add_argument(
        "--source", help="a name for the inputs' origin, by which they can be forgotten (default: local)"
    )
    reading_options.add(parser)
    parser.add_argument("--bootstrap", choices=CHOICES["bootstrap"], help="how `lexicon` is learned (default: entropy)")
    add_link_options(parser)
    parser.add_argument("--no-chains", action="store_true", help="leave `chain_links` for a later run")


def run(arguments: Namespace) -> None:
    from ingaflow.cli.summary import print_totals
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline import run as pipeline
    from ingaflow.query.empty import why_no_documents

    changed = pipeline.run(
        arguments.inputs,
        arguments.data,
        source=arguments.source,
        columns=dict(arguments.column),
        chains=False if arguments.no_chains else link_options(arguments),
        bootstrap=arguments.bootstrap,
        **reading_options.settings(arguments),
    )
    lake = Lake(arguments.data)
    if changed:
        print_totals(lake)
    else:
        print(why_no_documents(lake) or f"Nothing new: the tables in {lake.address} are current.")
