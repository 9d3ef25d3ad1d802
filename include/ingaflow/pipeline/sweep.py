"""Frees the space of what no run needs: killed runs' drafts, and older readers' and models' work."""

import time

from ingaflow.pipeline.catalogue import ROOT, Catalogue

GRACE_SECONDS = 24 * 3600  # another run, with other settings, may still be at work
_CONTENTS = ("documents", "sentences", "kept", "pairs", "factors", "terms")


def sweep(catalogue: Catalogue, grace: float = GRACE_SECONDS) -> None:
    lake = catalogue.lake
    batches = catalogue.batches()
    used = {f"{catalogue.folder}/batches/{batch.name}.json" for batch in batches}
    used |= {catalogue.file(part.name, content) for batch in batches for part in batch.parts for content in _CONTENTS}
    for folder in ("work/drafts", *(f"{ROOT}/{version}" for version in lake.list(ROOT))):
        ages = {name: time.time() - when for name, when in lake.modified(folder).items()}
        if folder in ("work/drafts", catalogue.folder):
            for name in ages.keys() - used:
                if ages[name] >= grace:
                    lake.remove(name)
        elif min(ages.values(), default=grace) >= grace:
            lake.remove(f"{folder}/batches")
            lake.remove(folder)
