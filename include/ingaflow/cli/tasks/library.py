"""`--task library`: the recogniser of IR library pages."""

import logging
from argparse import Namespace

log = logging.getLogger(__name__)


def train(arguments: Namespace) -> None:
    from ingaflow.training.library import fit, pages

    examples = [example for example in pages.load(arguments.corpus) if not example.is_test]
    fit.fit(examples).save(arguments.out / "library")
    log.info("library: fitted on %d pages of %d sites", len(examples), len({example.site for example in examples}))


def evaluate(arguments: Namespace) -> None:
    import pyarrow as pa

    from ingaflow.cli.output import emit
    from ingaflow.sources.site.library import Recogniser
    from ingaflow.training.library import fit, pages

    recogniser, examples = Recogniser.load(arguments.model), pages.load([*arguments.corpus, *arguments.labels])
    rows = []
    for part, is_test in (("train", False), ("test", True)):
        chosen = [example for example in examples if example.is_test == is_test]
        tally = fit.score(recogniser, chosen)
        counts = {"pages": len(chosen), "sites": len({example.site for example in chosen}), "library": tally.labelled}
        rows.append(
            {"part": part, **counts, **{name: round(getattr(tally, name), 3) for name in ("precision", "recall", "f")}}
        )
    emit(pa.Table.from_pylist(rows), arguments.format)
