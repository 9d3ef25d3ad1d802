"""The font that PDFium uses for a Japanese font that a PDF names but does not embed, as older filings do.

PDFium drops text whose glyphs have no extent, so on a machine with no Japanese font it loses characters; on one that
has such a font, loading it takes longer than reading the filing. box.ttf, made for this project, draws every character
as one rectangle. The setting holds for the whole process.
"""

import ctypes
from importlib.resources import files
from typing import Any

import pypdfium2.raw as pdfium

_FONT = files(__package__).joinpath("box.ttf").read_bytes()
_INFO = pdfium.FPDF_SYSFONTINFO(version=1)  # PDFium keeps a pointer to this
_HANDLE = 1


def use_stand_in_font() -> None:
    """Makes PDFium ask this module for fonts, and not the machine."""
    types = dict(_INFO._fields_)
    _INFO.MapFont = types["MapFont"](_map_font)
    _INFO.GetFontData = types["GetFontData"](_font_data)
    pdfium.FPDF_SetSystemFontInfo(_INFO)


def _map_font(info: Any, weight: int, italic: int, charset: int, pitch: int, face: Any, exact: Any) -> int | None:
    """PDFium has Latin and symbol fonts of its own."""
    return None if charset in (pdfium.FXFONT_ANSI_CHARSET, pdfium.FXFONT_SYMBOL_CHARSET) else _HANDLE


def _font_data(info: Any, handle: int, table: int, buffer: Any, size: int) -> int:
    if table:  # only the whole file is offered
        return 0
    if buffer and size >= len(_FONT):
        ctypes.memmove(buffer, _FONT, len(_FONT))
    return len(_FONT)
