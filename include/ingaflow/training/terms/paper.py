"""The four methods in table 3 of Homma et al.: word2vec and two LSTMs, and its three baselines.

Each gives a block one label: an attribute, "condition" or "none".
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
import torch
from gensim.models import Word2Vec
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from ingaflow.japanese.tokens import tokenize
from ingaflow.terms.blocks import Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.model import PRODUCT
from ingaflow.terms.pairing import Term
from ingaflow.training.terms.examples import Example, targets

Labeller = Callable[[Page], Sequence[int]]

WORD_SIZE = 48
HIDDEN_SIZE = 64
LONGEST = 48  # words of a block
MEANING_EPOCHS = 5
STRUCTURE_EPOCHS = 20
_DEPTH_STEP = 3  # changes of depth are one-hot from -3 to 3
_IGNORED = -100


def train_methods(examples: Sequence[Example], domain: Domain, seed: int) -> Iterator[tuple[str, Labeller]]:
    """Each method's name, and the method trained on these pages."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    pages = [example.page for example in examples if example.page.blocks]
    labels = _labels([example for example in examples if example.page.blocks], domain)
    texts = [block.text for page in pages for block in page.blocks]
    flat = np.concatenate(labels)
    classes = len(domain.attributes) + 2

    words = make_pipeline(CountVectorizer(analyzer=_words, binary=True), _maximum_entropy()).fit(texts, flat)
    yield "(a) maximum entropy", lambda page: words.predict([block.text for block in page.blocks])
    yield "(b) CRF", _crf(pages, labels)

    meaning = _Meaning(texts, classes, seed)
    meaning.fit(texts, flat, Random(seed))
    vectors = [meaning.vectors(page) for page in pages]
    alone = _maximum_entropy().fit(torch.cat(vectors).numpy(), flat)
    yield "(c) block LSTM", lambda page: alone.predict(meaning.vectors(page).numpy())

    structure = _Structure(pages, classes)
    structure.fit(pages, vectors, labels, Random(seed))
    yield "(d) block and page LSTMs", lambda page: structure.label(page, meaning.vectors(page))


def label_terms(page: Page, labeller: Labeller, domain: Domain) -> list[Term]:
    """Section 3.3: a value takes the last condition before it, if that one's <div> holds it too."""
    terms, condition, end = [], None, 0
    for number, (block, label) in enumerate(zip(page.blocks, labeller(page), strict=True)):
        if label == len(domain.attributes):
            condition, end = block.text, block.div_end or len(page.blocks)
        elif label < len(domain.attributes):
            terms.append(Term(None, domain.attributes[label].name, condition if number < end else None, block.text))
    return list(dict.fromkeys(terms))


def _labels(examples: Sequence[Example], domain: Domain) -> list[np.ndarray]:
    """Section 4.1: of a block's several labels, the commonest is learned."""
    rights = [targets(example, domain)[0][:, :PRODUCT] for example in examples]
    counts = np.vstack(rights).sum(axis=0)
    return [np.where(right.any(axis=1), (right * counts).argmax(axis=1), right.shape[1]) for right in rights]


@cache
def _words(text: str) -> list[str]:
    return [token.surface for token in tokenize(text[:400])] or [text]


def _maximum_entropy() -> LogisticRegression:
    return LogisticRegression(max_iter=300, tol=1e-3)


def _crf(pages: Sequence[Page], labels: Sequence[np.ndarray]) -> Labeller:
    trainer = pycrfsuite.Trainer(params={"c2": 0.3, "max_iterations": 60}, verbose=False)
    for page, right in zip(pages, labels, strict=True):
        trainer.append([_words(block.text) for block in page.blocks], [str(label) for label in right])
    tagger = pycrfsuite.Tagger()
    with TemporaryDirectory() as folder:
        trainer.train(str(Path(folder, "crf")))
        tagger.open(str(Path(folder, "crf")))  # reads the whole file
    return lambda page: [int(label) for label in tagger.tag([_words(block.text) for block in page.blocks])]


def _descend(network: nn.Module, batches: list, loss: Callable, epochs: int, random: Random) -> None:
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for _ in range(epochs):
        for batch in random.sample(batches, len(batches)):
            optimizer.zero_grad()
            loss(*batch).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
    network.eval()


