"""Whole pages, with the terms that they state."""

from html import escape
from random import Random

from ingaflow.terms.blocks import cut
from ingaflow.training.terms.examples import PRACTICE, Example
from ingaflow.training.terms.practice import sections
from ingaflow.training.terms.practice.wording import read
from ingaflow.training.terms.practice.writer import CONTACT, Writer


def product_pages(count: int, seed: int) -> list[Example]:
    pages = [Writer(Random(f"product {seed} {number}")) for number in range(count)]
    return [Example(PRACTICE, cut(_product_page(page)), page.terms) for page in pages]


def other_pages(count: int, seed: int) -> list[Example]:
    """Pages that speak of insurance and describe no product: news, notices, policies."""
    pages = [Writer(Random(f"other {seed} {number}")) for number in range(count)]
    return [Example(PRACTICE, cut(_other_page(page)), []) for page in pages]


def _product_page(page: Writer) -> str:
    if page.chance(0.06):
        body, title = sections.comparison(page), "商品の比較"
    elif page.chance(0.1):
        title = page.words.option("商品一覧|商品一覧|保険を比較する|人気の保険ランキング|取扱保険のご紹介")
        body = f"<h1>{title}</h1>{''.join(sections.catalogue(page) for _ in range(2))}"
    elif page.chance(0.18):
        body = "".join(_product(page, page.random.choice((0, 2)), 1, 3) for _ in range(page.random.randint(2, 3)))
        title = page.words.option("商品一覧|取扱商品|個人向けの保険|保険のご案内|法人のお客さま")
        body = f"<h1>{title}</h1>{body}"
    else:
        body, title = _product(page, page.random.choice((0, 1, 1, 1, 2)), 3, 7), page.product
    if page.chance(0.2):
        return _frame(page, title, body, page.layout.paragraphs(page.values(CONTACT, 2)))
    if page.chance(0.6):
        contact = page.layout.paragraphs(page.words.lines(read("site")["invitation"], 0, 1) + page.values(CONTACT, 3))
        body += page.layout.section(page.heading(CONTACT), contact) if page.chance(0.7) else f"<div>{contact}</div>"
    return _frame(page, title, body)


def _other_page(page: Writer) -> str:
    title, text = page.words.slot("articles").split("：")
    return _frame(page, title, f"<h1>{title}</h1>{page.layout.texts(text.split('／'))}{sections.aside(page)}")


def _frame(page: Writer, title: str, body: str, footer: str = "") -> str:
    company = page.words.slot(page.random.choice(("insurer", "agency", "logo")))
    top, foot = (page.layout.links(page.words.lines(read("site")["menu"], 2, 5)) for _ in range(2))
    logo = page.random.choice((f'<h1><a href="/">{company}</a></h1>', f"<p>{company}</p>", ""))
    head, tail = page.random.choice((("header", "footer"), ("div", "div")))
    title = page.random.choice((f"{title}｜{company}", f"{title}｜商品のご案内｜{company}", company))
    return (
        f"<title>{escape(title)}</title><{head}>{logo}{top}</{head}>"
        f"<main>{body}</main><{tail}>{foot}{footer}<p>Copyright © {company}</p></{tail}>"
    )


def _product(page: Writer, level: int, least: int, most: int) -> str:
    title = page.name_product()
    page.layout.level = max(level + 1, 2)
    about = page.words.lines(page.kind["about"], 1, 2) + page.words.lines(read("site")["about"], 0, 2)
    body = page.layout.paragraphs([page.say(page.longer(line)) for line in about])
    if page.words.fixed["formal"] not in title and page.chance(0.5):
        subtitle = page.say(page.words.option("{formal}|({formal})|正式名称:{formal}"), "商品の正式名称")
        body = f"<p>{subtitle}</p>{body}"
    parts = [
        sections.features,
        sections.covers,
        sections.covers,
        sections.riders,
        sections.events,
        sections.exclusions,
        sections.plans,
    ]
    parts += [
        sections.premiums,
        sections.summary,
        sections.summary,
        sections.details,
        sections.notes,
        sections.faq,
        sections.aside,
    ]
    parts += [sections.steps, sections.limits, sections.remarks, sections.pitch, sections.pitch]
    parts += [sections.checklist, sections.claim_example, sections.discounts, sections.details, sections.aside]
    for part in page.random.sample(parts, page.random.randint(least, most)):
        body += part(page)
        if page.chance(0.3):
            body += page.layout.paragraphs([page.words.slot("filler")])
        if page.chance(0.15):
            body += page.words.option('<p><a href="#">{button}</a></p>|<button>{button}</button>')
    if not level:
        slogan = page.words.option("|<h2>{slogan}</h2>")
        return f'<div>{slogan}<p class="product-name">{title}</p>{body}</div>'
    if page.chance(0.15):
        title = f'<a href="#">{title}</a>'
    return f"<div><h{level}>{title}</h{level}>{body}</div>"
