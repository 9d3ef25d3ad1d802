"""`ingaflow adopt`"""

import logging
import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ingaflow.cli import options
from ingaflow.plural import counted

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser, argv: Sequence[str]) -> None:
    parser.add_argument("--min-score", type=float, default=0.0, help="leave out entries that score less")
    parser.add_argument("--dry-run", action="store_true", help="list the new entries, and change nothing")
    options.add_data(parser)
    options.add_format(parser)


def run(arguments: Namespace) -> None:
    import pyarrow as pa

    from ingaflow.causal.lexicon import Entry, adopt
    from ingaflow.cli.output import emit
    from ingaflow.lake import partitions
    from ingaflow.lake.selection import select_model, selected_model
    from ingaflow.lake.store import Lake
    from ingaflow.lake.tables import LEXICON

    lake = Lake(arguments.data).require()
    with partitions.connect(lake, [LEXICON]) as connection:
        query = """
            SELECT DISTINCT ON (role, text) text, role, origin, iteration, score FROM lexicon
            WHERE coalesce(score, 1) >= ? ORDER BY role, text, score DESC, quarter
        """
        learned = [Entry(*row) for row in connection.execute(query, [arguments.min_score]).fetchall()]
    with tempfile.TemporaryDirectory() as folder:
        if current := selected_model(lake):
            shutil.copytree(current, folder, dirs_exist_ok=True)
        new = adopt(learned, current, Path(folder))
        if new and not arguments.dry_run:
            select_model(lake, Path(folder))
            entries = counted(len(new), "entry", "entries")
            log.info("adopted %s as a new model version; the next run extracts with it", entries)
    if not new:
        log.info("the model has all that the lake has learned")
    rows = [{name: getattr(entry, name) for name in LEXICON.schema.names} for entry in new]
    emit(pa.Table.from_pylist(rows, LEXICON.schema), arguments.format)
