import argparse
import logging
import tempfile
from pathlib import Path

from benchmarks import crawl, pipeline, scale

SUITES = {
    "start": pipeline.start,
    "pdfs": pipeline.pdfs,
    "text": pipeline.text,
    "season": pipeline.season,
    "crawl": lambda corpus, scratch: crawl.measure(),
    "memory": scale.memory,
    "scale": scale.scale,
}
NEED_CORPUS = ("start", "pdfs", "text")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time ingaflow against its baselines.")
parser.add_argument(
    "suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)} (default: all but the last two)"
)
parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"), help="has tanshin_pdf/ and watchers/")
parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this folder, and leave the lakes there")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - set(SUITES):
    parser.error(f"no such suite: {', '.join(unknown)}")
logging.disable(logging.WARNING)
for suite in arguments.suites or list(SUITES)[:-2]:
    if suite in NEED_CORPUS and not arguments.corpus.is_dir():
        print(f"{suite}: skipped, since there is no {arguments.corpus}")
        continue
    with tempfile.TemporaryDirectory() as scratch:
        for name, figure in SUITES[suite](arguments.corpus, arguments.keep or Path(scratch)).items():
            print(f"{figure:10.3f}  {name}", flush=True)
