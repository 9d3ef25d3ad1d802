"""Where in a filing the text stands: the section and segment that its headings and its own leads give it."""

import re
from typing import Literal, NamedTuple

from ingaflow.reading.blocks import BRACKETS, Mark
from ingaflow.reading.headings import Heading
from ingaflow.reading.wording import wording
from ingaflow.records import Section

_CONNECTIVE = (
    r"(?:(?:また|一方|なお|次に|さらに|まず|そして|他方|このうち|[こそ]の結果|以上の結果|これらの結果)で?、?)?"
)
_WHEN = r"(?:当[^、。のは]{1,14}(?:の|における|に(?:おいて|おきまして)は?、)|\d{4}年\d+月\d+日現在の)?"
_SEGMENT_LEAD = re.compile(
    rf"{_CONNECTIVE}(?:[^、。]{{0,12}}別(?:では|に[見み](?:ると|ますと))、|この(?:ような|様な)[^、。]{{1,8}}、)?{_WHEN}"
    r"(?:[^、。はが]{0,40}?(?:の|である|とする|を行う|を営む|を担う|を展開する))??"
    r"[「『]?(その他の?(?:事業)?|[ぁ-ん]{2,5}(?<!の)(?=事業|部門)|(?:[^ぁ-ん、。「」『』()]|および){2,30}?)[」』]?(事業|セグメント|部門)?(?:\([^()]{1,30}\))?"
    r"(?:に(?:おきまして|おいて|つきまして|ついて|関しまして|関して|あって)|では|でも|は|における|の(?:売上|業績|受注|営業[利損]|経常|セグメント|当))"
)
_LEAD = re.compile(f"{_CONNECTIVE}{_WHEN}(?:当社(?:グループ)?の)?(?:連結(?:ベースの)?)?")
_LED_SECTIONS: tuple[Section, ...] = ("cash_flow", "financial_position", "outlook", "results")
_SUMMING_UP = re.compile(r"(?:以上|これら|上記|[こそ]の|こうした)(?:の?(?:結果|ような|こと)|により|から|を)")
_SAME_SEGMENT = re.compile(
    r"(?:当|同|本|当該|この)(?:事業(?!年度)|セグメント|部門|分野|地域)|セグメント(?:利益|損失|売上)"
)
_COMPANY = re.compile(
    r"(?:グループ|当社|連結)全体|全社|当社グループの[^、]{0,16}(?:業績|売上|経営成績)|連結(?:業績|経営成績)|経常[利損].*純[利損]"
)
_BACK_TO_COMPANY = re.compile(
    rf"{_CONNECTIVE}(?:当社|当行|当グループ|(?:利益|損益|収益)(?:面|につ)|経常|営業外|特別|親会社|販売費|"
    r"この(?:ような|様な)|こうした|当(?:連結|第|期|中間|事業年度))|以上"
)
_WHOLE_HEADING = re.compile("連結(?:業績|経営)|全社|今後の見|経常[利損]|営業外|特別[利損]|純[利損]|販売費|[次通]期の")


class _Level(NamedTuple):
    mark: Mark
    section: Section | Literal["skipped"]
    segment: str | None


