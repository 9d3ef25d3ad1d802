"""Where a company's filings were, so that the next pass asks for little and downloads nothing twice."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any

from ingaflow.sources.site.leads import Lead
from ingaflow.sources.site.relevance import SURE

FILINGS = ("tanshin", "correction", "forecast_revision", "unreadable")
RECENT = timedelta(days=400)  # a page with a document this near the newest one is likely to get the next


@dataclass(frozen=True)
class SeenPage:
    lead: Lead
    validators: dict[str, str]
    documents: dict[str, str]  # the key of each document that it lists → that lead's `period`
    fruitful: bool  # whether it listed something that no earlier page did


@dataclass(frozen=True)
class SeenFile:
    kind: str  # one of FILINGS, "news", "product_page", or "other" for what was looked at and not kept
    sha256: str = ""
    day: str | None = None
    validators: dict[str, str] = field(default_factory=dict)


@dataclass
class Memory:
    asked: str = ""  # the list's row; when it changes, the site is explored again
    pages: dict[str, SeenPage] = field(default_factory=dict)  # by the lead's key
    files: dict[str, SeenFile] = field(default_factory=dict)
    pending: list[Lead] = field(default_factory=list)  # failed, or left when a limit or a kill ended the pass
    explored_on: date | None = None
    visited_on: date | None = None
    completed_at: datetime | None = None  # the last full pass that left nothing for a retry to gain
    last_tanshin_on: date | None = None
    fiscal_year_end: date | None = None

    @classmethod
    def from_json(cls, state: dict[str, Any]) -> "Memory":
        if not state:
            return cls()
        days = ("explored_on", "visited_on", "last_tanshin_on", "fiscal_year_end")
        return cls(
            state["asked"],
            {key: SeenPage(**{**page, "lead": Lead(**page["lead"])}) for key, page in state["pages"].items()},
            {key: SeenFile(**file) for key, file in state["files"].items()},
            [Lead(**lead) for lead in state["pending"]],
            completed_at=state["completed_at"] and datetime.fromisoformat(state["completed_at"]),
            **{name: state[name] and date.fromisoformat(state[name]) for name in days},
        )

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "pages": {key: {**vars(page), "lead": vars(page.lead)} for key, page in self.pages.items()},
            "files": {key: vars(file) for key, file in self.files.items()},
            "pending": [vars(lead) for lead in self.pending],
        }

    def completed_within(self, span: timedelta) -> bool:
        return self.completed_at is not None and datetime.now(UTC) - self.completed_at < span

    def filings_on(self, page: SeenPage) -> int:
        return sum(key in self.files and self.files[key].kind in FILINGS for key in page.documents)

    @property
    def lists_filings(self) -> bool:
        return any(map(self.filings_on, self.pages.values()))

    def watched(self, thorough: bool) -> list[Lead]:
        """The pages on which a new document would show. `thorough` adds the IR menus and the way to them."""
        days = [file.day for file in self.files.values() if file.day]
        newest = self.last_tanshin_on or (date.fromisoformat(max(days)) if days else date.min + RECENT)
        horizon = (newest - RECENT).isoformat()
        by_url = {page.lead.url: page.lead for page in self.pages.values()}
        chosen: dict[str, Lead] = {}
        for page in self.pages.values():
            kept = [file for key in page.documents if (file := self.files.get(key)) and file.kind != "other"]
            dated = [file.day for file in kept if file.day]
            is_recent = bool(kept) and (not dated or max(dated) >= horizon)
            is_menu = page.lead.role == "page" and page.lead.priority >= SURE and not page.lead.branch
            lead = page.lead if is_recent or (thorough and is_menu) else None
            while lead and lead.key not in chosen:
                chosen[lead.key] = lead
                lead = by_url.get(lead.parent or "") if thorough or lead.branch else None
        return list(chosen.values())
