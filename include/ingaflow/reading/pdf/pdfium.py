"""The default reader. It asks PDFium for a page's whole text, and for the boxes of only a few characters a line."""

import ctypes
import math
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from threading import Lock
from typing import Any

import pypdfium2.raw as pdfium

from ingaflow.reading.limits import MAX_PAGE_TEXT, Refusal
from ingaflow.reading.pdf.pages import CELL_GAP, Line, View, in_rows, lines_of
from ingaflow.reading.pdf.stand_in import use_stand_in_font

_LOCK = Lock()  # PDFium is not thread-safe, even across documents
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_WORD = re.compile(r"\S+")
_KANJI = re.compile(r"[一-龥]")
_KANA = re.compile(r"[ぁ-ん]")
_STUTTER = re.compile(r"([^ -~]{2,20}) \1|([一-龥ぁ-ん])\2\2")
_FOUR_FLOATS: Callable[[Any], Any] = struct.Struct("4f").unpack


use_stand_in_font()


@contextmanager
def open_pages(data: bytes) -> Iterator["_Pages"]:
    """The pages of a PDF. Other threads wait until it is closed."""
    with _LOCK:
        handle = pdfium.FPDF_LoadMemDocument64(data, len(data), None)
        if not handle:
            if pdfium.FPDF_GetLastError() in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise Refusal("locked", "the PDF needs a password")
            raise Refusal("unreadable", "the PDF is damaged or cut short")
        pages = _Pages(handle)
        try:
            yield pages
        finally:
            pages.close()


class _Pages:
    _KEPT = 12  # pages that stay open

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._open: dict[int, _Page] = {}

    def __len__(self) -> int:
        return int(pdfium.FPDF_GetPageCount(self._handle))

    def __getitem__(self, index: int) -> "_Page":
        if index not in self._open:
            if len(self._open) == self._KEPT:
                self._open.pop(next(iter(self._open))).close()
            self._open[index] = _Page(self._handle, index)
        return self._open[index]

    def close(self) -> None:
        for page in self._open.values():
            page.close()
        pdfium.FPDF_CloseDocument(self._handle)


class _Page:
    def __init__(self, document: Any, index: int) -> None:
        self._page = pdfium.FPDF_LoadPage(document, index)
        if not self._page:
            raise Refusal("unreadable", f"page {index + 1} of the PDF is damaged")
        self._characters = pdfium.FPDFText_LoadPage(self._page)
        count = max(pdfium.FPDFText_CountChars(self._characters), 0)
        if count > MAX_PAGE_TEXT:
            self.close()
            raise Refusal("too_large", f"page {index + 1} has more than {MAX_PAGE_TEXT:,} characters")
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = max(pdfium.FPDFText_GetText(self._characters, 0, count, buffer) - 1, 0)
        # PDFium writes U+FFFE for a hyphen at the end of a line, and leaves the line break out.
        self.text = bytes(buffer)[: 2 * length].decode("utf-16-le", "replace").replace("\ufffe", "-")
        self._aligned = len(self.text) == count
        self._rectangle = pdfium.FS_RECTF()
        pdfium.FPDF_GetPageBoundingBox(self._page, self._rectangle)
        self._view = View(_FOUR_FLOATS(self._rectangle), self._quarter_turns(count))
        self.height = self._view.height

    def close(self) -> None:
        pdfium.FPDFText_ClosePage(self._characters)
        pdfium.FPDF_ClosePage(self._page)

    def lines(self) -> list[Line]:
        places: dict[Line, range] = {}
        exact: list[range] = []  # stretches that are placed character by character
        for match in _LINE.finditer(self.text):
            for start, end in self._cells(match):
                line = self._line(start, end)
                if line and not (" " in line.text and _STUTTER.search(line.text)):
                    places[line] = range(start, end)
                else:
                    exact.append(range(start, end))
        for row in in_rows(places):
            if len(row) > 1 and any(b.left < a.right - 0.7 * a.size for a, b in pairwise(row)):
                exact.extend(places.pop(line) for line in row)  # drawn in passes, a font at a time
        characters = (self._character(i) for stretch in exact for i in stretch if not self.text[i].isspace())
        return [*places, *lines_of(characters)]

    def _cells(self, line: re.Match[str]) -> Iterator[tuple[int, int]]:
        """A line cut at its wide gaps. Rows of figures are left whole, since no prose is lost in them."""
        start = line.start()
        if (" " in line[0] or "\u3000" in line[0]) and len(_KANA.findall(line[0])) > 1:
            for before, after in pairwise(_WORD.finditer(self.text, *line.span())):
                a, b = self._character(before.end() - 1), self._character(after.start())
                if b.left - a.right > CELL_GAP * max(a.size, b.size):
                    yield start, before.end()
                    start = after.start()
        yield start, line.end()

    def _line(self, start: int, end: int) -> Line | None:
        """None unless the text runs straight from its first character to its last, at its natural width or more."""
        first, last = self._character(start), self._character(end - 1)
        text = self.text[start:end]
        size = first.size
        if kanji := _KANJI.search(text):
            model = self._character(start + kanji.start()) if kanji.start() else first
            size = model.right - model.left or size
        full_width = (len(text.encode(errors="replace")) - len(text)) // 2
        if abs(last.y - first.y) > 0.7 * size or last.right - first.left < 0.7 * full_width * size:
            return None
        return Line((first.y + last.y) / 2, first.left, last.right, size, text)

    def _character(self, place: int) -> Line:
        index = place
        if not self._aligned:
            units = len(self.text[:place].encode("utf-16-le")) // 2
            index = pdfium.FPDFText_GetCharIndexFromTextIndex(self._characters, units)
        pdfium.FPDFText_GetLooseCharBox(self._characters, index, self._rectangle)
        return self._view.place(_FOUR_FLOATS(self._rectangle), self.text[place])

    def _quarter_turns(self, count: int) -> int:
        """How far most of the text is turned clockwise."""
        angles = (pdfium.FPDFText_GetCharAngle(self._characters, count * step // 8) for step in range(1, 8))
        turns = [round(max(angle, 0) / (math.pi / 2)) % 4 for angle in angles if math.isfinite(angle)]
        return max(turns, key=turns.count, default=0)
