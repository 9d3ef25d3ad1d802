"""HTML as blocks of text."""

import re
from collections.abc import Iterator
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ingaflow.japanese.encoding import decode
from ingaflow.reading.blocks import Block
from ingaflow.reading.limits import MAX_MARKUP, MAX_NESTING, Refusal, check_size

_BLOCKS = {"p", "div", "br", "hr", "li", "dt", "dd", "section", "article", "blockquote", "pre"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "table", "caption", "tr", "td", "th"}
_UNSEEN = {"script", "style", "head", "noscript", "template", "rt", "rp", "svg", "select", "ix:header"}
_CONTAINER = re.compile(r"<(/?)(?:div|table|section|ul|ol|dl|blockquote)(?=[\s>])(?![^<>]*/>)", re.IGNORECASE)
_EMPTY_ELEMENT = re.compile(r"<(title|script|style|textarea|ix:\w+)\b([^<>]*)/>", re.IGNORECASE)


def page_text(data: bytes) -> str:
    """A page's markup, once it is known to be within the limits."""
    check_size(len(data), MAX_MARKUP, "the page")
    text = decode(data)
    depths = accumulate(-1 if closing else 1 for closing in _CONTAINER.findall(text))
    if max(depths, default=0) > MAX_NESTING:
        raise Refusal("too_large", f"the page nests elements more than {MAX_NESTING:,} deep")
    return text


def parse(text: str) -> LexborHTMLParser:
    """The tree of a page. XHTML's <title/> is closed, since an HTML parser would read the whole page into it."""
    return LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", text))


def blocks_of(root: LexborNode | None) -> Iterator[Block]:
    """The paragraphs and table cells under `root`, in order."""
    parts: list[str] = []
    cells = 0
    path: list[tuple[LexborNode, str]] = []
    node = root.first_child if root else None
    while node or path:
        if node:
            tag, entering = node.tag or "", True
        else:
            (node, tag), entering = path.pop(), False
        if tag in _BLOCKS:
            if (text := "".join(parts)).strip():
                yield Block(_unwrapped(text), cell=cells > 0)
            parts.clear()
            if tag in ("td", "th"):
                cells += 1 if entering else -1
        if tag == "-text":
            parts.append(node.text_content or "")
        elif entering and tag not in _UNSEEN:
            path.append((node, tag))
            node = node.first_child
            continue
        node = node.next
    if (text := "".join(parts)).strip():
        yield Block(_unwrapped(text))


def _unwrapped(text: str) -> str:
    """A line break in the markup is none in the text."""
    return "".join(line.strip(" \t") for line in text.splitlines()).strip()
