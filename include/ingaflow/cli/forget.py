"""`ingaflow forget`"""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from ingaflow.cli import options
from ingaflow.errors import IngaflowError
from ingaflow.plural import counted

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("document_ids", nargs="*", metavar="DOCUMENT_ID", help="from the table `documents`")
    parser.add_argument("--source", help="every document with this `source`")
    parser.add_argument("--dry-run", action="store_true", help="list what would go, and remove nothing")
    options.add_data(parser)
    options.add_jobs(parser)
    options.add_format(parser)


def run(arguments: Namespace) -> None:
    from ingaflow.cli.output import emit
    from ingaflow.lake.store import Lake
    from ingaflow.pipeline.amend import forget

    if not arguments.document_ids and arguments.source is None:
        raise IngaflowError("name the documents to forget, or a --source")
    gone = forget(Lake(arguments.data), arguments.document_ids, arguments.source, arguments.jobs, arguments.dry_run)
    if arguments.dry_run:
        emit(gone, arguments.format)
    verb = "would remove" if arguments.dry_run else "removed"
    documents, originals = (len(gone[name].unique()) for name in ("document_id", "sha256"))
    log.info("%s %s, from %s", verb, counted(documents, "document"), counted(originals, "original"))
