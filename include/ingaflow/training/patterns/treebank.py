"""Training and measuring the dependency model on a treebank in KNP format."""

import re
import tarfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ingaflow.causal.patterns.model import Weights
from ingaflow.errors import IngaflowError
from ingaflow.japanese.bunsetsu import Bunsetsu, chunk
from ingaflow.japanese.bunsetsu_heads import attach, features, find_heads
from ingaflow.japanese.normalize import normalize
from ingaflow.japanese.tokens import tokenize
from ingaflow.training.patterns import linear
from ingaflow.training.scores import Tally

_BUNSETSU = re.compile(r"\* (-?\d+)[DPIA]")
_BASIC_PHRASE = re.compile(r"\+ -?\d+[DPIA]|# ")


@dataclass(frozen=True, slots=True)
class Tree:
    """A sentence with the annotators' bunsetsu: where each starts, and its head."""

    text: str
    starts: list[int]
    heads: list[int]


def read(archive: Path) -> dict[str, list[Tree]]:
    """The train and test sentences of an archive with `knp/**/ID.knp`, `id/train.id` and `id/test.id`."""
    try:
        with tarfile.open(archive) as tar:
            files = {Path(each.name).name: file.read().decode() for each in tar if (file := tar.extractfile(each))}
        return {
            part: [tree for name in files[f"{part}.id"].split() for tree in _trees(files.get(f"{name}.knp", ""))]
            for part in ("train", "test")
        }
    except (tarfile.TarError, EOFError, KeyError, UnicodeDecodeError) as error:
        raise IngaflowError(f"{archive} is no archive of KNP files with train.id and test.id: {error}") from error


def train(trees: Sequence[Tree], seed: int) -> Weights:
    return linear.svm([example for tree in trees for example in _examples(tree)], 0.03, seed, least=4)


def measure(trees: Sequence[Tree], weights: Weights) -> tuple[float, float]:
    """F for the boundaries between bunsetsu, and the share of our bunsetsu, but the last, that get the right head."""
    edges, arcs = Tally(), Tally()
    for tree in trees:
        phrases = chunk(tokenize(tree.text))
        ours, theirs = {phrase.start for phrase in phrases[1:]}, set(tree.starts[1:])
        edges.add(len(ours & theirs), len(ours), len(theirs))
        pairs = list(zip(find_heads(phrases, weights.score), _project(tree, phrases), strict=True))[:-1]
        arcs.add(sum(found == right for found, right in pairs), len(pairs), len(pairs))
    return edges.f, arcs.precision


def _trees(knp: str) -> Iterator[Tree]:
    text, starts, heads = "", list[int](), list[int]()
    for line in knp.splitlines():
        if line == "EOS":
            if len(starts) > 1:
                yield Tree(text, starts, heads)
            text, starts, heads = "", [], []
        elif bunsetsu := _BUNSETSU.match(line):
            starts.append(len(text))
            heads.append(int(bunsetsu[1]))
        elif not _BASIC_PHRASE.match(line):
            text += normalize(line.split(" ", 1)[0])


def _project(tree: Tree, phrases: Sequence[Bunsetsu]) -> list[int]:
    """The annotated heads, carried over to our own bunsetsu. One that splits an annotated one depends on the next."""
    starts, ends = [phrase.start for phrase in phrases], [*tree.starts[1:], len(tree.text)]
    heads = []
    for index, phrase in enumerate(phrases):
        own = bisect_right(tree.starts, phrase.end - 1) - 1
        whole = ends[own] <= phrase.end and own < tree.heads[own] < len(ends)
        head = bisect_right(starts, ends[tree.heads[own]] - 1) - 1 if whole else 0
        heads.append(max(head, index + 1) if index + 1 < len(phrases) else -1)
    return heads


def _examples(tree: Tree) -> list[linear.Example]:
    phrases = chunk(tokenize(tree.text))
    heads, examples = _project(tree, phrases), []

    def oracle(dependent: int, head: int) -> bool:
        examples.append((features(phrases, dependent, head), heads[dependent] <= head))
        return heads[dependent] <= head

    attach(len(phrases), oracle)
    return examples
