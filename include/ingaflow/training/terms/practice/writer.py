"""A page being written: its product, its wording, and the terms that it has stated so far."""

from collections.abc import Sequence
from random import Random

from ingaflow.terms.labels import product_name
from ingaflow.terms.pairing import CONDITION_SEPARATOR, Term
from ingaflow.training.terms.practice.layout import Layout
from ingaflow.training.terms.practice.wording import Wording, read

PAYS, AMOUNT, LIMIT, PREMIUM = "支払事由", "保険金額・給付金", "引受限度", "保険料"
EXCLUDED, FEATURE, BASE, RIDER, CONTACT = "免責事由", "特徴", "基本契約", "特約", "窓口・相談先"


class Writer:
    """Writes one page, and notes each term as it goes."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.words = Wording(random)
        self.layout = Layout(random)
        self.topics = read("topics")
        self.kind: dict[str, str] = {}
        self.product = ""
        self.terms: list[Term] = []

    def name_product(self) -> str:
        """Choose a product, and give its title."""
        self.kind = self.random.choice(list(read("kinds").values()))
        formal = self.words.option(self.kind["names"]) if self.chance(0.7) else self.words.slot("odd_product")
        fixed = self.words.fixed = {"formal": formal}
        fixed["pet"], fixed["rider"] = self.words.slot("pet"), self.words.lines(self.kind["riders"])[0].split("：")[0]
        title, named = self.random.choice(
            [("{formal}", "商品の正式名称")] * 3
            + [
                ("{brand}の{formal}", "商品の正式名称"),
                ("{pet}", "ペットネーム"),
                ("{pet}", "ペットネーム"),
                ("{pet}({formal})", "ペットネーム"),
                ("{formal} {pet}", "ペットネーム"),
                ("{formal}「{pet}」", "ペットネーム"),
            ]
        )
        title = self.words.fill(title)
        self.product = product_name(title)
        return self.say(title + self.words.option("|||||||のご案内|とは|について|の補償内容"), named)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def say(self, line: str, attribute: str = "", conditions: Sequence[str] = ()) -> str:
        """The text of a line, which is noted as a value of the attribute and of those after its @."""
        text, _, more = line.partition("@")
        condition = CONDITION_SEPARATOR.join(conditions) or None
        self.terms += [
            Term(self.product, name, condition, text) for name in dict.fromkeys((attribute, *more.split(","))) if name
        ]
        return text

    def longer(self, line: str, attribute: str = "") -> str:
        """Real paragraphs run on, and state several attributes at once."""
        text, _, more = line.partition("@")
        if not text.endswith("。") or self.chance(0.65):
            return line
        other = self.random.choice([AMOUNT, LIMIT, EXCLUDED, attribute or FEATURE, *self.attributes(2, 2)])
        sequel, _, others = self.words.lines(self.topics[other]["long"])[0].partition("@")
        return f"{text}{self.words.option('||なお、|また、|ただし、')}{sequel}@{more},{other},{others}"

    def heading(self, attribute: str) -> str:
        return self.words.option(self.topics[attribute]["headings"])

    def title(self, attribute: str) -> str:
        """A section's heading, which now and then names nothing."""
        return self.words.slot("vague_heading") if self.chance(0.2) else self.heading(attribute)

    def values(self, attribute: str, most: int, length: str = "short", conditions: Sequence[str] = ()) -> list[str]:
        lines = self.topics[attribute][length]
        if length == "short" and attribute == "保険の対象" and self.chance(0.6):
            lines = self.kind["insured"]
        drawn = [
            line.removesuffix(f"@{FEATURE}") for line in self.words.lines(lines, 1, most)
        ]  # no boast, in its place
        return [self.say(self.longer(line, attribute), attribute, conditions) for line in drawn]

    def attributes(self, least: int, most: int) -> list[str]:
        usual = ["保険期間", "保険の対象", "年齢制限", "保険料の支払・払込方法", PREMIUM, "申し込み方法", "補償開始"]
        pool = [name for name in self.topics if name != FEATURE] + usual
        return list(dict.fromkeys(self.random.sample(pool, self.random.randint(least, most))))
