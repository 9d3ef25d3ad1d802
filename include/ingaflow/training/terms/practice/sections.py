"""The kinds of section on a product page. Each gives its HTML, and notes its terms on the page."""

from ingaflow.training.terms.practice.wording import read
from ingaflow.training.terms.practice.writer import AMOUNT, BASE, EXCLUDED, FEATURE, LIMIT, PAYS, PREMIUM, RIDER, Writer


def features(page: Writer) -> str:
    if page.chance(0.5):
        body = page.layout.texts(page.values(FEATURE, 3, page.words.option("short|long")))
    else:
        titles = page.values(FEATURE, 3)
        body = page.layout.entries([(t, page.layout.texts(page.values(FEATURE, 1, "long"))) for t in titles])
    return page.layout.section(page.title(FEATURE), body) if page.chance(0.8) else body


def covers(page: Writer) -> str:
    return _benefits(page, "covers", BASE, page.words.slot("covers_heading"))


def riders(page: Writer) -> str:
    return _benefits(page, "riders", RIDER, page.heading(RIDER))


def _benefits(page: Writer, key: str, attribute: str, title: str) -> str:
    covers = [line.split("：") for line in page.words.lines(page.kind[key], 2, 4)]
    for cover in covers:
        if page.chance(0.35):
            cover[0] = page.words.slot("odd_cover" if attribute == BASE else "odd_rider")
        if page.chance(0.35):
            cover[1] = page.words.slot("clause")
    names = [page.say(name, attribute) for name, _ in covers]
    if page.chance(0.12):
        return page.layout.section(title, page.layout.items(names))
    rows = [[name, page.say(page.longer(when, AMOUNT), PAYS, [name])] for name, when in covers]
    extra = page.random.sample((AMOUNT, AMOUNT, LIMIT, EXCLUDED), page.random.randint(0, 2))
    if page.chance(0.4):
        head = [page.words.option("補償項目|保険金の種類|給付金名|種類|名称|")]
        head += [page.words.option("お支払いする場合|支払事由|内容|こんなとき|概要"), *map(page.heading, extra)]
        rows = [row + [page.values(other, 1, conditions=row[:1])[0] for other in extra] for row in rows]
        return page.layout.section(title, page.layout.table(head, rows))
    entries = []
    is_itemised = page.chance(0.3)
    for name, when in rows:
        body = page.layout.paragraphs([when])
        if is_itemised:
            facts = [(other, page.layout.texts(page.values(other, 2, "long", [name]))) for other in extra]
            parts = [(page.heading(other), text) for other, text in [(PAYS, body), *facts]]
            entries.append((name, page.layout.entries(parts, depth=2)))
            continue
        for other in extra[:1]:
            length = "short" if other == AMOUNT else "long"
            body += page.layout.paragraphs(page.values(other, 1, length, [name]))
        if page.chance(0.2):
            events = [page.say(line, PAYS, [name]) for line in page.words.lines(page.kind["events"], 1, 2)]
            body += page.layout.paragraphs([page.words.option("たとえば|事故の例|例")]) + page.layout.items(events)
        entries.append((name, body))
    body = page.layout.entries(entries)
    return page.layout.section(title, body) if page.chance(0.7) else body


def events(page: Writer) -> str:
    lines = page.words.lines(page.kind["events"], 1, 3) + page.words.lines(read("site")["accident"], 1, 3)
    title = page.words.slot(page.words.option("events_heading|events_heading|vague_heading"))
    return page.layout.section(title, page.layout.texts([page.say(line, PAYS) for line in lines]))


def exclusions(page: Writer) -> str:
    texts = [page.say(line, EXCLUDED) for line in page.words.lines(page.kind["excluded"], 1, 3)]
    return page.layout.section(page.heading(EXCLUDED), page.layout.texts(page.values(EXCLUDED, 3) + texts))


