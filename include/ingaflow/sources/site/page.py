"""An HTML page as its links, each with the words around it that say what it is."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ingaflow.japanese.normalize import fold, mend
from ingaflow.sources.web.urls import absolute

MAX_LINKS = 10_000
_SHORT = 300  # characters; longer text around a link describes more than that link
_FILES_IN_ROW = 30
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "caption": 7, "summary": 7, "legend": 7}
_ROWS = ("tr", "li", "dd", "dt", "p", "dl", "article", "div")
_QUOTED_ADDRESS = re.compile(r"""['"]([^'"\s]*(?:/|\.(?:pdf|s?html?|php|aspx?)|\?\w+=)[^'"\s]*)['"]""", re.IGNORECASE)
_LOOKS_LIKE_ADDRESS = re.compile(r"[^\s]*(?:/|\.[a-z]{3,5}(?:$|[?#])|\?\w+=)", re.IGNORECASE)
_SCRIPTED_MOVE = re.compile(r"""location(?:\.href\s*=|\.replace\(|\s*=)\s*['"]([^'"]+)['"]""")


class Link(NamedTuple):
    url: str
    label: str = ""
    how: Literal["link", "frame", "redirect", "script"] = "link"
    row: str = ""  # the line, list item or table row that holds it
    column: str = ""  # the headers of its table column
    headings: tuple[str, ...] = ()  # those above it, the nearest first


class Page:
    """All text is mended, with single spaces."""

    def __init__(self, html: str, url: str) -> None:
        self._tree = LexborHTMLParser(html)
        base = self._tree.css_first("base[href]")
        self.url = url
        self._base = (base and absolute(url, base.attributes["href"] or "")) or url
        scripts = self._tree.css("script")
        self.script = "\n".join(node.text() for node in scripts)
        self._sources = [source for node in scripts if (source := node.attributes.get("src"))]
        self._tree.strip_tags(["script", "style"])
        for image in self._tree.css("img[alt]"):
            image.insert_after(f" {image.attributes['alt'] or ''} ")
        self.title = _text(self._tree.css_first("title"))
        self.headings = [text for node in self._tree.css("h1, h2, h3") if (text := _text(node)[:_SHORT])]
        self._texts: dict[int, str] = {}
        self._rows: dict[int, list[tuple[str | None, str]] | None] = {}
        self._tables: dict[int, dict[int, tuple[str, str]]] = {}

    @cached_property
    def text(self) -> str:
        """Folded."""
        return fold(self._tree.body.text()) if self._tree.body else ""

    @cached_property
    def links(self) -> list[Link]:
        found = [*self._moves(), *(Link(source, how="script") for source in self._sources), *self._in_order()]
        resolved = {raw: absolute(self._base, raw) for raw in {link.url for link in found}}
        return [link._replace(url=url) for link in found if (url := resolved[link.url])]

    def _moves(self) -> Iterator[Link]:
        """Where the page sends a browser by itself."""
        for meta in self._tree.css("meta[http-equiv][content]"):
            target = re.search(r"""url\s*=\s*['"]?([^'"]+)""", meta.attributes["content"] or "", re.IGNORECASE)
            if target and (meta.attributes["http-equiv"] or "").lower() == "refresh":
                yield Link(target[1], how="redirect")
        if len(self.text) < _SHORT:
            yield from (Link(target, how="redirect") for target in _SCRIPTED_MOVE.findall(self.script)[:3])

    def _in_order(self) -> Iterator[Link]:
        above: list[tuple[int, str]] = []
        nodes = self._tree.css(f":is(a, area, frame, iframe, option, [onclick], {', '.join(_HEADINGS)})")
        for node in nodes[:MAX_LINKS]:
            if level := _HEADINGS.get(node.tag or ""):
                above = [*(heading for heading in above if heading[0] < level), (level, _text(node)[:_SHORT])]
            if not (target := self._target(node)):
                continue
            headings = tuple(text for _, text in reversed(above) if text)
            label = self._cached(node) or mend(node.attributes.get("title") or node.attributes.get("alt") or "")
            if node.tag in ("frame", "iframe"):
                yield Link(target, how="frame", headings=headings)
            else:
                row, column = ("", "") if node.tag == "option" else self._around(node)
                yield Link(target, label[:_SHORT], "link", row, column, headings)

    def _target(self, node: LexborNode) -> str | None:
        attributes = node.attributes
        if node.tag == "option":
            return self._choice(node)
        address = (attributes.get("href") or attributes.get("src") or attributes.get("data-src") or "").strip()
        if address and not address.lower().startswith(("#", "javascript:")) and node.tag != "img":
            return address
        scripted = _QUOTED_ADDRESS.search(f"{address} {attributes.get('onclick') or ''}"[:2000])
        return scripted[1] if scripted else None

    def _choice(self, option: LexborNode) -> str | None:
        """An option's value is an address, or a year for its form to send."""
        value = (option.attributes.get("value") or "").strip()
        if _LOOKS_LIKE_ADDRESS.match(value[:2000]):
            return value
        select, form = _ancestor(option, "select"), _ancestor(option, "form")
        name = select and select.attributes.get("name")
        if not (form and name and re.fullmatch(r"(?:19|20)\d\d", value)):
            return None
        if (form.attributes.get("method") or "get").lower() != "get":
            return None
        hidden = [field.attributes for field in form.css("input[type=hidden][name]")[:10]]
        fields = [f"{field['name']}={field.get('value') or ''}" for field in hidden]
        action = (form.attributes.get("action") or self.url).partition("?")[0]
        return f"{action}?{'&'.join([*fields, f'{name}={value}'])}"

    def _around(self, link: LexborNode) -> tuple[str, str]:
        """The words of a link's row, and of its column's headers."""
        cell, column = _ancestor(link, "td", "th"), ""
        row_header = ""
        if cell and (table := _ancestor(cell, "table")):
            if table.mem_id not in self._tables:
                self._tables[table.mem_id] = self._headers(table)
            row_header, column = self._tables[table.mem_id].get(cell.mem_id, ("", ""))
        own, holder, row = self._cached(link), _ancestor(link, *_ROWS), ""
        if holder and holder.tag == "li" and not cell and self._cached(holder) == own:  # a menu's item
            return own, ""
        for _ in range(3):
            if holder is None or (files := self._files_in(holder)) is None:
                break
            row = self._cached(holder)
            if holder.tag == "dd":
                row = f"{self._cached(_previous(holder, 'dt'))[:_SHORT]} {row}"
            is_whole = holder.tag in ("tr", "li") or len(row) > len(own) + (3 if holder.tag == "dd" else 12)
            for address, name in files:  # another file's name says nothing of this one
                if address != link.attributes.get("href") and name not in own:
                    row = row.replace(name, "", 1)
            if is_whole:
                break
            holder = _ancestor(holder, *_ROWS)
        return f"{row_header} {row or _line(link)}".strip(), column

    def _files_in(self, holder: LexborNode) -> list[tuple[str | None, str]] | None:
        """The PDF links in an element, with their words; None when it holds too much to be one row."""
        if holder.mem_id not in self._rows:
            is_row = len(self._cached(holder)) <= _SHORT and len(holder.css("br")) <= 3
            links = holder.css("a[href*='.pdf' i]") if is_row else []
            files = [(link.attributes["href"], self._cached(link)) for link in links]
            self._rows[holder.mem_id] = files if is_row and len(files) <= _FILES_IN_ROW else None
        return self._rows[holder.mem_id]

    def _headers(self, table: LexborNode) -> dict[int, tuple[str, str]]:
        """For each cell: the cells that span into its row from above, and the linkless rows' cells over it."""
        headers: dict[int, tuple[str, str]] = {}
        over: dict[int, str] = {}
        spanning: dict[int, tuple[int, str]] = {}
        after_links = False
        for number, row in enumerate(row for part in table.iter() for row in part.iter() if row.tag == "tr"):
            is_header = row.css_first("a[href]") is None and (number == 0 or row.css_first("td") is None or not over)
            if is_header and after_links:
                over = {}
            after_links = not is_header
            spanning = {place: span for place, span in spanning.items() if span[0] > number}
            carried = " ".join(dict.fromkeys(text for _, text in spanning.values()))[:_SHORT]
            place = 0
            for cell in row.iter():
                while place in spanning:
                    place += 1
                text, places = self._cached(cell)[:60], range(place, place + _span(cell, "colspan"))
                headers[cell.mem_id] = carried, over.get(place, "")
                if is_header:
                    over |= {under: f"{over.get(under, '')} {text}"[-_SHORT:].strip() for under in places}
                if (rows := _span(cell, "rowspan")) > 1:
                    spanning |= dict.fromkeys(places, (number + rows, text))
                place = places.stop
        return headers

    def _cached(self, node: LexborNode | None) -> str:
        if node is None:
            return ""
        if node.mem_id not in self._texts:
            self._texts[node.mem_id] = _text(node)
        return self._texts[node.mem_id]


def _text(node: LexborNode | None) -> str:
    """Cut well past what is ever used, so that a long text is still known to be long."""
    return mend(" ".join(node.text(separator=" ").split())[: 2 * _SHORT]) if node else ""


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attributes.get(name) or ""
    return max(int(value), 1) if re.fullmatch(r"[0-9]{1,2}", value) else 1


def _ancestor(node: LexborNode, *tags: str) -> LexborNode | None:
    parent = node.parent
    for _ in range(8):
        if parent is None or parent.tag in tags:
            return parent
        parent = parent.parent
    return None


def _previous(node: LexborNode, tag: str) -> LexborNode | None:
    sibling = node.prev
    for _ in range(20):
        if sibling is None or sibling.tag == tag:
            return sibling
        sibling = sibling.prev
    return None


def _line(link: LexborNode) -> str:
    """The link with the text beside it, up to a line break or another link."""
    words = [_text(link)]
    for side in ("prev", "next"):
        sibling = getattr(link, side)
        for _ in range(4):
            if sibling is None or sibling.tag not in ("-text", "span", "b", "strong", "font", "time", "img", "em"):
                break
            words.insert(0 if side == "prev" else len(words), _text(sibling))
            sibling = getattr(sibling, side)
    return " ".join(filter(None, words))[:_SHORT]
