"""A PDF as a document: its cover says what it is, and that decides which pages are read."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import dropwhile, takewhile

from ingaflow.japanese.dates import parse_date
from ingaflow.japanese.normalize import mend, tight
from ingaflow.reading.blocks import Block, has_ended
from ingaflow.reading.covers import read_cover, read_running_header, with_period
from ingaflow.reading.limits import MAX_PAGES, Refusal
from ingaflow.reading.narrative import narrative, prose
from ingaflow.reading.pdf.layout import Layout, rows_of
from ingaflow.reading.pdf.pages import Page, Pages
from ingaflow.reading.pdf.tanshin import LEADER, SUMMARY_PAGES, tanshin_blocks
from ingaflow.records import Document, Kind, Sentence

_NOTICE_PAGES = 30  # before an attached filing, at most
_COVER = re.compile("上場取引所|上場会社名|登録銘柄|【提出書類】")
_RESULTS_OF = re.compile(r"業績\s*[(（].*日")
_EXPECTED = re.compile(
    r"[\s!-~\u2010-\u203b\u2190-\u2193\u2460-\u2473\u2500-\u25ef\u2e80-\u2fdf\u3000-\u30ff\u4e00-\u9fff\uff01-\uff9f]+"
)
_CHAPTER = re.compile(r"\s*(?:第?\s*\d{1,2}|第.部)\s*【(.+?)】")
_WANTED_CHAPTER = re.compile("事業等のリスク|業績等の概要|キャッシュ・フローの状況の分析|経営成績の分析")
_PAST_CHAPTERS = re.compile("設備の状況|提出会社の状況|経理の状況")


def read_pdf(document: Document, data: bytes, reader: str, kind: Kind | None, *, cover_only: bool = False) -> Document:
    """`document` with what the PDF says. Raises Refusal when it cannot be opened."""
    with _open(data, reader) as pages:
        if len(pages) > MAX_PAGES:
            raise Refusal("too_large", f"the PDF has more than {MAX_PAGES:,} pages")
        if not len(pages):
            raise Refusal("unreadable", "the PDF has no pages")
        first = next((index for index in range(min(len(pages), SUMMARY_PAGES)) if pages[index].text.strip()), None)
        if first is None:
            raise Refusal("no_text", "the pages are images, with no text; run OCR on the file first")
        if _is_garbled(pages[first].text):
            raise Refusal("garbled", "the PDF's fonts do not say which characters they draw; run OCR on the file first")
        document = _cover(document, pages[first])
        if first and document.kind == "other":
            document = read_running_header(document, rows_of(pages[first])[:2])
        start = first
        if document.kind == "correction" or kind == "correction":
            document, start = _with_attached(document, pages, first)
        if kind and kind != document.kind:
            document = (
                with_period(replace(document, kind=kind)) if document.kind == "other" else replace(document, kind=kind)
            )
        if cover_only:
            return document
        sentences = _sentences(document, pages, start, attached=start > first)
        return (
            replace(document, sentences=tuple(sentences)) if sentences else _without_sentences(document, pages, first)
        )


def _open(data: bytes, reader: str) -> AbstractContextManager[Pages]:
    if reader == "pdfminer":
        from ingaflow.reading.pdf import miner

        return miner.open_pages(data)
    from ingaflow.reading.pdf import pdfium

    return pdfium.open_pages(data)


def _cover(document: Document, page: Page) -> Document:
    """Most covers are drawn in reading order, title then date, and need no layout."""
    rows = [row for row in page.text.splitlines() if row.strip()]
    drawn = read_cover(document, [*rows[:5], *[row for row in rows if _RESULTS_OF.search(row)][:1]])
    in_order = len(rows) > 1 and drawn.published_on and parse_date(rows[1]) == drawn.published_on
    if (
        in_order
        and drawn.kind == "tanshin"
        and drawn.company_code
        and drawn.period_start
        and "会社" in (drawn.company_name or "")
    ):
        return drawn
    return read_cover(document, rows_of(page))


def _is_garbled(text: str) -> bool:
    """Fonts with no character map give letters from any script, or none, where the Japanese should be."""
    text = text[:1500]
    odd = len(_EXPECTED.sub("", text))
    return odd > 5 and odd * 4 > len(re.sub(r"[\s\d,.()%-]+", "", text))


def _without_sentences(document: Document, pages: Pages, first: int) -> Document:
    """The true status of a file whose cover is text, but whose other pages may be garbled or scanned."""
    texts = [pages[index].text for index in range(first + 1, min(len(pages), first + 6))]
    if 2 * sum(map(_is_garbled, texts)) > len(texts):
        return replace(document, status="garbled", reason="the fonts after the cover do not say what they draw")
    if document.kind == "tanshin" and len(texts) > 1 and not any(len(text) > 60 or "。" in text for text in texts):
        return replace(document, status="no_text", reason="the pages after the cover are images, with no text")
    return document


def _with_attached(notice: Document, pages: Pages, first: int) -> tuple[Document, int]:
    """A correction with the code and period of the filing attached to it, and the page on which that starts."""
    for index in range(first + 1, min(len(pages), _NOTICE_PAGES)):
        if not _COVER.search(tight(pages[index].text)):
            continue
        filing = _cover(notice, pages[index])
        if filing.kind != "other" and filing.fiscal_year_end:
            return replace(
                filing,
                kind="correction",
                title=notice.title,
                published_on=notice.published_on,
                date_source=notice.date_source,
                company_code=filing.company_code or notice.company_code,
                company_name=filing.company_name or notice.company_name,
            ), index
    return notice, first


def _sentences(document: Document, pages: Pages, start: int, attached: bool) -> list[Sentence]:
    cover = tight(pages[start].text)
    if document.kind in ("annual_report", "interim_report") or (document.kind != "other" and "【提出書類】" in cover):
        chapters = narrative(_chapters(pages, start))
        if chapters or document.kind != "correction":
            return chapters or narrative(_blocks(pages, start + 1))
    if document.kind == "tanshin" or (document.kind == "correction" and (attached or _is_reissue(cover))):
        return narrative(tanshin_blocks(pages, start, document.period_end))
    if document.kind == "correction":
        return narrative(_corrected(_blocks(pages, start)))
    if document.kind == "forecast_revision":
        return narrative(_reasons(_blocks(pages, start)), "outlook")
    return [] if document.kind == "product_page" else prose(_blocks(pages, start))


def _is_reissue(cover: str) -> bool:
    """Whether a correction is the whole filing again, under a new title and with no notice before it."""
    return bool(_COVER.search(cover)) and "各位" not in cover and "百万円" in cover


def _blocks(pages: Pages, start: int) -> Iterator[Block]:
    layout = Layout()
    for index in range(start, len(pages)):
        yield from layout.blocks(pages[index], index + 1)


def _chapters(pages: Pages, start: int) -> Iterator[Block]:
    """The risks and the management's analysis of a statutory report."""
    layout = Layout()
    wanted = seen = False
    for index in range(start + 1, len(pages)):
        page = pages[index]
        if not wanted and not (_WANTED_CHAPTER.search(tight(page.text)) and not LEADER.search(page.text)):
            if seen and _PAST_CHAPTERS.search(" ".join(re.findall("【.+?】", page.text))):
                return
            continue
        for block in layout.blocks(page, index + 1):
            if chapter := _CHAPTER.match(block.text):
                if seen and _PAST_CHAPTERS.search(chapter[1]):
                    return
                wanted = bool(_WANTED_CHAPTER.search(tight(chapter[1])))
                seen = seen or wanted
            if wanted:
                yield block


def _reasons(blocks: Iterator[Block]) -> Iterator[Block]:
    """A notice's blocks between its letterhead and the closing 以上."""
    body = dropwhile(lambda block: not has_ended(block.text), blocks)
    return takewhile(lambda block: tight(block.text) != "以上", body)


def _corrected(blocks: Iterator[Block]) -> Iterator[Block]:
    """Of a notice with no filing attached, the passages marked 訂正後 and the headings that say where they belong."""
    after = False
    for block in blocks:
        text = tight(block.text)
        if label := re.match(
            r"[【(<\[〔《]?(?:(訂正後|修正後|変更後|正)|訂正前|修正前|変更前|誤)(?:[】)>\]〕》:]|$)", text
        ):
            after = bool(label[1])
            if after and "。" in text:
                yield block._replace(text=mend(block.text).strip()[len(label[0]) :])
        elif re.search("(?:訂正|修正)の?(?:理由|経緯)$|^以上$", text):
            after = False
        elif after or "。" not in text:
            yield block