def plans(page: Writer) -> str:
    plans = page.words.slot("plans").split(",")[:3]
    covers = [line.split("：")[0] for line in page.words.lines(page.kind["covers"], 2, 3)]
    if page.chance(0.3):
        covers = page.words.slot("benefits").split(",")
    rows = [
        *((cover + page.words.option("|||日額|保険金額"), AMOUNT) for cover in covers),
        (page.heading(PREMIUM), PREMIUM),
    ]

    def cell(label: str, attribute: str, plan: str) -> str:
        if attribute == PREMIUM:
            return page.say(page.words.slot("fee"), PREMIUM, [plan])
        amount = page.words.option("{man}|{man}|{man}|{yen}|日額{yen}|{n}億円|無制限|最高{man}@引受限度|－")
        return amount if amount == "－" else page.say(amount, AMOUNT, [label, plan])

    corner, shape = page.words.option("|プラン|補償内容|コース|ご契約タイプ"), page.random.random()
    if shape < 0.5:
        cells = [[label, *(cell(label, name, plan) for plan in plans)] for label, name in rows]
        body = page.layout.table([corner, *plans], cells)
    elif shape < 0.62:
        cells = [[label, *(cell(label, name, plan) for plan in plans)] for label, name in rows[:-1]]
        body = page.layout.table([corner, *plans], cells, beside=page.heading(AMOUNT))
    elif shape < 0.78:
        cells = [[plan, *(cell(label, name, plan) for label, name in rows)] for plan in plans]
        body = page.layout.table([corner, *(label for label, _ in rows)], cells)
    else:
        cards = []
        for plan in plans:
            price = page.say(page.words.option("月額{fee}|{fee}／月|月々{fee}|年間{fee}|{fee}"), PREMIUM, [plan])
            lines = [
                page.say(f"{cover}{page.words.option('：| ')}{page.words.slot('man')}", AMOUNT, [plan])
                for cover in covers
            ]
            cards.append((plan, page.layout.paragraphs([price]) + page.layout.items(lines)))
        body = page.layout.entries(cards)
    return page.layout.section(page.words.slot("plans_heading"), body + _footnotes(page))


def _footnotes(page: Writer) -> str:
    """Notes under a table are about anything but its figures."""
    return page.layout.texts([f"※{page.values(name, 1, 'long')[0]}" for name in page.attributes(0, 2)])


def checklist(page: Writer) -> str:
    """What is covered, as icons or as the rows of a table of ticks."""
    perils = [page.say(peril, PAYS) for peril in dict.fromkeys(page.words.slot("hazard") for _ in range(4))]
    rows = [[peril, "○", page.words.option("○|×")] for peril in perils]
    table = page.layout.table(["", *page.words.slot("plans").split(",")[:2]], rows)
    return page.layout.section(
        page.words.slot("events_heading"), table if page.chance(0.4) else page.layout.texts(perils)
    )


def limits(page: Writer) -> str:
    """Plans as columns, and each cover merged down beside its amount and its limit."""
    plans, body = page.words.slot("plans").split(",")[:2], ""
    for line in page.words.lines(page.kind["covers"], 1, 2):
        cover = line.split("：")[0]
        lines = [
            (page.heading(AMOUNT), AMOUNT, "{yen}|{man}|{n}0%"),
            (page.words.option("1日あたりの限度額|1回の上限|支払限度額|年間の上限額"), LIMIT, "{yen}|{man}"),
            (page.words.option("限度日数|年間限度回数"), LIMIT, "{n}日|{n}回|無制限"),
            (page.words.option("免責金額|自己負担額"), EXCLUDED, "なし|{yen}|0円"),
        ]
        rows = [
            [label, *(page.say(page.words.option(value), name, [cover, plan]) for plan in plans)]
            for label, name, value in page.random.sample(lines, 2)
        ]
        body += page.layout.table(["", *plans], rows, beside=cover)
    return page.layout.section(page.words.slot("plans_heading"), body)


def steps(page: Writer) -> str:
    steps = [line.split("：") for line in page.words.lines(read("site")["steps"], 2, 3)]
    mark = page.words.option("|STEP{n} ")
    entries = [(mark + title, page.layout.paragraphs([page.say(text, "申し込み方法")])) for title, text in steps]
    return page.layout.section(page.heading("申し込み方法"), page.layout.entries(entries))


def premiums(page: Writer) -> str:
    unit, title = page.words.option("円|円|円| 円|"), page.heading(PREMIUM)
    corner, *classes = page.words.slot("classes").split(",")
    columns = page.random.choice((["男性", "女性"], page.words.slot("plans").split(",")[:2], []))
    over = title if columns and page.chance(0.4) else ""

    def table(*outer: str) -> str:
        def fee(*conditions: str) -> str:
            return page.say(page.words.slot("fee").replace("円", unit), PREMIUM, [*outer, *conditions])

        rows = [[row, *([fee(row, column) for column in columns] or [fee(row)])] for row in classes]
        return page.layout.table([corner, *(columns or [title])], rows, over=over)

    if page.chance(0.3):
        groups = page.words.slot(page.words.option("classes|plans")).split(",")[-2:]
        body = page.layout.entries([(group, table(group)) for group in groups])
    else:
        body = table()
    note = [f"※{text}" for text in page.values("保険料決定の仕組み", 1, "long")] if page.chance(0.4) else []
    return page.layout.section(page.title(PREMIUM), body + page.layout.paragraphs(note))


