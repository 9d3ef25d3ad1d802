"""What a list of noun phrases leaves unsaid: the topic that narrows them, and the price or sales that they share."""

from collections.abc import Iterator, Sequence

from ingaflow.chains.events import UNLISTED, scope_of, settled
from ingaflow.chains.vocabulary import Words, vocabulary

PRICE, ASKED_PRICE = ("価格",), ("販売価格",)
_FACETS = ("価格", "コスト", "需要", "売上", "市場")


def completed(phrases: Sequence[Words], implied: Words) -> Iterator[Words]:
    """The things that move together. `implied` is the one that their movement suggests, as 高騰 does a price."""
    last = phrases[-1]
    facet = last[-1:] if len(last) > 1 and last[-1] in _FACETS else ()  # 食品やエネルギーの価格 is two prices
    priced = bool(last) and last[-1].endswith("価格")  # 原油や資源価格
    for words in phrases:
        if priced and words and words[-1] in vocabulary().commodities:
            words += PRICE
        elif implied == ASKED_PRICE and words in ((), PRICE):  # 値上げ is a seller's act, and 価格の高騰 is not
            words = ASKED_PRICE
        elif scope_of(words) in UNLISTED:
            words += facet or (PRICE if implied == ASKED_PRICE else implied)
        if words:
            yield words


def narrows(topic: Words, words: Words) -> bool:
    """飲料は需要が伸び is about 飲料; 利益は原材料価格が上がり is not about 利益."""
    return scope_of(topic) not in ("result", "sales") and scope_of(settled(words, "").words) not in ("public", "world")
