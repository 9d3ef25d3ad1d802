"""Decides what a downloaded document is, and puts the wanted ones in the raw store."""

import hashlib
from collections.abc import Callable
from datetime import date

from ingaflow.japanese.normalize import fold
from ingaflow.lake.raw import RawStore
from ingaflow.records import Arrival, Company, Document, Facts, Kind
from ingaflow.sources.outcomes import SITE
from ingaflow.sources.site.leads import Lead
from ingaflow.sources.site.memory import FILINGS, Memory, SeenFile
from ingaflow.sources.web.fetcher import Response
from ingaflow.sources.web.urls import name_of

Cover = Callable[[bytes], Document]


def is_pdf(body: bytes) -> bool:
    return b"%PDF-" in body[:1024]


class Shelf:
    """One company's documents."""

    def __init__(self, company: Company, memory: Memory, raw: RawStore, cover: Cover) -> None:
        self.stored = 0
        self._company, self._memory, self._raw, self._cover = company, memory, raw, cover
        self._by_checksum = {file.sha256: file for file in memory.files.values()}

    def take(self, lead: Lead, response: Response, as_product: bool = False) -> SeenFile:
        sha256 = hashlib.sha256(response.body).hexdigest()
        if known := self._by_checksum.get(sha256):
            kind, day = known.kind, known.day
        else:
            kind, day, facts, hints = self._judge(lead, response.body, as_product)
            if kind != "other" and self._raw.add(response.body, self._arrival(lead, facts, hints, response.body)):
                self.stored += 1
        seen = self._memory.files[lead.key] = self._by_checksum[sha256] = SeenFile(
            kind, sha256, day, response.validators
        )
        return seen

    def refuse(self, lead: Lead, reason: str) -> None:
        """Record a filing that is too large to keep, and do not ask for it again."""
        self._raw.refuse(self._arrival(lead, None, None, b"%PDF-"), "too_large", reason)
        self._memory.files[lead.key] = SeenFile("unreadable", day=lead.day)

    def _judge(self, lead: Lead, body: bytes, as_product: bool) -> tuple[str, str | None, Kind | None, Kind | None]:
        """Its kind and day for the memory, the kind that we assert, and the kind that we only suggest."""
        if as_product:
            return "product_page", None, "product_page", None
        if is_pdf(body):
            cover = self._cover(body)
            if cover.kind in FILINGS:
                self._note_period(cover)
                return cover.kind, cover.published_on.isoformat() if cover.published_on else lead.day, None, None
            if cover.status != "ok" and (lead.promised or lead.role == "file"):
                # Kept all the same, so that `documents` shows it with the reason.
                title = fold(lead.title)
                return "unreadable", lead.day, None, "tanshin" if "短信" in title and "訂正" not in title else None
        if lead.role == "release":
            return "news", lead.day, "news", None
        return "other", None, None, None

    def _note_period(self, cover: Document) -> None:
        memory = self._memory
        is_own = cover.kind == "tanshin" and cover.company_code in (None, self._company.code)
        if is_own and cover.published_on and cover.published_on > (memory.last_tanshin_on or date.min):
            memory.last_tanshin_on = cover.published_on
            memory.fiscal_year_end = cover.fiscal_year_end or memory.fiscal_year_end

    def _arrival(self, lead: Lead, asserted: Kind | None, suggested: Kind | None, body: bytes) -> Arrival:
        hints = Facts(
            kind=suggested,
            title=lead.title if len(lead.title) > len("PDF") else None,
            company_code=self._company.code,
            company_name=self._company.name,
            published_on=date.fromisoformat(lead.day) if lead.day else None,
        )
        name = name_of(lead.url)
        suffixes = (".pdf",) if is_pdf(body) else (".html", ".htm")
        name += "" if name.lower().endswith(suffixes) else suffixes[0]
        return Arrival(SITE, lead.url, name, Facts(kind=asserted, url=lead.url), hints)
