"""TDnet's and EDINET's XBRL: zips, and a summary page alone."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from html import unescape

from ingaflow.japanese.codes import parse_code
from ingaflow.japanese.dates import parse_date
from ingaflow.japanese.normalize import normalize
from ingaflow.reading.blocks import Block
from ingaflow.reading.covers import kind_of, statutory_kind, with_period
from ingaflow.reading.limits import MAX_MARKUP, MAX_MEMBERS, MAX_UNPACKED, Refusal, check_size
from ingaflow.reading.markup import blocks_of, page_text, parse
from ingaflow.reading.narrative import narrative
from ingaflow.reading.pages import read_attachment
from ingaflow.records import Document, Kind, Section

# The management's analysis has had three names. Whole names are matched: other elements end in the same words.
_NARRATIVE: dict[str, Section] = {
    "OverviewOfBusinessResultsTextBlock": "results",
    "BusinessRisksTextBlock": "risks",
    "AnalysisOfFinancialPositionOperatingResultsAndCashFlowsTextBlock": "results",
    "ManagementAnalysisOfFinancialPositionOperatingResultsAndCashFlowsTextBlock": "results",
}
_HAS_NARRATIVE = re.compile(rf":(?:{'|'.join(_NARRATIVE)})[\"']".encode())
_QUARTERS = {"Q1": 1, "Q2": 2, "HY": 2, "Q3": 3, "FY": 4}
_INSTANCE_FACT = re.compile(r"<(?:jp\w+_cor):(\w+(?:DEI|CoverPage))\b[^<>]*>([^<]*)<")


def is_summary(text: str) -> bool:
    """Whether a page is inline XBRL that describes a filing."""
    return bool(re.search(r"name=[\"'](?:tse-\w+-t:DocumentName|jpdei_cor:)", text))


def read_zip(document: Document, archive: zipfile.ZipFile, kind: Kind | None) -> Document:
    """`document` with what a TDnet or EDINET zip says."""
    members = _Members(archive)
    summary = members.named(r"tse-\w{4}(?:\w\ws[my])?-[^/]*ixbrl\.htm$|0000000_header[^/]*ixbrl\.htm$")
    attachment = members.named(r"qualitative\.html?$")
    instance = members.named(r"(?:^|/)jpcrp[^/]*\.xbrl$")
    if summary:
        document = read_summary(document, page_text(members.read(summary[0])))
    if attachment:
        document = read_attachment(document, page_text(members.read(attachment[0])))
    elif body := members.named(r"honbun[^/]*ixbrl\.htm$"):
        document = replace(document, sentences=tuple(narrative(_inline_narrative(members, body))))
    elif instance:
        document = _read_instance(document, page_text(members.read(instance[0])))
    elif not summary:
        raise Refusal("unreadable", "the zip holds no TDnet or EDINET XBRL filing; unpack it to read its files")
    return replace(document, kind=kind or document.kind)


def open_zip(data: bytes) -> zipfile.ZipFile:
    """A zip that is within the limits."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError) as error:
        raise Refusal("unreadable", "the zip is damaged or cut short") from error
    if len(archive.infolist()) > MAX_MEMBERS:
        raise Refusal("too_large", f"the zip holds more than {MAX_MEMBERS:,} files")
    return archive


