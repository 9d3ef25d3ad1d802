"""What a list of noun phrases leaves unsaid: the topic that narrows them, and the price, sales or places they share."""

from collections.abc import Iterator, Sequence

from ingaflow.chains.events import UNLISTED, scope_of, settled
from ingaflow.chains.vocabulary import Words, vocabulary

PRICE, ASKED_PRICE = ("価格",), ("販売価格",)
_BUSINESS = "事業"
_HOME = "日本"
_FACETS = ("価格", "コスト", "需要", "売上", "市場")


def completed(phrases: Sequence[Words], implied: Words) -> Iterator[Words]:
    """The things that move together. `implied` is the one that their movement suggests, as 高騰 does a price."""
    last = phrases[-1]
    facet = last[-1:] if len(last) > 1 and last[-1] in _FACETS else ()  # 食品やエネルギーの価格 is two prices
    priced = bool(last) and last[-1].endswith("価格")  # 原油や資源価格
    of_segments = bool(facet) and _BUSINESS in last  # 公共事業や通信事業の売上
    for words in phrases:
        if priced and words and words[-1] in vocabulary().commodities:
            words += PRICE
        elif implied == ASKED_PRICE and words in ((), PRICE):  # 値上げ is a seller's act, and 価格の高騰 is not
            words = ASKED_PRICE
        elif scope_of(words) in UNLISTED or (of_segments and words is not last):
            words += facet or (PRICE if implied == ASKED_PRICE else implied)
        if words:
            yield words


def narrows(topic: Words, words: Words) -> bool:
    """飲料は需要が伸び is about 飲料; 利益は原材料価格が上がり is not about 利益.

    What is said of a business is no public event: the demand in 住宅部門は引合いが増え is not the country's.
    """
    if _BUSINESS in topic and settled(topic + words, "").scope == "public":
        return False
    return scope_of(topic) not in ("result", "sales") and scope_of(settled(words, "").words) not in ("public", "world")


def spread(places: Words) -> list[str]:
    """Each place once, with Japan as no place."""
    each = (part for place in places for part in ((_HOME, "海外") if place == "国内外" else (place,)))
    return ["" if place == _HOME else place for place in dict.fromkeys(each)]
