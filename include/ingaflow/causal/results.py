"""The metric, amount and change that a result span states."""

import re
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

_METRIC = re.compile(
    r"(?:調整後|コア)?(?:営業|経常|事業|セグメント|部門|売上総|粗|税引前|税金等調整前|(?:当期|四半期|中間)純?|純|最終)"
    r"(?:当期|四半期|中間)?純?(?:利益|損失|損益|赤字|黒字)(?!率)"
    r"|売上(?:高|収益|収入|金額)?(?!原価|総|高?[^、は]{0,5}率|債権)|(?:営業|経常)(?:収益|収入)|完成工事高|受注(?:残高|工事高|高|額|金額)"
    r"|(?:販売|取扱|生産|出荷)(?:高|額|金額)|業務純益"
    r"|(?:Adjusted ?|調整後)?EBIT(?:DA|A)?|(?:利益|損失|損益|収益|収入)(?![率面性力])"
)
_TOPIC = re.compile(rf"({_METRIC.pattern})_*(?:合計|全体)?(?:は|も、|につ|にお[いき]|に関し|では|として)")
_BRACKET = re.compile(r"\([^()]*\)")
_FIGURE = r"[0-9][0-9,]{0,18}(?:\.[0-9]{1,4})?"
_MINUS = "△▲−-"
_AMOUNT = re.compile(rf"([{_MINUS}]|マイナス)?(?<![0-9,.])((?:{_FIGURE}[十百千万億兆]{{0,2}}){{1,6}}?)円(?![0-9]+銭)")
_PART = re.compile(rf"({_FIGURE})?([十百千万億兆]?)")
_UP, _DOWN = "増|上昇|上回|伸|プラス|アップ|拡大|改善|好転", "減|低下|下回|下落|マイナス|ダウン|縮小|悪化|落ち"
# After a difference, not a level: 3億円の増収, 3億円(2.1%)減少し, 3億円、2.1%増
_DIFFERENCE = re.compile(
    rf"(?:\([^()増減]*\)|[、・/][^、円]{{0,8}}%)?(?:の|ほど|程度)?(?:大幅な|損失|が)?(?:{_UP}|{_DOWN})"
)
_BASELINE = re.compile(r"(?:前|昨)[^、0-9]{0,9}[のは](?:[^、0-9]{0,6}(?:利益|損失))?$")
_COMPARED = re.compile("から|に対し|に比|と比|を[上下]回")
_CHANGE = re.compile(
    rf"(比[はでの:]?)?([+{_MINUS}]|プラス|マイナス)?(?<![0-9,.])({_FIGURE})(%|倍)"
    rf"(?:\)?(?:の|と|ほど|程度)?(?:大幅[なに]|[0-9,兆億千百万]+円の?|\([^()]*\)の?|[、・][0-9,兆億千百万]+円の?)?(?:({_UP})|({_DOWN})))?"
)
_RATE = re.compile(r"(?:率|構成比)[はがも]?$")
_IS_LOSS = re.compile("損失|赤字")
_CALLED = re.compile(r"(?:\([^()]*\))?の[^、0-9]{0,8}?(損失|赤字|利益|黒字)")
_UNITS = {"": 1, "十": 10, "百": 100, "千": 1000, "万": 10**4, "億": 10**8, "兆": 10**12}
_MOST_YEN = 10**17  # beyond any company, and within a 64-bit column


class Result(NamedTuple):
    metric: str | None = None
    amount_yen: int | None = None
    change_pct: float | None = None


def parse(text: str, before: str = "") -> Result:
    """The figures of the first metric that has any. A loss is a negative amount; `前期比98.5%` is a change of -1.5.

    `before` is the sentence up to the span. Its topic is the metric of 売上高は、…により、|12億円となりました。
    """
    outside = _without_brackets(text)
    metrics = list(_METRIC.finditer(outside))
    # Figures run from one metric to the next, but those of 3億円の営業損失 come first.
    heads = [(each.start(), each[0]) for each in metrics if not outside.endswith(("円の", "_の"), 0, each.start())]
    topics = _TOPIC.findall(_without_brackets(before))
    topic = topics[-1] if topics else None
    if "円" in text or "%" in text or "倍" in text:
        for (start, metric), (end, _) in pairwise([(0, topic), *heads, (len(text), None)]):
            amount, change = _amount(text[start:end], outside[start:end], metric), _change(text[start:end])
            if amount is not None or change is not None:
                return Result(
                    next((each[0] for each in metrics if start <= each.start() < end), metric), amount, change
                )
    return Result(metrics[0][0] if metrics else topic)


def _without_brackets(text: str) -> str:
    return _BRACKET.sub(lambda bracket: "_" * len(bracket[0]), text) if "(" in text else text


def _amount(text: str, outside: str, metric: str | None) -> int | None:
    for match in _AMOUNT.finditer(outside):
        start, end = match.span()
        if (
            _DIFFERENCE.match(text, end)
            or _COMPARED.match(text, end)
            or _BASELINE.search(text, max(start - 20, 0), start)
        ):
            continue
        called = _CALLED.match(text, end)
        is_loss = match[1] or _IS_LOSS.search(called[1] if called else metric or "")
        yen = _yen(match[2])
        return None if yen > _MOST_YEN else -yen if is_loss else yen
    return None


def _yen(figure: str) -> int:
    """25億4千9百万 and 2,549百万 alike."""
    total = group = Decimal(0)
    for digits, unit in _PART.findall(figure):
        number = Decimal(digits.replace(",", "") or 0)
        if _UNITS[unit] >= _UNITS["万"]:
            total, group = total + (group + number) * _UNITS[unit], Decimal(0)
        else:
            group += number * _UNITS[unit]
    return int(total + group)


def _change(text: str) -> float | None:
    for match in _CHANGE.finditer(text):
        compared, mark, digits, unit, up, down = match.groups()
        if _RATE.search(text, max(match.start() - 4, 0), match.start(3)):
            continue
        number = float(digits.replace(",", ""))
        if unit == "倍":
            return round(number * 100 - 100, 2)
        if mark:
            return number if mark in ("+", "プラス") else -number
        # 前期比105.2%と増収 is a ratio; 前期比105.2%の増収 is not.
        is_ratio = (
            compared and text.startswith(("と", ")と"), match.end(4)) and number >= 50 and (number > 100) == bool(up)
        )
        if (up or down) and not is_ratio:
            return number if up else -number
        if compared or text.endswith(("同", "同期の", "前期の", "前年の"), 0, match.start()):
            return round(number - 100, 2) if number >= 20 else None
    return None
