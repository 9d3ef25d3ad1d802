"""Whole pages, with the terms that they state."""

from collections.abc import Sequence
from html import escape
from random import Random

from ingaflow.terms.blocks import cut
from ingaflow.terms.pairing import CONDITION_SEPARATOR, Term
from ingaflow.training.terms.examples import PRACTICE, Example
from ingaflow.training.terms.practice.layout import Layout
from ingaflow.training.terms.practice.wording import Wording, read

PAYS, AMOUNT, LIMIT, PREMIUM = "支払事由", "保険金額・給付金", "引受限度", "保険料"
EXCLUDED, FEATURE, BASE, RIDER, CONTACT = "免責事由", "特徴", "基本契約", "特約", "窓口・相談先"


def product_pages(count: int, seed: int) -> list[Example]:
    writers = [_Writer(Random(f"product {seed} {number}")) for number in range(count)]
    return [Example(PRACTICE, cut(writer.product_page()), writer.terms) for writer in writers]


def other_pages(count: int, seed: int) -> list[Example]:
    """Pages that speak of insurance and describe no product: news, notices, policies."""
    return [
        Example(PRACTICE, cut(_Writer(Random(f"other {seed} {number}")).other_page()), []) for number in range(count)
    ]


class _Writer:
    """Writes one page, and notes each term as it goes."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.words = Wording(random)
        self.layout = Layout(random)
        self.topics = read("topics")
        self.kind: dict[str, str] = {}
        self.product = ""
        self.terms: list[Term] = []

    def product_page(self) -> str:
        if self._chance(0.25):
            body = "".join(self._product(self.random.choice((0, 2)), 1, 3) for _ in range(self.random.randint(2, 3)))
            title = self.words.option("商品一覧|取扱商品|個人向けの保険|保険のご案内|法人のお客さま")
            body = f"<h1>{title}</h1>{body}"
        else:
            body, title = self._product(self.random.choice((0, 1, 1, 1, 2)), 3, 7), self.product
        if self._chance(0.6):
            body += self.layout.section(self._heading(CONTACT), self.layout.paragraphs(self._values(CONTACT, 3)))
        return self._frame(title, body)

    def other_page(self) -> str:
        title, text = self.words.slot("articles").split("：")
        return self._frame(title, f"<h1>{title}</h1>{self.layout.texts(text.split('／'))}{self._aside()}")

    def _frame(self, title: str, body: str) -> str:
        company = self.words.slot(self.random.choice(("insurer", "agency")))
        top, foot = (self.layout.links(self.words.lines(read("site")["menu"], 2, 5)) for _ in range(2))
        logo = self.random.choice((f'<h1><a href="/">{company}</a></h1>', f"<p>{company}</p>", ""))
        head, tail = self.random.choice((("header", "footer"), ("div", "div")))
        return (
            f"<title>{escape(self.random.choice((f'{title}｜{company}', company)))}</title><{head}>{logo}{top}</{head}>"
            f"<main>{body}</main><{tail}>{foot}<p>Copyright © {company}</p></{tail}>"
        )

    def _product(self, level: int, least: int, most: int) -> str:
        self.kind = self.random.choice(list(read("kinds").values()))
        fixed = self.words.fixed = {"formal": self.words.option(self.kind["names"])}
        fixed["pet"], fixed["rider"] = self.words.slot("pet"), self.words.lines(self.kind["riders"])[0].split("：")[0]
        self.product, named = self.random.choice(
            [("{formal}", "商品の正式名称")] * 3
            + [
                ("{brand}の{formal}", "商品の正式名称"),
                ("{pet}", "ペットネーム"),
                ("{formal}「{pet}」", "ペットネーム"),
            ]
        )
        self.product = self.words.fill(self.product)
        title = self._say(self.product + self.words.option("||||のご案内|とは|について"), named)
        body = self.layout.paragraphs([self._say(line) for line in self.words.lines(self.kind["about"], 1, 2)])
        parts = [self._features, self._covers, self._covers, self._riders, self._events, self._exclusions, self._plans]
        parts += [self._premiums, self._summary, self._summary, self._details, self._notes, self._faq, self._aside]
        for part in self.random.sample(parts, self.random.randint(least, most)):
            body += part()
            if self._chance(0.3):
                body += self.layout.paragraphs([self.words.slot("filler")])
            if self._chance(0.15):
                body += f'<p><a href="#">{self.words.slot("button")}</a></p>'
        if not level:
            return f'<div><p class="product-name">{title}</p>{body}</div>'
        return f"<div><h{level}>{title}</h{level}>{body}</div>"

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _say(self, line: str, attribute: str = "", conditions: Sequence[str] = ()) -> str:
        """The text of a line, which is noted as a value of the attribute and of those after its @."""
        text, _, more = line.partition("@")
        condition = CONDITION_SEPARATOR.join(conditions) or None
        self.terms += [Term(self.product, name, condition, text) for name in (attribute, *more.split(",")) if name]
        return text

    def _heading(self, attribute: str) -> str:
        return self.words.option(self.topics[attribute]["headings"])

    def _values(self, attribute: str, most: int, length: str = "short", conditions: Sequence[str] = ()) -> list[str]:
        lines = self.topics[attribute][length]
        if length == "short" and attribute == "保険の対象" and self._chance(0.6):
            lines = self.kind["insured"]
        return [self._say(line, attribute, conditions) for line in self.words.lines(lines, 1, most)]

    def _attributes(self, least: int, most: int) -> list[str]:
        usual = ["保険期間", "保険の対象", "年齢制限", "保険料の支払・払込方法", PREMIUM, "申し込み方法", "補償開始"]
        pool = [name for name in self.topics if name != FEATURE] + usual
        return list(dict.fromkeys(self.random.sample(pool, self.random.randint(least, most))))

    def _features(self) -> str:
        if self._chance(0.5):
            body = self.layout.texts(self._values(FEATURE, 3, self.words.option("short|long")))
        else:
            titles = self._values(FEATURE, 3)
            body = self.layout.entries([(t, self.layout.texts(self._values(FEATURE, 1, "long"))) for t in titles])
        return self.layout.section(self._heading(FEATURE), body) if self._chance(0.8) else body

    def _covers(self) -> str:
        return self._benefits("covers", BASE, self.words.slot("covers_heading"))

    def _riders(self) -> str:
        return self._benefits("riders", RIDER, self._heading(RIDER))

    def _benefits(self, key: str, attribute: str, title: str) -> str:
        covers = [line.split("：") for line in self.words.lines(self.kind[key], 2, 4)]
        names = [self._say(name, attribute) for name, _ in covers]
        if self._chance(0.12):
            return self.layout.section(title, self.layout.items(names))
        rows = [[name, self._say(when, PAYS, [name])] for name, when in covers]
        extra = self.random.sample((AMOUNT, AMOUNT, LIMIT, EXCLUDED), self.random.randint(0, 2))
        if self._chance(0.4):
            head = [self.words.option("補償項目|保険金の種類|給付金名|種類|名称|")]
            head += [self.words.option("お支払いする場合|支払事由|内容|こんなとき|概要"), *map(self._heading, extra)]
            rows = [row + [self._values(other, 1, conditions=row[:1])[0] for other in extra] for row in rows]
            return self.layout.section(title, self.layout.table(head, rows))
        entries = []
        for name, when in rows:
            body = self.layout.paragraphs([when])
            for other in extra[:1]:
                length = "short" if other == AMOUNT else "long"
                body += self.layout.paragraphs(self._values(other, 1, length, [name]))
            if self._chance(0.2):
                events = [self._say(line, PAYS, [name]) for line in self.words.lines(self.kind["events"], 1, 2)]
                body += self.layout.paragraphs([self.words.option("たとえば|事故の例|例")]) + self.layout.items(events)
            entries.append((name, body))
        body = self.layout.entries(entries)
        return self.layout.section(title, body) if self._chance(0.8) else body

    def _events(self) -> str:
        events = [self._say(line, PAYS) for line in self.words.lines(self.kind["events"], 2, 3)]
        return self.layout.section(self.words.slot("events_heading"), self.layout.texts(events))

    def _exclusions(self) -> str:
        texts = [self._say(line, EXCLUDED) for line in self.words.lines(self.kind["excluded"], 1, 3)]
        return self.layout.section(self._heading(EXCLUDED), self.layout.texts(self._values(EXCLUDED, 3) + texts))

    def _plans(self) -> str:
        plans = self.words.slot("plans").split(",")[:3]
        covers = [line.split("：")[0] for line in self.words.lines(self.kind["covers"], 2, 3)]
        rows = [*((cover, AMOUNT) for cover in covers), (self._heading(PREMIUM), PREMIUM)]

        def cell(label: str, attribute: str, plan: str) -> str:
            if attribute == PREMIUM:
                return self._say(self.words.slot("yen"), PREMIUM, [plan])
            amount = self.words.option("{man}|{man}|{man}|{yen}|日額{yen}|{n}億円|無制限|最高{man}@引受限度|－")
            return amount if amount == "－" else self._say(amount, AMOUNT, [label, plan])

        corner, shape = self.words.option("|プラン|補償内容|コース|ご契約タイプ"), self.random.random()
        if shape < 0.5:
            cells = [[label, *(cell(label, name, plan) for plan in plans)] for label, name in rows]
            body = self.layout.table([corner, *plans], cells)
        elif shape < 0.62:
            cells = [[label, *(cell(label, name, plan) for plan in plans)] for label, name in rows[:-1]]
            body = self.layout.table([corner, *plans], cells, beside=self._heading(AMOUNT))
        elif shape < 0.78:
            cells = [[plan, *(cell(label, name, plan) for label, name in rows)] for plan in plans]
            body = self.layout.table([corner, *(label for label, _ in rows)], cells)
        else:
            cards = []
            for plan in plans:
                price = self._say(self.words.option("月額{yen}|{yen}／月|月々{yen}|年間{yen}"), PREMIUM, [plan])
                lines = [
                    self._say(f"{cover}{self.words.option('：| ')}{self.words.slot('man')}", AMOUNT, [plan])
                    for cover in covers
                ]
                cards.append((plan, self.layout.paragraphs([price]) + self.layout.items(lines)))
            body = self.layout.entries(cards)
        return self.layout.section(self.words.slot("plans_heading"), body)

    def _premiums(self) -> str:
        corner, *classes = self.words.slot("classes").split(",")
        title = self._heading(PREMIUM)
        columns = self.random.choice((["男性", "女性"], self.words.slot("plans").split(",")[:2], [title]))
        rows = [
            [row, *(self._say(self.words.slot("yen"), PREMIUM, [row] if c == title else [row, c]) for c in columns)]
            for row in classes
        ]
        over = self._heading(PREMIUM) if len(columns) > 1 and self._chance(0.4) else ""
        note = [f"※{text}" for text in self._values("保険料決定の仕組み", 1, "long")] if self._chance(0.4) else []
        body = self.layout.table([corner, *columns], rows, over=over) + self.layout.paragraphs(note)
        return self.layout.section(title, body)

    def _summary(self) -> str:
        attributes = self._attributes(4, 8)
        if self._chance(0.2):
            lines = [(name, self.words.lines(self.topics[name]["short"])[0]) for name in attributes]
            body = self.layout.texts([self._say(f"{self._heading(name)}：{line}", name) for name, line in lines])
        else:
            values = [self._values(name, 1, self.words.option("short|short|short|long")) for name in attributes]
            bodies = map(self.layout.paragraphs, values)
            body = self.layout.entries(list(zip(map(self._heading, attributes), bodies, strict=True)))
        return self.layout.section(self.words.slot("summary_heading"), body)

    def _details(self) -> str:
        sections = []
        for attribute in self._attributes(2, 4):
            if self._chance(0.15):
                cases = dict.fromkeys(self.words.slot("cases") for _ in range(2))
                entries = [(case, self.layout.texts(self._values(attribute, 1, "long", [case]))) for case in cases]
                body = self.layout.entries(entries)
            else:
                body = self.layout.texts(self._values(attribute, 3, self.words.option("short|long|long")))
            sections.append(self.layout.section(self._heading(attribute), body))
        return "".join(sections)

    def _notes(self) -> str:
        mark = self.words.option("※|")
        body = self.layout.texts([mark + self._values(name, 1, "long")[0] for name in self._attributes(2, 5)])
        return (
            self.layout.section(self.words.slot("notes_heading"), body) if self._chance(0.6) else f"<div>{body}</div>"
        )

    def _faq(self) -> str:
        mark = self.words.option("Q. |")
        entries = [
            (mark + self.words.fill(self.topics[name]["question"]), self.layout.texts(self._values(name, 1, "long")))
            for name in self._attributes(2, 4)
        ]
        return self.layout.section(self.words.slot("faq_heading"), self.layout.entries(entries))

    def _aside(self) -> str:
        title, text = self.words.slot("asides").split("：", 1)
        return self.layout.section(title, self.layout.texts(text.split("／")))
