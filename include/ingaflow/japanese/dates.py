"""Dates as Japanese documents and users' files spell them. Nothing is guessed: 01/02/2024 is no date."""

import calendar
import re
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache

from ingaflow.japanese.normalize import mend

JAPAN = timezone(timedelta(hours=9), "JST")

_ERAS = {"昭和": 1925, "S": 1925, "平成": 1988, "H": 1988, "令和": 2018, "R": 2018}
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_TENS = re.compile(r"(\d?)十(\d?)")
_EXCEL_EPOCH = date(1899, 12, 30)

# These match text that is mended and has no spaces. 2019年(令和元年) and 平成31年(2019年) are both in use.
YEAR = r"(?:(?:昭和|平成|令和|[SHR])\.?(?:\d{1,2}|元)|(?:19|20)\d\d)(?:年?\((?:昭和|平成|令和)?(?:\d{1,4}|元)年?\))?"
DATE = rf"{YEAR}(?:年?\d{{1,2}}月\d{{1,2}}日|[./-]\d{{1,2}}[./-]\d{{1,2}})"
_YEAR = re.compile(r"(昭和|平成|令和|[SHR])?\.?(\d+|元)")
_DATE = re.compile(DATE)
_MONTH_DAY = re.compile(r"(\d{1,2})[月./-](\d{1,2})日?$")

_WEEKDAY = re.compile(
    r"\([月火水木金土日](?:曜日?)?\)|[月火水木金土日]曜日|\b(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\b\.?,?"
)
_TIME = re.compile(
    r"(?:(?<=\d)T|\s|(?<=日))(午前|午後)?\s*(\d{1,2})[:時](\d\d?)分?(?::?(\d\d)(?:\.\d+)?秒?)?"
    r"\s*([AP]M)?\s*(Z|UTC|GMT|JST)?(?:([+-]\d\d):?(\d\d)?)?$"
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?)?")
_YEAR_LAST = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-](\d{4})")
_NAMED_MONTH = re.compile(r"(?:(\d{1,2})[A-Z]{0,2}[ -])?([A-Z]{3})[A-Z]*\.?[ -](?:(\d{1,2})[A-Z]{0,2},? )?(\d{4})")


def parse_date(text: str) -> date | None:
    """The day in Japan that the whole of `text` spells: 平成１３年５月１８日, H13.5.18, 2001-05-17T20:00Z."""
    moment = parse_moment(text)
    return moment.date() if isinstance(moment, datetime) else moment


@lru_cache(maxsize=4096)
def parse_moment(text: str) -> datetime | date | None:
    """Like `parse_date`, but a time of day is kept, in Japan time. A time with no zone is Japan time."""
    if len(text) > 80:
        return None
    text = _WEEKDAY.sub(" ", _arabic(mend(text)).upper()).strip()
    try:
        if re.fullmatch(r"\d+(?:T\d+|\.\d+)?", text):
            return _from_number(text)
        time = _TIME.search(text)
        day = _day(text[: time.start()].strip(" ,") if time else text)
        return _at(day, time) if day and time else day
    except (ValueError, OverflowError):
        return None


def why_no_date(text: str) -> str:
    """Why `parse_date` refused `text`, for a message."""
    match = _YEAR_LAST.match(mend(text).strip())
    ambiguous = match and 0 < int(match[1]) <= 12 and 0 < int(match[2]) <= 12
    return f"the date {text[:40]!r} {'is ambiguous' if ambiguous else 'cannot be read'}; write it as YYYY-MM-DD"


def parse_year(text: str) -> int:
    """The Western year at the start of a match of `YEAR`: 平成13 → 2001."""
    match = _YEAR.match(text)
    if not match:
        raise ValueError(f"{text!r} is no year")
    return _ERAS.get(match[1], 0) + (1 if match[2] == "元" else int(match[2]))


def month_end(year: int, month: int) -> date:
    """The last day of a month; `month` may run past 1 to 12 into other years."""
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, calendar.monthrange(year, month)[1])


def _arabic(text: str) -> str:
    return _TENS.sub(lambda tens: (tens[1] or "1") + (tens[2] or "0"), text.translate(_KANJI_DIGITS))


def _day(text: str) -> date | None:
    if (named := _NAMED_MONTH.fullmatch(text)) and (named[1] or named[3]):
        return date(int(named[4]), _MONTHS.index(named[2]) + 1, int(named[1] or named[3]))
    text = "".join(text.split()).rstrip(".")
    if _DATE.fullmatch(text) and (tail := _MONTH_DAY.search(text)):
        return date(parse_year(text), int(tail[1]), int(tail[2]))
    if match := _YEAR_LAST.fullmatch(text):
        month, day = sorted((int(match[1]), int(match[2])))
        return date(int(match[3]), month, day) if day > 12 or day == month else None
    return None


def _at(day: date, time: re.Match[str]) -> datetime:
    half, hour = time[1] or time[5], int(time[2])
    if half:
        hour = hour % 12 + (12 if half in ("午後", "PM") else 0)
    zone = timezone(timedelta()) if time[6] in ("Z", "UTC", "GMT") else JAPAN
    if time[7]:
        zone = timezone(timedelta(hours=int(time[7]), minutes=int(time[7][0] + (time[8] or "0"))))
    return datetime(day.year, day.month, day.day, hour, int(time[3]), int(time[4] or 0), tzinfo=zone).astimezone(JAPAN)


def _from_number(text: str) -> datetime | date | None:
    """20010518, a spreadsheet's serial day, or the Unix time that pandas writes into JSON."""
    text = text.removesuffix(".0")
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in compact.groups())
        return datetime(year, month, day, hour, minute, second, tzinfo=JAPAN) if compact[4] else date(year, month, day)
    number = float(text)
    if 25_000 < number < 60_000:
        return _EXCEL_EPOCH + timedelta(days=int(number))
    seconds = number / 1000 if number > 1e11 else number
    return datetime.fromtimestamp(seconds, JAPAN) if 3e8 < seconds < 1.99e9 else None