class _Meaning(nn.Module):
    """Section 3.1: word2vec into an LSTM, whose last state h_T stands for the block."""

    def __init__(self, texts: Sequence[str], classes: int, seed: int) -> None:
        super().__init__()
        sentences = [_words(text) for text in dict.fromkeys(texts)]
        words = Word2Vec(sentences, vector_size=WORD_SIZE, min_count=2, sg=1, epochs=5, seed=seed, workers=1).wv
        self.numbers = words.key_to_index
        table = np.vstack([words.vectors - words.vectors.mean(axis=0), np.zeros((1, WORD_SIZE), np.float32)])
        self.embedding = nn.Embedding.from_pretrained(torch.from_numpy(table / table.std()))
        self.lstm = nn.LSTM(WORD_SIZE, HIDDEN_SIZE, batch_first=True)
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(HIDDEN_SIZE, classes)

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        unknown = len(self.numbers)
        rows = [torch.tensor([self.numbers.get(word, unknown) for word in _words(text)[-LONGEST:]]) for text in texts]
        states, _ = self.lstm(self.dropout(self.embedding(pad_sequence(rows, batch_first=True))))
        return states[range(len(rows)), [len(row) - 1 for row in rows]]

    def fit(self, texts: Sequence[str], labels: np.ndarray, random: Random) -> None:
        pairs = sorted(dict.fromkeys(zip(texts, labels.tolist(), strict=True)), key=lambda pair: len(_words(pair[0])))
        batches = [tuple(zip(*pairs[start : start + 64], strict=True)) for start in range(0, len(pairs), 64)]

        def loss(texts: Sequence[str], labels: Sequence[int]) -> torch.Tensor:
            return nn.functional.cross_entropy(self.output(self(texts)), torch.tensor(labels))

        _descend(self, batches, loss, MEANING_EPOCHS, random)

    @torch.no_grad()
    def vectors(self, page: Page) -> torch.Tensor:
        return self([block.text for block in page.blocks])


class _Structure(nn.Module):
    """Section 3.2: an LSTM over the page, fed each block's vector, its tag and its change of depth."""

    def __init__(self, pages: Sequence[Page], classes: int) -> None:
        super().__init__()
        tags = sorted({block.tag for page in pages for block in page.blocks})
        self.tags = {tag: number for number, tag in enumerate(tags, 1)}
        self.lstm = nn.LSTM(HIDDEN_SIZE + len(tags) + 1 + 2 * _DEPTH_STEP + 1, HIDDEN_SIZE, batch_first=True)
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(HIDDEN_SIZE, classes)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.output(self.lstm(self.dropout(inputs))[0])

    def fit(
        self, pages: Sequence[Page], vectors: Sequence[torch.Tensor], labels: Sequence[np.ndarray], random: Random
    ) -> None:
        order = sorted(range(len(pages)), key=lambda number: len(labels[number]))
        batches = []
        for start in range(0, len(order), 8):
            numbers = order[start : start + 8]
            inputs = pad_sequence([self._inputs(pages[number], vectors[number]) for number in numbers], True)
            batches.append((inputs, pad_sequence([torch.tensor(labels[number]) for number in numbers], True, _IGNORED)))

        def loss(inputs: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
            return nn.functional.cross_entropy(self(inputs).flatten(0, 1), right.flatten(), ignore_index=_IGNORED)

        _descend(self, batches, loss, STRUCTURE_EPOCHS, random)

    @torch.no_grad()
    def label(self, page: Page, vectors: torch.Tensor) -> list[int]:
        return self(self._inputs(page, vectors)).argmax(dim=1).tolist()

    def _inputs(self, page: Page, vectors: torch.Tensor) -> torch.Tensor:
        tags = torch.tensor([self.tags.get(block.tag, 0) for block in page.blocks])
        depths = torch.tensor([block.depth for block in page.blocks])
        steps = depths.diff(prepend=depths[:1]).clamp(-_DEPTH_STEP, _DEPTH_STEP) + _DEPTH_STEP
        one_hot = nn.functional.one_hot
        return torch.cat([vectors, one_hot(tags, len(self.tags) + 1), one_hot(steps, 2 * _DEPTH_STEP + 1)], dim=1)
