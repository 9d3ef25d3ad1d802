"""Writes a filing's narrative from a seeded grammar of causes and effects."""

import re
from dataclasses import replace
from random import Random

from ingaflow.sample.filing import Filing, Segment
from ingaflow.sample.wording import load, outcome, yen

_SLOT = re.compile(r"\{(\w+)\}")
_REPEATED_SHARE = 0.35  # of a filing's causal passages, those that the company reuses through the fiscal year


def expand(rule: str, random: Random, **given: str) -> str:
    """One wording of `rule`. `given` fixes what its slots say."""
    if rule in given:
        return given[rule]
    wording = random.choice(load("grammar")["rules"][rule])
    return _SLOT.sub(lambda slot: expand(slot[1], random, **given), wording)


def narrate(filing: Filing, trade: str, seed: int) -> Filing:
    """`filing` with the text of a company in `trade`: 12 causal sentences, or 13 with a year's risks."""
    grammar = load("grammar")
    sentences, segments = grammar["sentences"], grammar["trades"][trade]
    year = f"{seed} {filing.code} {filing.fiscal_year_end}"
    random = Random(f"{year} {filing.quarter}")
    everything = [product for products in segments.values() for product in products]

    def plain(rule: str, products: list[str], fewest: int, most: int) -> str:
        count = random.randint(fewest, most)
        return "".join(expand(rule, random, product=random.choice(products)) for _ in range(count))

    def causal(rule: str, products: list[str], links: int = 1) -> str:
        repeated = random.random() < _REPEATED_SHARE
        return _chain(rule, products, links, Random(f"{year} {rule} {products} {links}") if repeated else random)

    def segment(name: str, share: float) -> Segment:
        products, sales = segments[name], round(filing.sales * share)
        change = outcome(sales, filing.sales_change_pct + random.uniform(-3, 3), filing.compared_with)
        opening = plain("plain", products, 3, 5) + causal("actual", products, links=2)
        closing = plain("plain", products, 2, 4) + causal("actual", products)
        return Segment(name, f"{opening}\n{closing}{sentences['segment'].format(sales=change)}", sales)

    paragraphs = (
        plain("economy", everything, 3, 4) + causal("actual", everything, links=2),
        plain("plain", everything, 3, 5),
        sentences["result"].format(**filing.figures),
    )
    assets, equity = filing.assets[0], round(filing.assets[0] * 0.46)
    balances = {"assets": yen(assets), "debts": yen(assets - equity), "equity": yen(equity)}
    flows = {"operating": yen(round(filing.profit * 1.08)), "investing": yen(round(filing.profit * 0.68))}
    return replace(
        filing,
        results="\n".join(paragraphs),
        segments=tuple(map(segment, segments, (0.5, 0.3, 0.2))),
        position=sentences["position"].format(**filing.figures, **balances),
        cash_flow=sentences["cash_flow"].format(**flows),
        outlook=causal("outlook", everything) + plain("plain", everything, 1, 2),
        risks=causal("risk", everything) if filing.quarter == 4 else "",
    )


def _chain(rule: str, products: list[str], links: int, random: Random) -> str:
    """Sentences in which each effect is the next one's cause."""
    good = rule != "risk" and random.random() < 0.55
    cause = expand("good_cause" if good else "bad_cause", random, product=random.choice(products))
    text = ""
    for product in random.sample(products, links):
        topic, verb = expand("topic", random, product=product), expand("rise" if good else "fall", random)
        text += expand(rule, random, cause=cause, topic=topic, verb=verb)
        cause = f"{topic}の{verb}"
    return text
