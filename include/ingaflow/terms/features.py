"""What the model sees of a block: its words, its place, and what the headings and headers over it say.

A feature `kind=attribute` says that the attribute was named or cued in that way. Training gives each kind one weight
for all attributes, so that what is learned of one attribute's headings holds for the others.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ingaflow.japanese.normalize import fold
from ingaflow.terms.blocks import Block, Page
from ingaflow.terms.domain import Domain
from ingaflow.terms.labels import bare, title_names, title_parts, titled_name
from ingaflow.terms.tables import AMOUNT

Features = dict[str, float]

_SEEN = 400  # characters of a block
_TAGS = dict.fromkeys(("h3", "h4", "h5", "h6"), "h2")  # sites choose the levels freely
_DIGITS = re.compile(r"\d[\d,.]*")
# Sums insured are round and premiums are not, which tells them apart under a heading that names neither.
_SIZES = (
    ("large", re.compile(r"\d[万億]|00,000|無制限")),
    ("round", re.compile(r"000")),
    ("odd", re.compile(r"\d")),
)
_LEAD = re.compile(r"[【\[<〈]?([^:\n】\]>〉…。]{2,18})[:\n】\]>〉…]|([^ 。、]{2,12})(?: |は)")
_STATEMENT = re.compile(
    r"[。!]|(?:ます|です|ません|可能|不要|ok|安心|[をもで]補償|[をもで]保障|カバー|サポート|[べれき]る)$"
)
_SENTENCE_END = re.compile(r"(?:。|ます|です|ません|さい)[)」!]?$|。")


class _Reading(NamedTuple):
    """What one block's own words say."""

    text: str
    shape: str
    names: list[str]
    exact: bool  # it is little more than an attribute's name
    lead: list[str]  # named by a label at its start: 保険期間：1年
    cues: list[str]
    marks: list[str]
    pairs: list[str]


def page_features(page: Page, domain: Domain) -> Iterator[Features]:
    """The features of each block."""
    known = {text: _read(text, domain) for text in {block.text for block in page.blocks}}
    readings = [known[block.text] for block in page.blocks]
    labels = {reading.text for block, reading in zip(page.blocks, readings, strict=True) if block.role != "text"}
    lists: dict[int | None, Counter[str]] = defaultdict(Counter)
    below: dict[int, set[str]] = defaultdict(set)
    peers: dict[tuple[object, ...], Counter[str]] = defaultdict(Counter)
    for block, reading in zip(page.blocks, readings, strict=True):
        peers[_peer_group(block)].update(["", *(reading.cues if block.role == "text" else reading.marks)])
        lists[block.list_start].update(["", *reading.cues])
        for number in {*block.context[:1], *block.columns[-1:]}:
            below[number].update([f"shape:{reading.shape}", *reading.cues, *reading.names[: block.role != "text"]])
    first = next((number for number, block in enumerate(page.blocks) if block.role == "heading"), None)
    title, *site = [fold(part) for part in title_parts(page.title)] or [""]
    titled = title_names(page.title)
    for number, (block, reading) in enumerate(zip(page.blocks, readings, strict=True)):
        form = _form(block, reading)
        found = [*_own(block, reading, form), *_context(block, reading, form, readings)]
        if number == first:
            found.append("first heading")
        if block.role == "text" and reading.text in labels:
            found.append("also a label")
        if len(reading.text) > 3 and reading.text in title:
            found += ["in title", f"in title/{block.role}"]
        elif len(title) > 3 and title in reading.text and len(reading.text) < 2.5 * len(title):
            found.append("holds title")
        if not block.link and titled_name(block.text, titled):
            found += ["title's name", f"title's name/{'+'.join(reading.marks)}/{bool(reading.names)}"]
        found += _like_peers(block, reading, peers[_peer_group(block)])
        if reading.text in site[-1:]:
            found.append("site name")
        if block.list_start is not None:
            cues = lists[block.list_start]
            found += [f"list={name}" for name, count in cues.items() if name and count > 1 and 3 * count >= cues[""]]
        before = (number if block.list_start is None else block.list_start) - 1
        if before >= 0 and page.blocks[before].role == "text" and page.blocks[before].context == block.context:
            kind = "after" if block.list_start is None else "introduced"
            found += [f"{kind}={name}" for name in readings[before].cues]
        if "shape:amount" in below.get(number, ()):
            found.append(f"over amounts/{block.role}/{bool(reading.names)}/{bool(block.columns)}")
        features = dict.fromkeys(found, 1.0)
        features.update(_spread("over", sorted(below.get(number, ())), 1.0))
        features.update(_spread("t", reading.pairs, 2.0))
        near = block.context[:1] + list(block.columns[-1:])
        features.update(_spread("h", [pair for other in near for pair in readings[other].pairs[:30]], 1.0))
        yield features


def _peer_group(block: Block) -> tuple[object, ...]:
    """Blocks that look alike under the same headings: the cards of a section, or the cells of a column."""
    axis = block.columns or (bool(block.rows), block.rows if block.role == "text" else ())
    return block.role, block.tag, block.depth, block.headings, axis


