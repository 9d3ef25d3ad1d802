"""Whether an effect is good or bad for a business, by rule: what moves, which way, and whether that is denied."""

import re
from functools import cache
from pathlib import Path

from ingaflow.causal import results
from ingaflow.records import Sign

_WORTH = {"WANTED": 1, "HARM": -1, "COST": -1, "NEUTRAL": 0}
_VALUE = {"GOOD": 1, "BAD": -1, "HARM": -1, "FLAT": 0}
_DIRECTION = {"UP": 1, "DOWN": -1}
_DENIAL_REACH = 9  # characters: 回復 には至ってい ない
_LAST_YEAR = re.compile(r"\(前[^()]{0,14}は[^()]*\)")  # (前年同期は営業損失3億円)
_TWO_LOSSES = re.compile(r"損失は?、?([0-9,兆億千百万]+円)\(前[^()]{0,14}は((?=[^()]*損失)[^()]*)\)[^、]*$")
_BALANCE = re.compile(
    "キャッシュ・フロー|[業資務]活動(?:の結果|により|による)|現金同等物|(?:総資産|純資産|負債|資産合計)(?:合計)?は"
)
_LOSS = re.compile("損失|赤字")
_SIGNS: dict[int, Sign] = {1: "+", -1: "-", 0: ""}


@cache
def _words() -> tuple[re.Pattern[str], dict[str, str]]:
    lines = Path(__file__).with_name("sign_words.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    classes = {word: name for name, *words in rows for word in words}
    return re.compile("|".join(sorted(classes, key=len, reverse=True))), classes


def word_class(word: str) -> str | None:
    """The class in sign_words.txt of the last listed word that this one holds."""
    pattern, classes = _words()
    found = pattern.findall(word)
    return classes[found[-1]] if found else None


def effect_sign(text: str) -> Sign:
    """The sign of a subject and its effect, written one after the other. The last thing said decides."""
    if _BALANCE.search(text):
        return ""
    if losses := _TWO_LOSSES.search(text):
        now, before = (results.parse(each).amount_yen for each in losses.groups())
        if now and before:
            return "+" if abs(now) < abs(before) else "-"
    last_year = _LAST_YEAR.search(text)
    if last_year:
        text = _LAST_YEAR.sub("", text)
    pattern, classes = _words()
    worth, value, said = 1, None, 0
    for match in pattern.finditer(text):
        name = classes[match[0]]
        worth = _WORTH.get(name, worth)
        if name in _DIRECTION:
            value = _DIRECTION[name] * worth
        elif name in _VALUE and not (name == "HARM" and text.endswith("円の", 0, match.start()) and value):
            value = _VALUE[name]
        elif name == "ENDS":
            value = -(value or worth)
        elif name == "NOT" and match.start() - said <= _DENIAL_REACH and (value is not None or said):
            value = -(worth if value is None else value)  # 伸びない; 受注がない
        elif name not in _WORTH:
            continue
        said = match.end()
    if value is None and (change := results.parse(text).change_pct):
        value = worth if change > 0 else -worth
    if value is None and last_year and _LOSS.search(last_year[0]):
        value = 1
    return _SIGNS[value or 0]
