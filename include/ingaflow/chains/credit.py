"""Which of the events in a good or bad factor the good or the harm belongs to."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ingaflow.chains.clauses import MOST_CHARACTERS, read_events
from ingaflow.chains.events import BOOKINGS, Event

_YEAR_BEFORE = r"(?:前|昨)(?:年|期|連結会計年度|事業年度)(?:度|同期|同四半期)?(?:の?(?:第\d四半期|[上下]半?期))?"
_IN = "に(?!比|くらべ|対|引き?続|続|も|おける)"
_THIS_YEAR = "当期|当年|今期|今年|当連結|当第|当事業年度"
# From 前年同期に to the end of its predicate, or to where this year is named.
_LAST_YEAR = re.compile(f"{_YEAR_BEFORE}{_IN}.*?(?:(?<![新ま])た(?!め)|たため|あり、|ており、|(?={_THIS_YEAR})|$)")
# 前期は、工場を閉じたことに伴う損失を計上していた, however many clauses it takes to say which loss.
_BOOKED_LAST_YEAR = re.compile(
    f"({_YEAR_BEFORE}(?:{_IN}|は)(?:(?!{_THIS_YEAR}|ものの|たが|に加え|ほか、|こと(?:や|及び|[等なか、]|によ)).){{0,120}}?"
    r"(?:益|損失?|費用|特需)(?!貢献|寄与)[^、]{0,16}?(?:計上[しが]|があっ|が発生し)[ぁ-ん]*?た"
    r"|(?<=こと及び)[^、]{1,120}?計上していた)"
)
_ONE_OFFS = {"益", "損", "特需", "特別", "一時", "一過", "減損"}  # 益 and 損 as in 売却益
# More of these seldom hurts, so a bad span names their rise in passing.
_CUSTOM = ("景気", "個人消費", "住宅着工", "公共投資", "インバウンド", "観光客", "自動車生産", "企業収益")
_LASTING = re.compile("(実施|開始|買収|取得|譲渡|売却|発売|投入|開業|出店|稼働|受注|閉鎖|撤退)を?(し|行)|連結|子会社")
_BOOKED = re.compile("計上|益|損")
_BEFORE_A_REBOUND = re.compile("(?:に加え|ほか)、(?=.*反動)")
_EURO_TO_DOLLAR = re.compile("(対(米国?)?ドル|ドルに対)[^。]{0,12}ユーロ|ユーロ[^、。]{0,3}(対(米国?)?ドル|ドルに対)")
_REMEDY = re.compile("値上げ|価格の?(改定|是正|適正化|見直し|修正)|転嫁")


def events_of_span(text: str) -> list[Event]:
    """A span's events, with those behind a gain or a cost that shrank or did not recur as rebounds.

    In 円高に加え、特需の反動 the rebound does not reach back to the yen.
    """
    events: list[Event] = []
    for part in _BEFORE_A_REBOUND.split(text[-MOST_CHARACTERS:]):
        for position, piece in enumerate(_BOOKED_LAST_YEAR.split(part)):
            found = read_events(piece)
            events += map(_rebound, found) if position % 2 else _with_rebounds(found)
    return events


def _with_rebounds(events: Sequence[Event]) -> list[Event]:
    """In 地震に伴う特別損失が減り the good is not the earthquake's, but that of its being over."""
    found: list[Event] = []
    has_faded = False
    for event in reversed(events):
        if has_faded and event.role in ("reason", "part"):
            found.append(_rebound(event))
        else:
            found.append(event)
            has_faded = _is_faded(event)
    return found[::-1]


def _is_faded(event: Event) -> bool:
    if not event.words or event.words[-1] not in BOOKINGS:
        return False
    return event.phase == "ended" or (event.direction == "down" and not _ONE_OFFS.isdisjoint(event.words))


def _rebound(event: Event) -> Event:
    return replace(event, phase="rebound")


def credited(text: str, events: Sequence[Event], sign: str) -> list[Event]:
    """Those of a factor's events that did what its sign says, each once."""
    text = text[-MOST_CHARACTERS:]
    bygone = _last_years_things(text)
    named = [event for event in events if event.words and event.role != "aside"]
    evident = [event.sign for event in named if event.sign]
    if evident and evident[-1] != sign:  # the words contradict the model: 人件費の増加 is no good factor
        return []
    countered = _countered(text) if sign == "+" else set()
    contrary = "down" if sign == "+" else "up"
    return [
        event
        for event in {event.label: event for event in named}.values()
        if (event.phase or not (event.past or event.words[-1] in bygone))  # 前年の猛暑で伸びた飲料が減り
        and event.sign in ("", sign)  # the good in 部品不足の影響から在庫を積み増し is not the shortage's
        and not (event.words[-1] in _CUSTOM and event.direction == contrary and not event.phase)
        and event.label not in countered
        and not _is_misnamed(event, text)
    ]


def stated_reasons(events: Sequence[Event]) -> dict[str, str]:
    """For each event's label, that of the last reason before it: 台風 for the rise in 台風による野菜の値上がり."""
    reasons: dict[str, str] = {}
    reason = ""
    for event in events:
        reasons.setdefault(event.label, reason)
        if event.role not in ("main", "aside") and (event.is_whole or (event.role == "reason" and event.words)):
            reason = event.label
    return reasons


def _last_years_things(text: str) -> set[str]:
    """What is named only to explain last year's figure, and so has the opposite sign. An act that lasts is not."""
    things: set[str] = set()
    rest = text
    for clause in _LAST_YEAR.findall(text):
        if _BOOKED.search(clause) or not _LASTING.search(clause):
            things |= _things(clause)
            rest = rest.replace(clause, "、")
    return things and things - _things(rest)


def _things(text: str) -> set[str]:
    return {event.words[-1] for event in read_events(text) if event.words}


def _countered(text: str) -> set[str]:
    """In 原料高を受けて値上げし, the good is the remedy's."""
    remedy = _REMEDY.search(text)
    return {event.label for event in read_events(text[: remedy.start()]) if event.role != "main"} if remedy else set()


def _is_misnamed(event: Event, text: str) -> bool:
    """A euro that moves against the dollar says nothing of the yen."""
    return event.words == ("ユーロ", "円") and bool(_EURO_TO_DOLLAR.search(text))
