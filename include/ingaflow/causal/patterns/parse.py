"""A sentence as the patterns see it."""

from bisect import bisect_right
from functools import cached_property

from ingaflow.causal.patterns.model import Weights
from ingaflow.japanese.bunsetsu import chunk
from ingaflow.japanese.bunsetsu_heads import find_heads
from ingaflow.japanese.tokens import tokenize


class Parse:
    """Tokens, bunsetsu and, when first asked for, their heads."""

    def __init__(self, text: str, parser: Weights) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.phrases = chunk(self.tokens)
        self._parser = parser

    @cached_property
    def heads(self) -> list[int]:
        return find_heads(self.phrases, self._parser.score)

    def at(self, offset: int) -> int:
        """The bunsetsu that holds a character; -1 before the first."""
        return bisect_right(self.phrases, offset, key=lambda phrase: phrase.start) - 1

    def subtree_start(self, index: int) -> int:
        """The first of the bunsetsu that depend on this one, directly or through others."""
        first = index
        while first and self.heads[first - 1] <= index:
            first -= 1
        return first
