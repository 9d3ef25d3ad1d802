"""Cross-validation on comments and news, of which the development labels hold too few to score."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ingaflow.causal.tagger.phrases import Chunker
from ingaflow.errors import IngaflowError
from ingaflow.records import Findings
from ingaflow.training import scores
from ingaflow.training.labels import Labelled
from ingaflow.training.tagger import recipe
from ingaflow.training.tagger.evaluation import Measure

log = logging.getLogger(__name__)


def measure(
    labelled: Sequence[Labelled], corpus: Sequence[Path], folds: int, settings: recipe.Recipe
) -> Iterator[Measure]:
    """Each comment and article is scored by a network that has not read it.

    The folds share one pretraining. Each is one teacher, without the distillation, which would take five times as long.
    """
    scored = [each for each in labelled if not each.is_filing]
    filings = [each for each in labelled if each.is_filing]
    if not 2 <= folds <= len(scored) or not filings:
        raise IngaflowError(
            "cross-validation needs labelled filings, two folds or more, and a comment or article for each"
        )
    split, _, words, pretrained = recipe.prepare(filings, corpus, settings, scored)
    findings = [Findings()] * len(scored)
    for fold in range(folds):
        log.info("fold %d of %d", fold + 1, folds)
        others = [each for number, each in enumerate(scored) if number % folds != fold]
        taught = recipe.for_teachers(split.training + others, Chunker(words))
        model = recipe.teacher(pretrained, taught, settings._replace(teachers=folds), fold)
        with tempfile.TemporaryDirectory() as scratch:
            tagger, own = recipe.write(model, words, split.held_out, Path(scratch) / "tagger"), scored[fold::folds]
            findings[fold::folds] = tagger.extract(own, tagger.filter(own))
    together = scores.Tally()
    for genre, group in scores.score(scored, findings).items():
        together.add(group.tight.right, group.tight.found, group.tight.labelled)
        yield Measure(f"pairs, tight F: {genre}", group.tight.f, group.tight.labelled)
    yield Measure("pairs, tight F: together", together.f, together.labelled)