def summary(page: Writer) -> str:
    attributes = page.attributes(4, 8)
    if page.chance(0.2):
        lines = [(name, page.words.lines(page.topics[name]["short"])[0]) for name in attributes]
        body = page.layout.texts([page.say(f"{page.heading(name)}：{line}", name) for name, line in lines])
    else:
        values = [page.values(name, 1, page.words.option("short|short|short|long")) for name in attributes]
        bodies = map(page.layout.paragraphs, values)
        body = page.layout.entries(list(zip(map(page.heading, attributes), bodies, strict=True)))
    return page.layout.section(page.words.slot("summary_heading"), body)


def details(page: Writer) -> str:
    sections = []
    for attribute in page.attributes(2, 4):
        if page.chance(0.15):
            cases = dict.fromkeys(page.words.slot("cases") for _ in range(2))
            entries = [(case, page.layout.texts(page.values(attribute, 1, "long", [case]))) for case in cases]
            body = page.layout.entries(entries)
        else:
            body = page.layout.texts(page.values(attribute, 3, page.words.option("short|long|long")))
        sections.append(page.layout.section(page.title(attribute), body))
    return "".join(sections)


def notes(page: Writer) -> str:
    mark = page.words.option("※|")
    body = page.layout.texts([mark + page.values(name, 1, "long")[0] for name in page.attributes(2, 5)])
    return page.layout.section(page.words.slot("notes_heading"), body) if page.chance(0.6) else f"<div>{body}</div>"


def remarks(page: Writer) -> str:
    """Prose under a heading that names nothing."""
    texts = [page.say(page.words.slot("clause"), PAYS), page.say(page.words.slot("about"))]
    texts += page.values(page.attributes(1, 1)[0], 1, "long")
    return page.layout.section(page.words.slot("vague_heading"), page.layout.texts(texts))


def pitch(page: Writer) -> str:
    """A landing page: claims as headlines, badges and short paragraphs, under no name."""
    claims = [page.say(line) for line in page.words.lines(read("pitch")["claims"], 2, 5)]
    if page.chance(0.5):
        body = page.layout.texts(claims)
    else:
        texts = [page.say(page.words.lines(read("pitch")["prose"])[0]) for _ in claims]
        body = page.layout.entries([(a, page.layout.paragraphs([b])) for a, b in zip(claims, texts, strict=True)])
    return page.layout.section(page.words.slot("vague_heading"), body) if page.chance(0.6) else body


def comparison(page: Writer) -> str:
    """Products as the columns of one table."""
    attributes = page.attributes(4, 6)
    columns = [[page.name_product(), *(page.values(name, 1)[0] for name in attributes)] for _ in range(3)]
    head, *rows = zip(["", *map(page.heading, attributes)], *columns, strict=True)
    return page.layout.table(head, rows)


def catalogue(page: Writer) -> str:
    """A few products of one purpose, a card for each."""
    cards = []
    for _ in range(page.random.randint(1, 3)):
        title = page.name_product()
        insurer = (
            [page.say(page.words.option("{insurer}|{brand}生命|{brand}損保"), "引受保険会社")]
            if page.chance(0.3)
            else []
        )
        body = page.layout.paragraphs([*insurer, page.say(page.words.lines(page.kind["about"])[0])])
        facts = [(page.heading(name), page.layout.paragraphs(page.values(name, 1))) for name in page.attributes(0, 2)]
        cards.append(f"<div><h3>{title}</h3>{body}{page.layout.entries(facts)}</div>")
    return f"<h2>{page.words.slot('purpose')}</h2>{''.join(cards)}"


def faq(page: Writer) -> str:
    mark = page.words.option("Q. |")
    entries = [
        (mark + page.words.fill(page.topics[name]["question"]), page.layout.texts(page.values(name, 1, "long")))
        for name in page.attributes(2, 4)
    ]
    return page.layout.section(page.words.slot("faq_heading"), page.layout.entries(entries))


def claim_example(page: Writer) -> str:
    """An accident that is covered. What was paid for it is no term."""
    accident = page.layout.paragraphs([page.say(page.words.slot("accident"), PAYS)])
    paid = [(page.words.slot("paid_heading"), page.layout.paragraphs([page.words.option("{fee}|{man}|約{man}")]))]
    title = page.words.option("お支払い事例|事故例|保険金のお支払例|実際にあった事故")
    return page.layout.section(title, accident + page.layout.entries(paid))


def discounts(page: Writer) -> str:
    names = dict.fromkeys(page.words.slot("discount") for _ in range(3))
    lines = [(name, page.say(page.words.slot("discount_rule"), "割引率", [name])) for name in names]
    entries = [(name, page.layout.paragraphs([line])) for name, line in lines]
    return page.layout.section(page.heading("割引率"), page.layout.entries(entries))


def aside(page: Writer) -> str:
    title, text = page.words.slot("asides").split("：", 1)
    return page.layout.section(title, page.layout.texts(text.split("／")))
