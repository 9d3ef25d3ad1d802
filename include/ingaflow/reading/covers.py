"""What a filing's first page says about it: kind, company, date and fiscal period."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from ingaflow.japanese.codes import CODE, parse_code
from ingaflow.japanese.dates import DATE, YEAR, month_end, parse_date, parse_year
from ingaflow.japanese.normalize import mend, normalize
from ingaflow.records import Document, Kind

# Every pattern here reads text that is mended and has no white space.
_TANSHIN = re.compile(
    r"決算短信|財務・?業績の概況|(?:個別|中間)財務諸表の概要"
    r"|四半期の?(?:連結|個別)?(?:業績|決算|財務情報|売上高等)等?の?(?:概況|状況|開示)"
)
_NOT_THE_FILING = re.compile(r"お知らせ|について|に関する|補足|説明(?:会|資料)|参考資料|ご案内|質疑|公告|延期")
_CORRECTION = re.compile(r"訂正|一部(?:修正|変更|追加)|差し?替|再掲|\(追加\)|\(変更\)|レビューの?完了")
_REVISION = re.compile(
    r"(?:業績|収益|運用状況の?|連結|通期)(?:予想|見通し).{0,40}(?:修正|差異)|予想値?と.{0,20}実績.{0,6}差異"
    r"|業績の?(?:上方|下方)?修正"
)
_TITLE_WORD = re.compile(r"お知らせ|について$|公告|ご案内|ご通知|報告書$|説明会|説明資料|決算短信|の概況")
_LETTERHEAD = re.compile(
    r"^(?:各位|株主.{0,12}各位|\(?(?:上場)?会社名|代表|\(?(?:証券)?コード|お?問い?合わ?せ|\(?TEL|\(?電話|\(?URL|本社所在|"
    r"上場取引所|不動産投資信託|資産運用会社)|\(コード|TEL|@|\d{2,4}-\d{2,4}-\d{4}"
)
_LOGO = re.compile(r"\(?[公財]+\)|(?:公益)?(?:財団法人)?財務会計基準機構(?:会員)?|FASF ?(?:MEMBERSHIP)?")
_STATUTORY = re.compile(r"【提出書類】(.{0,24}?報告書(?:の訂正報告書)?)")
_CODE = re.compile(
    rf"(?:コード(?:番号)?|証券番号)(?:\(?(?:東証|大証|名証)[^\d|]{{0,8}})?[:.|(\[]*(?:No\.?)?({CODE})"
    r"(?:(?![0-9部])|(?=[12]部))"  # 9999 2部 is no five-digit code
)
_HEADER_CODE = re.compile(rf"^([^()]{{0,40}}(?:\(株\)[^()]{{0,40}})?)\((?:証券コード|コード番号|コード)?:?({CODE})\)")
_NAME_LABEL = re.compile(
    r"(?:^|(?<=[\d)]))\(?【?(?:上場|店頭|登録|銘柄)*(?:会社名|銘柄名|不動産投資信託証券発行者名|発行者名)】?"
    r"(?:\([^()]{2,8}\))?:?"
)
_AFTER_NAME = re.compile(
    r"上場取引所|上場証券|上場市場|登録銘柄|店頭|JASDAQ|本[社店]所在|\(?(?:証券)?コード|代表者|\(?URL|\(英|\|"
    r"|(?<=\w株式会社)"
)
_COMPANY = re.compile(r"[^\d、。]{0,30}(?:株式会社|投資法人|\(株\))[^、。]{0,30}")
_LONE_DATE = re.compile(rf"(?:【?(?:提出日|最終更新日|発表日|公表日)】?:?)?({DATE})(?:\(.\))?")
_FISCAL_MONTH = re.compile(rf"({YEAR})年?(\d{{1,2}})月(?:\d{{1,2}}日|度)?\)?(?:期|中間期)")
_QUARTER = re.compile(r"第([1-4一二三四])・?四半期")
_RANGE = re.compile(rf"({DATE})(?:[~〜\-−‐–—―]|から|\)?至)({DATE})")
_BESIDE_DATE = re.compile(rf"^.*開催日:?{DATE}|^\((?:連結|非連結|個別)\)")
_HEAD = 14  # rows in which a title is looked for


def read_cover(document: Document, rows: Sequence[str]) -> Document:
    """`document` with what the rows of its first page say."""
    spaced = [row for row in (_LOGO.sub("", normalize(row[:300])) for row in rows[:70]) if row]
    tight = [row.replace(" ", "") for row in spaced]
    page = "|".join(tight)
    if statutory := _STATUTORY.search(page.replace("|", "")):
        title, kind = statutory[1], statutory_kind(statutory[1])
    else:
        title = _title(tight)
        kind = kind_of(title)
        if kind == "tanshin" and not (_CODE.search(page) or "上場取引所" in page or "百万円" in page):
            kind = "other"
    day = _date(tight, title)
    code = _CODE.search(page)
    document = replace(
        document,
        kind=kind,
        title=title or None,
        company_code=parse_code(code[1]) if code else None,
        company_name=_name(spaced),
        published_on=day,
        date_source="cover" if day else None,
    )
    return document if kind == "other" else with_period(document, page.replace("|", ""))


def read_running_header(document: Document, rows: Sequence[str]) -> Document:
    """Fills the gaps in `document` from a header such as 架空工業㈱(9999) 2024年3月期 決算短信."""
    for row in map(normalize, rows):
        if len(row) < 100 and (match := _HEADER_CODE.match(row)) and _TANSHIN.search(row):
            document = replace(
                document,
                company_code=document.company_code or parse_code(match[2]),
                company_name=document.company_name or match[1].replace("(株)", "株式会社") or None,
                title=document.title or row[match.end() :],
            )
            return with_period(document)
    return document


def kind_of(title: str) -> Kind:
    """The kind of a timely disclosure with this normalised title."""
    tanshin, revision = _TANSHIN.search(title), _REVISION.search(title)
    if tanshin and _CORRECTION.search(title):
        return "correction"
    if revision and not re.search("説明(?:会|資料)|補足", title):
        return "forecast_revision"
    if not tanshin or (tanshin[0] == "決算短信" and _NOT_THE_FILING.search(title)):
        return "other"
    return "other" if re.search("補足|説明(?:会|資料)|延期", title) else "tanshin"


def statutory_kind(title: str) -> Kind:
    """The kind of an EDINET filing with this title."""
    if not re.search("有価証券報告書|半期報告書", title):
        return "other"
    if "訂正" in title:
        return "correction"
    return "annual_report" if "有価証券報告書" in title else "interim_report"


def with_period(document: Document, text: str = "") -> Document:
    """`document` with the fiscal period that its title gives, helped by the first range of dates in `text`."""
    title = (document.title or "").replace(" ", "")
    quarter = _quarter(title)
    if document.kind == "forecast_revision":  # it looks ahead, so it has a year but no period
        return replace(document, fiscal_year_end=_year_end(title) or _year_end(text))
    start, end = _range(title if _RANGE.search(title) else text)
    months = round((end - start).days / 30.4) if start and end else 0
    if not quarter and "四半期" in title:
        quarter = _quarter(text[:400]) or (months // 3 if months in (3, 6, 9) else None)
    year_end = _year_end(title)
    if not (quarter or "四半期" in title):
        quarter = 4 if year_end or re.search("報告書|短信|年度", title) else None
    if not quarter:
        return replace(document, fiscal_year_end=year_end)
    # A title may name the month in which the half-year ends, or no month at all.
    if end and (not year_end or (months == 3 * quarter and (end.year, end.month) == (year_end.year, year_end.month))):
        # EDINET's list gives a half-year report its whole year.
        year_end = end if months == 12 else _months_on(end, 12 - 3 * quarter)
    if not year_end:
        return document
    expected = _months_on(year_end, 3 * quarter - 12)
    if end and abs((end - expected).days) < 28:
        year_end = _months_on(end, 12 - 3 * quarter)  # a year may end on the 20th
    else:
        start, end = (start if months == 12 and end == year_end else None), expected
    if start and months == 3 and 1 < quarter < 4:  # a quarterly report names only its last three months
        start = _months_on(start - timedelta(1), 3 - 3 * quarter) + timedelta(1)
    return replace(document, fiscal_year_end=year_end, fiscal_quarter=quarter, period_start=start, period_end=end)


def _year_end(text: str) -> date | None:
    named = _FISCAL_MONTH.search(text)
    if not named or not 1 <= int(named[2]) <= 12:
        return None
    return month_end(parse_year(named[1]), int(named[2]) + (6 if named[0].endswith("中間期") else 0))


def _months_on(day: date, months: int) -> date:
    last = month_end(day.year, day.month + months)
    return last if (day + timedelta(1)).day == 1 else last.replace(day=min(day.day, last.day))


def _quarter(text: str) -> int | None:
    if match := _QUARTER.search(text):
        return "1234一二三四".index(match[1]) % 4 + 1
    return 2 if re.search("中間|(?<!四)半期", text) else None


def _range(text: str) -> tuple[date | None, date | None]:
    match = _RANGE.search(text)
    start, end = (parse_date(match[1]), parse_date(match[2])) if match else (None, None)
    return (start, end) if start and end and start < end else (None, None)


def _title(rows: Sequence[str]) -> str:
    """The first row that reads as a title, with the rows that it wraps onto."""
    head = [re.sub(rf"^{DATE}$|(?<=[)〕】信況]){DATE}$", "", row) for row in rows[:_HEAD]]
    plain = [bool(row) and not _LETTERHEAD.search(row) and "。" not in row and len(row) < 90 for row in head]
    titled = [
        place
        for place, row in enumerate(head)
        if plain[place] and (_TITLE_WORD.search(row) or _TANSHIN.search(row) or _REVISION.search(row))
    ]
    # A running header may name the filing above the title itself.
    titled = [place for place in titled if not _HEADER_CODE.match(head[place])] or titled
    if not titled:
        return next((row for row, fits in zip(head, plain, strict=True) if fits and len(row) > 4), "")
    first = last = titled[0]
    while first and plain[first - 1] and re.search(r"\d月期|年度|四半期|訂正|予想|及び|および|並びに", head[first - 1]):
        first -= 1
    for place in range(last + 1, min(last + 3, len(head))):
        if not plain[place] or re.search("お知らせ|について$", head[last]):
            break
        if re.search(
            r"(?:お知らせ|について|訂正|完了|資料)\)?$|^[(〔\[【](?:連結|非連結|日本基準|IFRS|米国)", head[place]
        ):
            last = place
    return "".join(head[first : last + 1])


def _date(rows: Sequence[str], title: str) -> date | None:
    """The date that stands alone near the top, or at the end of the title's or the addressee's row."""
    for place, row in enumerate(rows[:_HEAD]):
        match = _LONE_DATE.fullmatch(_BESIDE_DATE.sub("", row))
        if not match and place < 5 and not _RANGE.search(row) and (row[:6] in title or row.startswith("各位")):
            match = re.search(rf"({DATE})$", row)
        if not match and place < 3 and row.startswith("上場会社名"):
            match = re.search(f"({DATE})", row)
        if match:
            return parse_date(match[1])
        if re.search("開催|予定日|百万円", row):
            break
    return None


def _name(rows: Sequence[str]) -> str | None:
    for place, row in enumerate(rows[:20]):
        if label := _NAME_LABEL.search(row):
            names = (_AFTER_NAME.split(text)[0] for text in (row[label.end() :], *rows[place + 1 : place + 2]))
            return _tidy_name(next(filter(None, names), ""))
    names = (row for row in rows[:10] if _COMPANY.fullmatch(row) and not re.search("[ぁ-ん]{3}|御中|号", row))
    return _tidy_name(next(names, ""))


def _tidy_name(name: str) -> str | None:
    """K O A 株式会社 is only spaced out."""
    name = re.sub(rf"{DATE}$", "", mend(name)).replace("(株)", "株式会社")
    return re.sub(r"(?<![A-Za-z]{2}) (?![A-Za-z]{2})", "", name).strip() or None