def read_summary(document: Document, text: str) -> Document:
    """`document` with the facts of a TDnet summary page, or of an EDINET cover page."""
    tree = parse(text)
    facts: dict[str, str] = {}
    for node in tree.css("[name]"):
        facts.setdefault((node.attributes.get("name") or "").partition(":")[2], node.text())
    facts = {name: normalize(value) for name, value in facts.items()}
    if "DocumentName" not in facts:
        return _with_edinet_facts(document, facts)
    page = normalize(tree.body.text() if tree.body else "")
    name, day = (
        facts["DocumentName"],
        parse_date(facts.get("FilingDate") or facts.get("ReportingDateOfFinancialForecastCorrection", "")),
    )
    year = re.search(r"(?:\d{4}|[平令][成和]\w\w?)年\d\d?月期(?=" + re.escape(name[:4]) + ")", page)
    title = (year[0] if year else "") + name
    document = replace(
        document,
        kind=kind_of(title),
        title=title,
        company_code=parse_code(facts.get("SecuritiesCode", "")),
        company_name=facts.get("CompanyName") or facts.get("IssuerNameREIT") or None,
        published_on=day,
        date_source="xbrl" if day else None,
    )
    if document.kind == "forecast_revision":
        reasons = (
            Block(line) for fact, value in facts.items() if fact.startswith("Reason") for line in value.splitlines()
        )
        document = replace(document, sentences=tuple(narrative(reasons, "outlook")))
    return with_period(document, page)


class _Members:
    """The files of a zip, read within one budget."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._unpacked = 0

    def named(self, pattern: str) -> list[str]:
        names = (name for name in self._archive.namelist() if not re.search("AuditDoc|__MACOSX", name))
        return sorted(name for name in names if re.search(pattern, name.replace("\\", "/")))

    def read(self, name: str) -> bytes:
        member = self._archive.getinfo(name)
        if member.flag_bits & 1:
            raise Refusal("locked", "the zip needs a password")
        self._unpacked += member.file_size
        check_size(member.file_size, MAX_MARKUP, f"{name[-60:]} in the zip")
        check_size(self._unpacked, MAX_UNPACKED, "the unpacked zip")
        try:
            with self._archive.open(member) as file:
                return file.read(member.file_size)
        except (zipfile.BadZipFile, zlib.error, ValueError, EOFError) as error:
            raise Refusal("unreadable", f"{name[-60:]} in the zip is damaged") from error


def _inline_narrative(members: _Members, names: list[str]) -> Iterator[Block]:
    for name in names:
        data = members.read(name)
        if _HAS_NARRATIVE.search(data):
            for node in parse(page_text(data)).css("[name]"):
                if section := _NARRATIVE.get((node.attributes.get("name") or "").partition(":")[2]):
                    yield _chapter(section)
                    yield from blocks_of(node)


def _read_instance(document: Document, text: str) -> Document:
    """A zip with no pages: the instance holds the same text, escaped."""
    document = _with_edinet_facts(
        document, {name: normalize(unescape(value)) for name, value in _INSTANCE_FACT.findall(text)}
    )
    blocks: list[Block] = []
    for element, markup in re.findall(rf"<jpcrp_cor:({'|'.join(_NARRATIVE)})\b[^<>]*>([^<]*)<", text):
        blocks += [_chapter(_NARRATIVE[element]), *blocks_of(parse(page_text(unescape(markup).encode())).body)]
    return replace(document, sentences=tuple(narrative(blocks)))


def _chapter(section: Section) -> Block:
    """A heading for an element, which need not hold its own."""
    return Block("第2【事業等のリスク】" if section == "risks" else "第2【業績等の概要】")


def _with_edinet_facts(document: Document, facts: dict[str, str]) -> Document:
    title = facts.get("DocumentTitleCoverPage", "")
    day = parse_date(facts.get("FilingDateCoverPage", ""))
    kind = statutory_kind(title)
    return replace(
        document,
        kind="correction" if kind != "other" and facts.get("AmendmentFlagDEI") == "true" else kind,
        title=title or None,
        company_code=parse_code(facts.get("SecurityCodeDEI", "")),
        company_name=facts.get("CompanyNameCoverPage") or facts.get("FilerNameInJapaneseDEI") or None,
        published_on=day,
        date_source="xbrl" if day else None,
        fiscal_year_end=parse_date(facts.get("CurrentFiscalYearEndDateDEI", "")),
        fiscal_quarter=_QUARTERS.get(facts.get("TypeOfCurrentPeriodDEI", "")),
        period_start=parse_date(facts.get("CurrentFiscalYearStartDateDEI", "")),
        period_end=parse_date(facts.get("CurrentPeriodEndDateDEI", "")),
    )