def _like_peers(block: Block, reading: _Reading, counts: Counter[str]) -> list[str]:
    """What many of its peers are. An unknown word between 入院給付金 and 手術給付金 is a benefit too."""
    own = reading.cues if block.role == "text" else reading.marks
    others = counts[""] - 1
    usual = [name for name, count in counts.items() if name and 5 * (count - (name in own)) >= 2 * others > 0]
    if block.role == "text":
        return [f"peers={name}" for name in usual] if block.context else []
    return [f"peers/{bool(reading.names)}:{mark}" for mark in usual]


def _form(block: Block, reading: _Reading) -> str:
    """A heading is a label, which names what follows, or a headline, which says something itself."""
    if block.role == "text":
        return reading.shape
    return "headline" if _STATEMENT.search(reading.text) and not reading.exact else "label"


def _spread(kind: str, values: list[str], size: float) -> Features:
    names = dict.fromkeys(f"{kind}:{value}" for value in values)
    return dict.fromkeys(names, size / max(len(names), 4) ** 0.5)


def _read(whole: str, domain: Domain) -> _Reading:
    line = bare(whole if len(whole) <= _SEEN else whole[: _SEEN - 100] + whole[-100:], keep_spaces=True)
    text = fold(line)
    plain = _DIGITS.sub("0", text)
    if _SENTENCE_END.search(text):
        shape = "sentence" if len(text) < 90 else "paragraph"
    elif (AMOUNT.search(text) or "無制限" in text or (text.isdecimal() and len(text) > 2)) and len(plain) < 24:
        shape = "amount"
    else:
        shape = "sign" if len(text) < 2 and not text.isalpha() else "word" if len(text) < 14 else "phrase"
    names = domain.named(text) if len(text) <= 80 else []
    lead = _LEAD.match(line) or _LEAD.match(whole)
    return _Reading(
        text,
        shape,
        names,
        bool(names) and any(each.names.fullmatch(text) for each in domain.attributes if each.name in names),
        domain.named(lead[1] or lead[2]) if lead and lead.end() < len(line) else [],
        domain.cued(text),
        domain.marked(text),
        [f"^{plain}$"[start : start + 2] for start in range(len(plain) + 1)],
    )


def _side(form: str) -> str:
    return form if form in ("label", "headline") else "text"


def _own(block: Block, reading: _Reading, form: str) -> Iterator[str]:
    yield from ("bias", f"form:{form}", f"shape:{block.role}/{reading.shape}", f"tag:{_TAGS.get(block.tag, block.tag)}")
    if form == "amount":
        yield from [f"size:{size}" for size, pattern in _SIZES if pattern.search(reading.text)][:1]
    if form == "label" and not reading.names:
        yield f"free label/{block.role}/{reading.shape}"
        if not reading.marks:
            yield f"unknown label/{block.role}/{reading.shape}"
    yield f"end:{_DIGITS.sub('0', reading.text.rstrip('。)'))[-4:]}"
    if block.link:
        yield from ("link", f"link/{form}")
    if block.region:
        yield f"region:{block.region}"
    if block.text.startswith(("※", "*", "(注", "注")):
        yield "note"
    if block.role == "header":
        yield f"header/{bool(block.rows)}/{bool(block.columns)}"
    if reading.names and reading.shape in ("word", "phrase"):
        yield f"is a name/{block.role == 'text'}/{reading.exact}"
        yield from (f"is/{block.role == 'text'}={name}" for name in reading.names)
    yield from (f"lead={name}" for name in reading.lead)
    for name in reading.cues:
        yield f"cue/{_side(form)}={name}"
        if len(reading.cues) == 1 and form != "label":
            yield f"only cue={name}"
    for mark in reading.marks:
        yield from (f"mark:{mark}", f"mark:{mark}/{form}")


def _context(block: Block, reading: _Reading, form: str, readings: list[_Reading]) -> Iterator[str]:
    context = block.context
    side = _side(form)
    named = [number for number in context if readings[number].names]
    # In a table, the nearest named header on each axis counts as near.
    headers = [[number for number in named if number in axis][:1] for axis in (block.rows, block.columns)]
    near = {*named[:1], *headers[0], *headers[1]}
    for number in named:
        label = readings[number]
        for name in label.names:
            if number not in near:
                yield f"far/{side}={name}"
                continue
            yield from (f"near/{side}={name}", f"near/{form}/shape={name}")
            if number in block.columns or number in block.rows:
                yield f"{'column' if number in block.columns else 'row'}/{side}={name}"
            if number == context[0] or number in block.columns:
                yield f"next/{side}/{label.exact}={name}"
    over = {name for number in named for name in readings[number].names}
    for name in reading.cues:
        yield f"{'agrees' if name in over else 'differs' if named else 'alone'}/{side}={name}"
    if block.text.startswith("※"):
        yield from (f"note under={name}" for name in sorted(over))
    if not named:
        yield f"unnamed/{form}"
    for rank, number in enumerate(context):
        is_near = rank == 0 or number in block.rows or number in block.columns
        for mark in readings[number].marks:
            yield f"under:{mark}"
            if is_near:
                yield f"under:{mark}/{form}"
        if is_near and not readings[number].names:
            yield from (f"heading cue/{side}={name}" for name in readings[number].cues)
