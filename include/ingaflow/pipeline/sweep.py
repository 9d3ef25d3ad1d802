"""Frees the space of what no run needs: killed runs' drafts, and older readers' and models' work."""

import time

from ingaflow.lake.arrivals import stored_files
from ingaflow.pipeline.catalogue import ROOT, Catalogue

GRACE_SECONDS = 24 * 3600  # another run, with other settings, may still be at work
_CONTENTS = ("documents", "sentences", "kept", "pairs", "factors", "terms")


def sweep(catalogue: Catalogue, grace: float = GRACE_SECONDS) -> None:
    lake = catalogue.lake
    batches = {batch.name: batch for batch in catalogue.readings(stored_files(lake)).values()}.values()
    used = {f"{catalogue.folder}/batches/{batch.name}.json" for batch in batches}
    used |= {catalogue.file(part.name, content) for batch in batches for part in batch.parts for content in _CONTENTS}
    for folder in ("work/drafts", *(f"{ROOT}/{version}" for version in lake.list(ROOT))):
        ages = {name: time.time() - when for name, when in lake.modified(folder).items()}
        if folder in ("work/drafts", catalogue.folder):
            for name in sorted(ages.keys() - used):  # a batch goes before its parts
                if ages[name] >= (grace if "/batches/" in name else 2 * grace):
                    lake.remove(name)
        elif min(ages.values(), default=grace) >= grace:
            lake.remove(f"{folder}/batches")
            lake.remove(folder)
