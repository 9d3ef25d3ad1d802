"""EDINET API v2: companies' annual and interim reports, a day's list at a time."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from ingaflow.errors import IngaflowError
from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.dates import parse_moment
from ingaflow.japanese.normalize import mend
from ingaflow.records import Arrival, Facts, Kind
from ingaflow.sources.outcomes import EDINET, Outcome, Status
from ingaflow.sources.progress import Progress
from ingaflow.sources.web.failures import FetchError, TooLarge
from ingaflow.sources.web.fetcher import ATTEMPTS, Fetcher
from ingaflow.sources.web.urls import host_of

URL = "https://api.edinet-fsa.go.jp/api/v2"
HORIZON_YEARS = 10
RECENT = timedelta(days=7)  # these days' lists still change, so they are always read again
FAILURES_IN_A_ROW = 3

KINDS: dict[str, Kind] = {
    "120": "annual_report",
    "140": "interim_report",
    "160": "interim_report",
    **dict.fromkeys(("130", "150", "170"), "correction"),
}
_COMPANIES_ORDINANCE = "010"  # funds file type 120 too
_KEPT = ("docID", "secCode", "filerName", "docTypeCode", "docDescription", "submitDateTime", "parentDocID", "xbrlFlag")

Row = dict[str, Any]


class RefusedKey(IngaflowError):
    def __init__(self) -> None:
        super().__init__("EDINET refused the key (401): check INGAFLOW_EDINET_KEY; a key lapses after two years unused")


def horizon(today: date) -> date:
    """The first day that EDINET still lists."""
    return date(today.year - HORIZON_YEARS, today.month, 1) + timedelta(days=today.day - 1)


class Edinet:
    """One pass. `codes` are the companies wanted; none means every listed company."""

    def __init__(self, fetcher: Fetcher, progress: Progress, url: str, key: str, codes: Collection[str], today: date):
        self._fetcher, self._progress, self._url, self._key = fetcher, progress, url.rstrip("/"), key
        self._codes, self._today = set(codes), today
        self._selection = hashlib.sha256(" ".join(sorted(codes)).encode()).hexdigest()[:8]
        state = progress.load("edinet/days")
        self._done: dict[str, str] = state.get("done", {})  # day → the selection for which it is finished
        self._owed = set(state.get("owed", ()))  # days that failed
        self._gap: list[str] = state.get("gap", [])  # the first and last day asked for beyond the horizon
        self._reached: str | None = state.get("reached")  # where the routine passes have got to
        self._shards: dict[str, dict[str, Row]] = {}
        self._stored = 0
        self._failures: list[tuple[str, FetchError]] = []

    def collect(self, since: date | None, until: date | None, usual: timedelta, routine: bool) -> Outcome:
        """Without `since`, go back by `usual`. A routine pass also makes up for the days since the last one."""
        last = min(until or self._today, self._today)
        first = since or last - usual
        routine = routine and not since and not until
        if routine and self._reached:
            first = min(first, date.fromisoformat(self._reached))
        days = {first + timedelta(days=offset) for offset in range((last - first).days + 1)}
        days |= set(map(date.fromisoformat, self._owed)) if routine else set()
        in_a_row = 0
        for day in sorted(days):
            if in_a_row >= FAILURES_IN_A_ROW:
                self._owed |= {day.isoformat()} if self._is_open(day) else set()
            elif day < horizon(self._today):
                self._miss(day)
            elif self._is_open(day):
                in_a_row = 0 if self._day(day) else in_a_row + 1
                self._post()
        self._reached = last.isoformat() if routine else self._reached
        self._post()
        return Outcome(EDINET, EDINET, self._url, *self._verdict(in_a_row), self._stored)

    def _is_open(self, day: date) -> bool:
        return self._done.get(day.isoformat()) != self._selection

    def _miss(self, day: date) -> None:
        self._owed.discard(day.isoformat())
        if day.isoformat() not in self._done:
            known = [*self._gap, day.isoformat()]
            self._gap = [min(known), max(known)]

    def _day(self, day: date) -> bool:
        """Take a day's reports. Returns whether its list could be read."""
        name, failures = day.isoformat(), len(self._failures)
        self._owed.add(name)
        try:
            rows = _rows(self._ask(f"documents.json?date={name}&type=2"))
        except FetchError as error:
            if error.status == "changed" and day - horizon(self._today) < RECENT:
                self._miss(day)
                return True
            self._failures.append((f"the list of {name}", error))
            return False
        down = 0
        for row in rows:
            try:
                self._take(row, name)
                down = 0
            except FetchError as error:
                self._failures.append((f"{row['docID']} of {name}", error))
                if (down := down + (error.status == "down")) >= FAILURES_IN_A_ROW:
                    return False
        if len(self._failures) == failures:
            self._owed.discard(name)
            if self._today - day > RECENT:
                self._done[name] = self._selection
        return True

    def _take(self, row: Row, day: str) -> None:
        if row.get("withdrawalStatus") == "1":  # the notice, which names its target
            return self._withdraw(row.get("parentDocID") or "", day, True)
        if row.get("withdrawalStatus") == "2" or row.get("disclosureStatus") in ("1", "2"):
            return self._withdraw(row["docID"], day, True)
        if row.get("disclosureStatus") == "3":
            self._withdraw(row["docID"], day, False)
        code = parse_code(str(row.get("secCode") or ""))
        is_report = row.get("docTypeCode") in KINDS and row.get("ordinanceCode") in (_COMPANIES_ORDINANCE, None)
        if not (is_report and code) or row.get("legalStatus") == "0" or (self._codes and code not in self._codes):
            return None
        kept, known = {name: row.get(name) for name in _KEPT}, self._known(row["docID"])
        if known is None:
            self._download(kept, has_pdf=row.get("pdfFlag") == "1")
        elif row.get("docInfoEditStatus") in ("1", "2") and {**known, **kept} != known:
            self._renote({**known, **kept})
        return None

    def _download(self, row: Row, has_pdf: bool) -> None:
        arrival, raw = self._arrival(row), self._progress.raw
        if raw.is_forgotten(EDINET, arrival.origin) or not (row["xbrlFlag"] == "1" or has_pdf):
            return
        try:
            body = self._ask(arrival.origin.removeprefix(f"{self._url}/"))
        except TooLarge as error:
            raw.refuse(arrival, "too_large", str(error))
            self._remember(row)
            return
        if not body.startswith((b"PK", b"%PDF")):
            raise FetchError("down", "EDINET sent something else in place of the file, as during maintenance")
        sha256 = raw.add(body, arrival)
        self._stored += sha256 is not None
        self._remember({**row, "sha256": sha256, "size": len(body)})

    def _withdraw(self, identifier: str, day: str, withdrawn: bool) -> None:
        """Days may be read in any order, so the latest event stands."""
        known = self._known(identifier)
        if known and day >= known.get("event_on", "") and known.get("withdrawn", False) != withdrawn:
            self._renote({**known, "withdrawn": withdrawn, "event_on": day})
        elif known and day > known.get("event_on", ""):
            self._remember({**known, "event_on": day})

    def _renote(self, row: Row) -> None:
        arrival = self._arrival(row)
        if row.get("sha256") and not self._progress.raw.is_forgotten(EDINET, arrival.origin):
            self._progress.raw.note(row["sha256"], arrival, row["size"])
        self._remember(row)

    def _arrival(self, row: Row) -> Arrival:
        form, suffix = (1, "zip") if row["xbrlFlag"] == "1" else (2, "pdf")
        origin = f"{self._url}/documents/{row['docID']}?type={form}"
        moment, kind = parse_moment(row["submitDateTime"] or ""), KINDS[row["docTypeCode"]]
        facts = Facts(
            kind=kind,
            company_code=parse_code(str(row["secCode"])),
            url=origin,
            source_id=row["docID"],
            corrects=row["parentDocID"] if kind == "correction" else None,
            withdrawn=row.get("withdrawn") or None,
            published_on=moment,
        )
        if isinstance(moment, datetime):
            facts = replace(facts, published_on=moment.date(), published_at=moment)
        title, name = (mend(row[key]) if row[key] else None for key in ("docDescription", "filerName"))
        return Arrival(EDINET, origin, f"{row['docID']}.{suffix}", facts, Facts(title=title, company_name=name))

    def _ask(self, path: str) -> bytes:
        """EDINET reports most errors as HTTP 200 with a JSON body."""
        for attempt in range(ATTEMPTS):
            try:
                body = self._fetcher.get(
                    f"{self._url}/{path}", "listed", robots=False, secret={"Subscription-Key": self._key}
                ).body
            except FetchError as error:
                raise RefusedKey() if error.code == 401 else error from None
            code, message = _error_in(body)
            if code == "200":
                return body
            if code == "401":
                raise RefusedKey
            status: Any = "down" if code == "429" or code.startswith("5") else "changed" if code == "404" else "blocked"
            failure = FetchError(status, f"EDINET answered {code} {message}".replace(self._key, "***")[:200].strip())
            if status != "down":
                break
            self._fetcher.pace.host(host_of(self._url)).rest(self._fetcher.pace.delay * 10 * (attempt + 1))
        raise failure

    def _known(self, identifier: str) -> Row | None:
        return self._shard(identifier).get(identifier) if _is_identifier(identifier) else None

    def _shard(self, identifier: str) -> dict[str, Row]:
        # Ids are handed out in order, so a day touches few of these files.
        if identifier[:6] not in self._shards:
            self._shards[identifier[:6]] = self._progress.load(f"edinet/{identifier[:6]}")
        return self._shards[identifier[:6]]

    def _remember(self, row: Row) -> None:
        shard = self._shard(row["docID"])
        shard[row["docID"]] = row
        self._progress.post(f"edinet/{row['docID'][:6]}", dict(shard))

    def _post(self) -> None:
        state = {"done": dict(self._done), "owed": sorted(self._owed), "gap": self._gap, "reached": self._reached}
        self._progress.post("edinet/days", state)

    def _verdict(self, in_a_row: int) -> tuple[Status, str | None]:
        notes: list[str] = []
        status: Status = "gap" if self._gap else "ok"
        if self._failures:
            (what, error), more = self._failures[0], len(self._failures) - 1
            notes.append(f"{what}: {error}" + (f" (and {more} more)" if more else ""))
            status = error.status if in_a_row and not self._stored else "partial"
        if self._gap:
            notes.append(f"gap from {self._gap[0]} to {self._gap[1]}: EDINET keeps only {HORIZON_YEARS} years")
        return status, "; ".join(notes) or None


def _is_identifier(value: object) -> bool:
    return isinstance(value, str) and value.isascii() and value.isalnum()


def _error_in(body: bytes) -> tuple[str, str]:
    """The status in a small JSON body, in either of its two shapes; "200" for anything else."""
    try:
        answer = json.loads(body) if len(body) < 10_000 else {}
        said = answer.get("metadata") or answer
        return str(said.get("status") or said.get("StatusCode") or said.get("statusCode") or 200), said.get(
            "message", ""
        )
    except (ValueError, AttributeError):
        return "200", ""


def _rows(body: bytes) -> Iterator[Row]:
    try:
        rows = list(json.loads(body)["results"])
    except (ValueError, KeyError, TypeError):
        raise FetchError("down", "EDINET sent something else in place of the list, as during maintenance") from None
    return (row for row in rows if isinstance(row, dict) and _is_identifier(row.get("docID")))
