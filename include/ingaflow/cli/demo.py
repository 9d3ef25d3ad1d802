"""`ingaflow demo`"""

import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ingaflow.cli import options


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    options.add_data(parser)
    options.add_jobs(parser)


def run(arguments: Namespace) -> None:
    from ingaflow.cli.summary import print_tour
    from ingaflow.pipeline import run as pipeline
    from ingaflow.pipeline.crawl import Sources, crawl
    from ingaflow.pipeline.sample_lake import for_sample
    from ingaflow.sample import site

    with (
        for_sample(arguments.data) as lake,
        tempfile.TemporaryDirectory() as folder,
        site.serve(Path(folder)) as sample,
    ):
        crawl(lake, Sources(companies=sample.companies, feeds=sample.feeds, delay=0))
        pipeline.run([sample.files], lake.address, source="sample", jobs=arguments.jobs)
    print_tour(lake)
