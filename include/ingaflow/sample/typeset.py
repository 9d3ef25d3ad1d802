"""Sets Japanese text on A4 pages and writes them as a PDF.

The objects are written directly: a benchmark needs 100,000 filings, and the same pages always give the same bytes.
"""

import zlib
from collections.abc import Sequence

LEFT, RIGHT, TOP, BOTTOM, CENTRE = 56, 540, 772, 64, 298
_LEADING = 18
_ROW = 17
_NEVER_FIRST = "、。）」％"

# One of Adobe's standard Japanese fonts, not embedded. CIDs 1–95 are ASCII, set at half width.
_FONT = (
    b"<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font"
    b"/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 4>>"
    b"/DW 1000/W[1 95 500]/FontDescriptor 4 0 R>>]>>"
)
_DESCRIPTOR = (
    b"<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6/FontBBox[-123 -257 1001 910]/ItalicAngle 0"
    b"/Ascent 859/Descent -141/CapHeight 709/StemV 69>>"
)


def width(text: str, size: int) -> int:
    return (2 * len(text) - len(text.encode("ascii", "ignore"))) * size // 2


class Page:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._rules: list[str] = []

    def text(self, x: int, y: int, text: str, size: int = 10) -> None:
        self._texts.append(f"/F {size} Tf 1 0 0 1 {x} {y} Tm<{text.encode('utf-16-be').hex()}>Tj")

    def right(self, x: int, y: int, text: str, size: int = 10) -> None:
        self.text(x - width(text, size), y, text, size)

    def centre(self, y: int, text: str, size: int = 10) -> None:
        self.text(CENTRE - width(text, size) // 2, y, text, size)

    def rule(self, x0: int, y0: int, x1: int, y1: int) -> None:
        self._rules.append(f"{x0} {y0} m {x1} {y1} l S")

    def content(self) -> bytes:
        return "\n".join([".4 w", *self._rules, "BT", *self._texts, "ET"]).encode("ascii")


class Flow:
    """Lines, paragraphs and tables, one below the other, on as many pages as they need."""

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.headings: list[tuple[str, int]] = []  # each with the index of its page
        self.new_page()

    def new_page(self) -> None:
        self.page = Page()
        self.pages.append(self.page)
        self._y = TOP

    def advance(self, height: int = _LEADING, keep: int = 0) -> int:
        """Moves down a line, to a new page unless `keep` more points fit below it, and gives its baseline."""
        if self._y - height - keep < BOTTOM:
            self.new_page()
        self._y -= height
        return self._y

    def line(self, text: str, aside: str = "", indent: int = 0) -> None:
        y = self.advance()
        if text:
            self.page.text(LEFT + indent, y, text)
        if aside:
            self.page.right(RIGHT, y, aside)

    def title(self, text: str) -> None:
        y = self.advance(28)
        self.page.centre(y, text, min(14, (RIGHT - LEFT) // len(text)))
        self.advance(6)

    def heading(self, text: str, listed: bool = True) -> None:
        y = self.advance(26, keep=2 * _LEADING)
        self.page.text(LEFT, y, text)
        if listed:
            self.headings.append((text, len(self.pages) - 1))

    def prose(self, text: str, indent: int = 10) -> None:
        room = RIGHT - LEFT - indent
        for paragraph in text.strip().splitlines():
            first = 10
            while paragraph:
                end = (room - first) // 10
                while end < len(paragraph) and (spare := room - first - width(paragraph[:end], 10)) >= 10:
                    end += spare // 10
                while end < len(paragraph) and paragraph[end] in _NEVER_FIRST:
                    end += 1
                if end < len(paragraph) and paragraph[end - 1] in "（「":
                    end -= 1
                self.line(paragraph[:end], indent=indent + first)
                paragraph, first = paragraph[end:], 0

    def table(self, rows: Sequence[Sequence[str]], label_width: int = 150, ruled: bool = True) -> None:
        """Each row is a label and right-aligned cells. A ruled table stays on one page."""
        columns = len(rows[0]) - 1
        step = (RIGHT - LEFT - label_width) // columns
        edges = [RIGHT - step * n for n in range(columns, -1, -1)]
        top = self.advance(5, keep=_ROW * len(rows) if ruled else 0)
        for label, *cells in rows:
            y = self.advance(_ROW)
            page = self.page
            if label:
                page.text(LEFT + 4, y + 5, label, 9)
            for edge, cell in zip(edges[1:], cells, strict=False):
                if cell:
                    page.right(edge - 4, y + 5, cell, 9)
            if ruled:
                page.rule(LEFT, y, RIGHT, y)
        if ruled:
            page.rule(LEFT, top, RIGHT, top)
            for x in (LEFT, *edges):
                page.rule(x, top, x, y)


def to_pdf(pages: Sequence[Page]) -> bytes:
    kids = b" ".join(b"%d 0 R" % (5 + 2 * n) for n in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%b]/Count %d>>" % (kids, len(pages))]
    objects += [_FONT, _DESCRIPTOR]
    for page in pages:
        stream = zlib.compress(page.content(), 1)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
            % (len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    body = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
    index = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(body))
    return bytes(body) + index + trailer
