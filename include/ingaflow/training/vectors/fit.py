"""Train with gensim, and store only what linking needs, as bytes."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from gensim.models import FastText

from ingaflow.chains.vectors import ALGORITHMS, NGRAMS, content_words
from ingaflow.errors import IngaflowError
from ingaflow.training.vectors.texts import Texts

MOST_WORDS, BUCKETS = 20_000, 15_000
_RARE = 3  # a word seen fewer times is left to its n-grams, unless the text is tiny


def fit(texts: Texts, out: Path, dimensions: int, epochs: int, seed: int) -> int:
    """Write the model to `out` and return the number of its words. One thread, so that a seed gives one result."""
    sentences = [words for words in map(content_words, texts.sentences) if words]
    if not sentences or not texts.spans:
        raise IngaflowError("no causes and effects to learn from: give --corpus, or --data with a lake that has pairs")
    arrays: dict[str, np.ndarray] = {}
    for name in ALGORITHMS:
        vectors = FastText(
            sentences,
            sg=int(name == "skipgram"),
            vector_size=dimensions,
            epochs=epochs,
            alpha=0.05,
            min_count=_RARE if len(sentences) > 1000 else 1,
            max_final_vocab=MOST_WORDS,
            min_n=NGRAMS[0],
            max_n=NGRAMS[1],
            bucket=BUCKETS,
            sample=1e-4 if len(sentences) > 1000 else 0,
            seed=seed,
            workers=1,
        ).wv
        # Vectors from one field's text all lean one way. Left so, any two spans would pass the paper's thresholds.
        counts = [vectors.get_vecattr(word, "count") for word in vectors.index_to_key]
        table = np.vstack([vectors.vectors, vectors.vectors_ngrams]) - np.average(vectors.vectors, 0, counts)
        scale = (np.abs(table).max(axis=1) / 127).astype(np.float32).clip(1e-12)
        arrays |= {name: np.round(table / scale[:, None]).astype(np.int8), f"{name}_scale": scale}
    in_spans = Counter(word for span in texts.spans for word in set(content_words(span)))
    known = {"words": vectors.index_to_key, "spans": len(texts.spans), "counts": dict(sorted(in_spans.items()))}
    out.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(out / "vectors.npz", allow_pickle=False, **arrays)
    (out / "words.json").write_text(json.dumps(known, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
    return len(vectors)
