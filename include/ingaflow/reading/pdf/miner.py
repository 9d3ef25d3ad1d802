"""The second reader, pdfminer.six: pure Python and slow, with the same result."""

import io
import logging
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from pdfminer.cmapdb import PyUnicodeMap
from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.psexceptions import PSException

from ingaflow.reading.limits import MAX_PAGE_TEXT, MAX_PAGES, Refusal
from ingaflow.reading.pdf.pages import Box, Line, View, lines_of

_WAVE_DASH = 665  # its number in the Adobe-Japan1 character collection

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of every odd colour and font box


@contextmanager
def open_pages(data: bytes) -> Iterator["_Pages"]:
    """The pages of a PDF."""
    try:
        yield _Pages(PDFDocument(PDFParser(io.BytesIO(data))))
    except PDFEncryptionError as error:
        raise Refusal("locked", "the PDF needs a password") from error
    except PSException as error:
        if b"/Encrypt" in data:  # it fails on some encrypted files before it asks for a password
            raise Refusal("locked", "the PDF needs a password") from error
        raise Refusal("unreadable", "the PDF is damaged or cut short") from error


class _Device(PDFPageAggregator):
    def handle_undefined_char(self, font: Any, cid: int) -> str:
        return "\ufffd"

    def paint_path(self, *arguments: Any, **options: Any) -> None:
        """Rules and drawings are not needed."""


class _Fonts(PDFResourceManager):
    def get_font(self, objid: object, spec: Any) -> Any:
        font = super().get_font(objid, spec)
        table = getattr(font, "unicode_map", None)
        if isinstance(table, PyUnicodeMap) and table.cid2unichr.get(_WAVE_DASH) == "〜":
            table.cid2unichr[_WAVE_DASH] = "～"  # as Windows, the filers and PDFium have it
        return font


class _Pages:
    def __init__(self, document: PDFDocument) -> None:
        self._pages = list(islice(PDFPage.create_pages(document), MAX_PAGES + 1))
        self._resources = _Fonts()
        self._read: dict[int, _Page] = {}

    def __len__(self) -> int:
        return len(self._pages)

    def __getitem__(self, index: int) -> "_Page":
        if index not in self._read:
            device = _Device(self._resources)
            PDFPageInterpreter(self._resources, device).process_page(self._pages[index])
            layout = device.get_result()
            characters = list(_characters(layout))
            if len(characters) > MAX_PAGE_TEXT:
                raise Refusal("too_large", f"page {index + 1} has more than {MAX_PAGE_TEXT:,} characters")
            self._read[index] = _Page(characters, (0, layout.height, layout.width, 0))
        return self._read[index]


class _Page:
    def __init__(self, characters: list[LTChar], frame: Box) -> None:
        angles = Counter(round(-math.atan2(c.matrix[1], c.matrix[0]) / (math.pi / 2)) % 4 for c in characters)
        view = View(frame, angles.most_common(1)[0][0] if angles else 0)
        self._lines = lines_of(view.place((c.x0, c.y1, c.x1, c.y0), c.get_text()) for c in characters)
        self.text = "\n".join(line.text for line in self._lines)
        self.height = view.height

    def lines(self) -> list[Line]:
        return self._lines


def _characters(container: LTContainer[Any]) -> Iterator[LTChar]:
    for item in container:
        if isinstance(item, LTChar) and item.get_text().strip():
            yield item
        elif isinstance(item, LTContainer):
            yield from _characters(item)
