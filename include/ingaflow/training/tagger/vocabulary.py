"""The tagger's words, and vectors for them from unlabelled text."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from ingaflow.causal.sign import word_class
from ingaflow.causal.tagger.phrases import FIGURE, HUNDREDS, UNKNOWN, grammar
from ingaflow.japanese import tokens

_RESERVED = ["", "<unknown>", "<figure>", "<hundreds>"]
_SIGN_CLASSES = ("WANTED", "HARM", "COST", "NEUTRAL", "UP", "DOWN", "GOOD", "BAD")
_MOST_WORDS = 30_000
_WIDTH = 56


def _words(texts: Sequence[str]) -> list[list[str]]:
    figures = {context for context, word in tokens.word_classes().items() if word.pos2 == "数詞"}
    sentences = []
    for start in range(0, len(texts), 1000):
        pairs = zip(*tokens.scan(texts[start : start + 1000]), strict=True)
        words = (_RESERVED[FIGURE] if context in figures else surface for surface, context in pairs)
        sentences += [_intern(sentence) for is_word, sentence in groupby(words, bool) if is_word]
    return sentences


def _intern(words: Iterable[str]) -> list[str]:
    """Millions of words are held at once, so equal ones share a string. A figure of many parts is one word."""
    return [sys.intern(word) for word, _ in groupby(words) if word != ","]


def learn(labelled: Sequence[str], unlabelled: Sequence[str], seed: int) -> tuple[list[str], np.ndarray]:
    """Words, those common in the labelled text first, and their skip-gram vectors."""
    from gensim.models import Word2Vec

    logging.getLogger("gensim").setLevel(logging.WARNING)
    near = _words(labelled)
    sentences = near + _words(unlabelled)
    sentences = [sentences[index] for index in np.random.default_rng(seed).permutation(len(sentences))]
    trained = Word2Vec(
        sentences, vector_size=_WIDTH, window=3, min_count=1, sg=1, sample=1e-4, epochs=4, workers=1, seed=seed
    ).wv
    counts = Counter(word for sentence in near for word in sentence)
    known = [word for word in trained.index_to_key[:_MOST_WORDS] if trained.get_vecattr(word, "count") >= 3]
    ranked = sorted((word for word in known if word.isprintable()), key=lambda word: -counts[word])
    words = list(dict.fromkeys([*_RESERVED, *grammar(), *ranked]))
    vectors = np.zeros((len(words), _WIDTH), dtype=np.float32)
    seen = [number for number, word in enumerate(words) if number > UNKNOWN and word in trained]
    found = trained[[words[number] for number in seen]]
    found -= found.mean(axis=0)
    vectors[seen] = found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-6) * 4
    vectors[HUNDREDS] = vectors[FIGURE]
    # Vectors put 増加 beside 減少, and 売上 beside 費用. The sign rule's word classes tell them apart.
    classes = [[name == each for each in _SIGN_CLASSES] for name in map(word_class, words)]
    return words, np.concatenate([vectors, 2 * np.array(classes, dtype=np.float32)], axis=1)
