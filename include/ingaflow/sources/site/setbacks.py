"""The requests of one visit that failed: which of them matter, and which are tried again."""

from collections import Counter
from dataclasses import replace

from ingaflow.sources.outcomes import Status
from ingaflow.sources.site import vendors
from ingaflow.sources.site.leads import Lead
from ingaflow.sources.site.relevance import GUESSED_LIST, STRONG
from ingaflow.sources.web.failures import FetchError
from ingaflow.sources.web.urls import host_of

DEAD_LINK_TRIES = 3  # passes
DOWN_IN_A_ROW = 5


class Setbacks:
    def __init__(self) -> None:
        self.failed: dict[str, tuple[Lead, FetchError]] = {}
        self._down: Counter[str] = Counter()

    def add(self, lead: Lead, error: FetchError) -> None:
        self._down[host_of(lead.url)] += error.status == "down"
        if _loses_something(lead, error) or (lead.role == "page" and lead.priority >= STRONG):
            self.failed[lead.key] = lead, error

    def answered(self, lead: Lead) -> None:
        del self._down[host_of(lead.url)]

    def gave_up_on(self, lead: Lead) -> bool:
        """Whether the lead's host has failed so often that it is not asked again in this visit."""
        return self._down[host_of(lead.url)] >= DOWN_IN_A_ROW

    def retries(self) -> list[Lead]:
        return [
            replace(lead, tries=lead.tries + 1)
            for lead, error in self.failed.values()
            if _loses_something(lead, error) and (error.status != "changed" or lead.tries + 1 < DEAD_LINK_TRIES)
        ]

    @property
    def is_outage(self) -> bool:
        """Whether trying again soon may gain something. Old archives link to hosts that are gone for good."""
        return any(
            error.status == "down" and lead.tries < DEAD_LINK_TRIES and _loses_something(lead, error)
            for lead, error in self.failed.values()
        )

    def worst(self, found_filings: bool) -> tuple[Status, str] | None:
        """Once the filings are found, a dead link in a menu is the site's own affair."""
        failed = [failure for failure in self.failed.values() if not found_filings or _loses_something(*failure)]
        if not failed:
            return None
        lead, error = min(failed, key=lambda failure: (failure[0].parent is not None, -failure[0].priority))
        return error.status, f"{lead.url}: {error}" + (f" (and {len(failed) - 1} more)" if failed[1:] else "")


def _loses_something(lead: Lead, error: FetchError) -> bool:
    is_wanted = lead.promised or lead.is_item or (lead.role == "script" and vendors.is_list(lead.url))
    is_outage = error.status == "down" and lead.priority >= GUESSED_LIST and (error.code is not None or not lead.away)
    return lead.parent is None or is_wanted or is_outage