class Outline:
    """The open headings, outermost first, and what the sentences since the last one have said."""

    def __init__(self, section: Section) -> None:
        self._levels = [_Level(Mark("document"), section, None)]
        self._among_segments = False  # "セグメント別の業績は次のとおり" has been said
        self._names: set[str] = set()
        self._lead_section: Section | None = None
        self._lead_segment: str | None = None

    @property
    def skipping(self) -> bool:
        return self._levels[-1].section == "skipped"

    def names_segment(self, heading: Heading) -> bool:
        known = _stem(heading.name) in self._names if heading.name else False
        return heading.is_segment or known or bool(heading.name and self._among_segments)

    def enter(self, heading: Heading) -> None:
        """Closes the headings that `heading` follows on from, and opens it."""
        before = self._levels[-1]
        self._close_for(heading)
        parent = self._levels[-1]
        section, segment = parent.section, parent.segment
        role = heading.role
        if section == "skipped" or role == "skipped":
            section = "skipped"
        elif role and role not in ("statements", "statement"):
            # 業績 under 今後の見通し is the outlook still, and risks have titles of every kind.
            weak = section == "risks" or (role == "results" and section == "outlook" and not heading.opening)
            if role == "other" and len(self._levels) > 2 and not wording("dividends").search(heading.title):
                weak = weak or (heading.mark.style != "round 1" and heading.mark.style != "dot 1")
            section = section if weak else role
            if (
                role not in ("results", "outlook")
                or heading.opening
                or heading.mark.number
                or _WHOLE_HEADING.search(heading.title)
            ):
                segment = None
            self._among_segments = bool(segment) and self._among_segments
        elif heading.name and self.names_segment(heading) and section != "risks":
            segment = segment or heading.name  # a business within a segment stays under the segment
            self._names.add(_stem(segment))
            if len(self._levels) == 1 and before.section != "skipped":
                section = before.section
        elif _WHOLE_HEADING.search(heading.title):
            segment = None
        if wording("by_segment").search(heading.title) and not heading.is_segment:
            self._among_segments = True
            segment = None if re.search("セグメント|所在地", heading.title) else segment
        self._levels.append(_Level(heading.mark, section, segment))
        self._lead_section = self._lead_section if heading.name and not heading.mark.number else None
        self._lead_segment = None

    def place(self, sentence: str, starts_paragraph: bool) -> tuple[Section, str | None]:
        """The section and segment of the next sentence."""
        section = self._levels[-1].section
        assert section != "skipped"
        if section in ("results", "financial_position", "cash_flow"):
            section = self._follow_section(sentence, section, starts_paragraph)
        if section in ("financial_position", "cash_flow") and self._lead_section:
            self._leave_segments()
        if _announces_segments(sentence):
            self._among_segments = True
            if re.search("セグメント(?:別|ごと|毎|の)|所在地別", sentence[:40]) and not self._mentions_segment(
                sentence
            ):
                self._leave_segments()
        if self._levels[-1].segment:
            whole = _SUMMING_UP.match(sentence) and starts_paragraph and _COMPANY.search(sentence)
            if not whole or self._mentions_segment(sentence):
                return section, self._levels[-1].segment
            self._leave_segments()
        if section == "risks":
            return section, None
        return section, self._follow_segment(sentence, starts_paragraph)

    def _close_for(self, heading: Heading) -> None:
        levels, mark = self._levels, heading.mark
        if heading.opening:
            closed = ("skipped",) if mark.style else ("skipped", "risks")  # a bare title is a chapter's
            levels[1:] = [level for level in levels[1:] if level.section not in closed]
        # An aside such as (会計方針の変更) has no headings under it; a numbered chapter of notes has.
        if (
            levels[-1].section == "skipped"
            and levels[-1].mark.number is None
            and (heading.role or (heading.is_segment and levels[-1].mark.style in BRACKETS))
        ):
            levels.pop()
        alike = [depth for depth, level in enumerate(levels) if level.mark.style == mark.style]
        if mark.number is not None:
            follows = [depth for depth in alike if levels[depth].mark.number == mark.number - 1]
            if follows:
                alike = follows
            elif mark.number == 1 and not heading.opening and len(levels) < 12:
                alike = []  # a list that starts again is a list within
        if alike:
            del levels[alike[-1] :]

    def _follow_section(self, sentence: str, section: Section, starts_paragraph: bool) -> Section:
        lead = _LEAD.match(sentence)
        for led in _LED_SECTIONS:
            if lead and wording(f"{led}_lead").match(sentence, lead.end()):
                returns = led != "results" or (section == "results" and self._lead_section != "outlook")
                in_segment = self._levels[-1].segment and (led == "outlook" or not starts_paragraph)
                if returns and not in_segment and not (section == "cash_flow" and not starts_paragraph):
                    self._lead_section = None if led == section else led
                break
        return self._lead_section or section

    def _follow_segment(self, sentence: str, starts_paragraph: bool) -> str | None:
        if name := self._led_by(sentence):
            inner = (
                self._lead_segment and self._among_segments and not starts_paragraph and _stem(name) not in self._names
            )
            if not (inner and _stem(self._lead_segment or "") in self._names):
                self._lead_segment = name
        elif self._lead_segment and not self._mentions_segment(sentence):
            if self._among_segments:
                left = bool(_COMPANY.search(sentence)) or (
                    starts_paragraph and sentence.startswith(("以上", "当社", "当行"))
                )
            else:
                left = starts_paragraph or bool(_BACK_TO_COMPANY.match(sentence) or _COMPANY.search(sentence))
            self._lead_segment = None if left else self._lead_segment
        return self._lead_segment

    def _led_by(self, sentence: str) -> str | None:
        lead = _SEGMENT_LEAD.match(sentence)
        if not lead:
            return None
        name = lead[1] + (lead[2] or "")
        if wording("no_business").search(name) or wording("by_segment").search(name) or re.search("及び|および", name):
            return name if _stem(name) in self._names else None
        if lead[2] or name.endswith(("事業", "カンパニー")) or _stem(name) in self._names:
            return None if name == "その他" and not self._among_segments else name
        by_name = name == "その他" or wording("segment").search(name) or wording("region").search(name)
        return name if self._among_segments and not self._within_business() and by_name else None

    def _within_business(self) -> bool:
        return bool(self._lead_segment and self._lead_segment.endswith(("事業", "セグメント", "部門")))

    def _mentions_segment(self, sentence: str) -> bool:
        segment = self._levels[-1].segment or self._lead_segment
        return bool(segment and (_SAME_SEGMENT.search(sentence) or _stem(segment) in sentence[:40]))

    def _leave_segments(self) -> None:
        self._levels[:] = [level._replace(segment=None) for level in self._levels]
        self._lead_segment = None


def _announces_segments(sentence: str) -> bool:
    words = wording("by_segment").search(sentence, 0, 60)
    return bool(
        words and wording("announces").search(sentence, words.start(), words.end() + 24)
    ) and not _SAME_SEGMENT.search(sentence)


def _stem(name: str) -> str:
    """飲料事業 and 飲料セグメント are one segment."""
    return re.sub("(?<=.)の?(?:事業|セグメント|部門)+$", "", name)
