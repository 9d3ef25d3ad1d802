"""A whole run in one process, without Airflow."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingaflow.lake.selection import select_model
from ingaflow.lake.store import Lake
from ingaflow.pipeline import intake, workers
from ingaflow.pipeline.settings import Settings
from ingaflow.pipeline.steps import Steps

if TYPE_CHECKING:
    from ingaflow.chains.options import LinkOptions

log = logging.getLogger(__name__)


def run(
    inputs: str | Path | Iterable[str | Path] = (),
    data: "str | os.PathLike[str] | None" = None,
    *,
    source: str | None = None,
    columns: Mapping[str, str] | None = None,
    model: str | Path | None = None,
    chains: "LinkOptions | bool" = True,
    **settings: Any,
) -> list[str]:
    """Bring every table up to date with the inputs and all that is collected. Returns the quarters that changed.

    `settings` are the fields of `Settings`. A `model` becomes the lake's model from now on.
    """
    lake, chosen = Lake(data), Settings.load(**settings)
    with workers.released():
        intake.take(lake, [inputs] if isinstance(inputs, str | Path) else inputs, source, columns, chosen.jobs)
        if model is not None:
            select_model(lake, Path(model))
            log.info("the lake uses the model in %s from now on; `ingaflow select --shipped` undoes that", model)
        steps = Steps(lake, chosen)
        steps.read()
        steps.extract()  # filters each part as it goes, which spares loading its sentences twice
        published = steps.publish()
        steps.bootstrap()
        if chains:
            steps.chain(None if chains is True else chains)
    return published
