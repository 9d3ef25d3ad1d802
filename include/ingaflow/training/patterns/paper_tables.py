"""Our version of tables 4, 5, 6 and 9 of Sakaji et al. (2015): one model, with the lexicon of each of its methods."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from ingaflow.causal import bootstrap
from ingaflow.causal.lexicon import Entry, Lexicon
from ingaflow.causal.patterns.extractor import Patterns
from ingaflow.causal.patterns.model import Model
from ingaflow.records import Findings
from ingaflow.training.labels import Labelled
from ingaflow.training.scores import score

Row = dict[str, Any]


def paper_tables(
    documents: Sequence[Labelled], sentences: Iterable[str], model: Model, own: Lexicon
) -> dict[str, list[Row]]:
    """Each table under its title. `sentences` feed the bootstrap; `own` is the model's lexicon."""
    counts = bootstrap.count(sentences)

    @cache
    def measure(entries: tuple[Entry, ...], ranked: bool = True, without: str = "") -> Row:
        lexicon = Lexicon(entries)
        patterns = Patterns(model, lexicon, ranked=ranked)
        found = patterns.extract(documents, patterns.filter(documents))
        found = [Findings(tuple(pair for pair in each.pairs if pair.pattern != without)) for each in found]
        scores = score(documents, found)["filings"]
        return {
            "precision": round(scores.contains.precision, 3),
            "recall": round(scores.contains.recall, 3),
            "f": round(scores.contains.f, 3),
            "tight_f": round(scores.tight.f, 3),
            "extracted": scores.contains.found,
            "clues": len(lexicon.texts("clue")),
            "prefixes": len(lexicon.texts("prefix")),
        }

    def grown(**options: Any) -> tuple[Entry, ...]:
        return (*bootstrap.seeds(), *bootstrap.grow(counts, **options))

    method_2 = {"name": "method 2: + suffix clues, prefix patterns", **measure(grown(iterations=0))}
    method_3 = {"name": "method 3: + entropy bootstrap", **measure(grown())}
    return {
        "table 4: methods": [
            {"name": "earlier method: Patterns A-D", **measure(bootstrap.seeds(), without="E")},
            {"name": "method 1: + Pattern E", **measure(bootstrap.seeds())},
            method_2,
            method_3,
            {"name": "method 3 with the paper's subtree spans", **measure(grown(), ranked=False)},
            {"name": "the model's own lexicon", **measure(own.trained)},
        ],
        "table 5: thresholds, 3 iterations": [
            {"name": f"alpha {alpha}", **measure(grown(alpha=alpha))} for alpha in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
        ],
        "table 6: iterations, alpha 0.7": [
            {"name": f"iterations {rounds}", **measure(grown(iterations=rounds))} for rounds in range(1, 6)
        ],
        "table 9: against Espresso": [
            method_2,
            method_3,
            {"name": "extended Espresso", **measure(grown(algorithm="espresso"))},
        ],
    }
