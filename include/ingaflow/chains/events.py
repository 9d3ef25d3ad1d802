"""An event: which thing, moving which way, and where."""

from dataclasses import dataclass
from functools import lru_cache

from ingaflow.chains.vocabulary import Words, vocabulary
from ingaflow.japanese.tokens import tokenize

RISES, FALLS = ("up", "rise", "good", "better", "back"), ("down", "fall", "bad", "worse")
BROAD = ("world", "public", "mixed")  # the scopes of things that mean something alone
UNLISTED = ("plain", "generic", "vague", "act")  # scopes that say nothing of whom a thing concerns
BOOKINGS = ("益", "損", "利益", "損失", "コスト", "特需")  # what an act or a mishap leaves in the accounts
_COSTS = ("コスト", "販管費", "失業", "損失", "人件費", "物流費", "仕入価格")
_GAINS = ("売上", "受注", "利益", "需要", "来客数")
_HARMS = ("部品不足", "半導体不足", "原材料不足", "供給網", "価格競争", "競争", "在庫調整")
_BOONS = ("好天", "旅行支援", "ワクチン接種", "経済対策", "価格転嫁", "駆け込み需要", "巣ごもり需要", "復興需要")
_MOST_QUALIFIERS = 4
_ARROWS = {"up": "↑", "down": "↓", "": ""}


@dataclass(slots=True)
class Event:
    """`words` ends with the thing, after whatever narrows it: (飲料, 需要)."""

    words: Words
    direction: str = ""  # up, down, short, glut, swing…; empty for what just happens, or is only named
    phase: str = ""  # ended, rebound, before or absent; empty for the event itself
    place: str = ""  # empty in Japan
    # An `influence` is named for what it does, a `reason` explains another event of the span, a `part` only describes
    # something else, and an `aside` is conceded, countered, compared with or supposed.
    role: str = "main"
    expected: bool = False
    past: bool = False
    own: bool = False
    follows: bool = False  # an earlier clause of the span has already said something

    @property
    def scope(self) -> str:
        return scope_of(self.words)

    @property
    def is_whole(self) -> bool:
        """Whether it says that something happened, as 猛暑 and 物価の上昇 do and 物価 does not."""
        return bool(self.direction or (self.words and self.words[-1] in vocabulary().occurrences))

    @property
    def label(self) -> str:
        """A name for people: 円安, `中国 景気悪化`, `飲料 需要↑`, `猛暑 (rebound)`."""
        text = vocabulary().labels.get((self.words, self.direction))
        text = text or " ".join(self.words) + _ARROWS.get(self.direction, f" ({self.direction})")
        return f"{self.place} {text}".strip() + (f" ({self.phase})" if self.phase else "")

    @property
    def sign(self) -> str:
        """Good or bad for any company that says it of itself; empty where that depends on the company."""
        thing = self.words[-1]
        if thing in _HARMS and self.phase in ("", "ended"):
            return "+" if self.phase else "-"
        if thing in ("益", "損", "差益", "差損") and self.direction in ("", "up") and not self.phase:
            return "+" if thing.endswith("益") else "-"
        if thing in (*_COSTS, "賃金", *_GAINS) and self.direction in ("up", "down") and not self.phase:
            return "+" if (thing in _GAINS) == (self.direction == "up") else "-"
        return ""

    def change(self, kind: str) -> None:
        """Apply a movement that is said of the event: 円安が続く leaves it as it is, and 円安が一服 ends it."""
        if self.phase in ("rebound", "before") or kind == "on" or (kind == "flat" and self.is_whole):
            return
        if kind in ("absent", "late", "hard") or (kind, self.phase) == ("unclear", "ended"):
            self.phase = "" if self.phase == "ended" and not self._is_welcome else "absent"  # 収束が遅れる: it goes on
        elif kind in ("end", "eased", "flat"):
            self.phase = "ended"
        elif not self.is_whole and not self.phase:
            changed = moved(self.words, kind)
            self.words, self.direction = changed.words, changed.direction
        elif kind == "unclear" and self._is_welcome:  # 消費の回復は不透明
            self.phase = "absent"
        elif (
            kind == "down"  # 感染者の減少, 不安が薄れる
            or (kind == "fall" and self.direction != "down")
            or (kind in ("better", "back") and not self._is_welcome)  # 人手不足の改善
            or (kind in ("bad", "worse") and self._is_welcome)
        ):
            self.phase = "ended"

    @property
    def _is_welcome(self) -> bool:
        """Whether getting better means more of it."""
        thing = self.words[-1]
        return thing in _BOONS or (self.direction == "up" and thing not in vocabulary().burdens)


def mark(events: list[Event], role: str) -> None:
    """Give events a role. An aside stays one, and a part is no reason."""
    for event in events:
        if event.role != "aside" and (event.role, role) != ("part", "reason"):
            event.role = role


def scope_of(words: Words) -> str:
    """The thing's scope in the word lists; `plain` when it has none."""
    return vocabulary().scopes.get(words[-1], "plain") if words else "plain"


@lru_cache(maxsize=50_000)
def is_act(word: str) -> bool:
    """Whether a noun names something done, so that 工場の閉鎖 is an event although nothing moves."""
    kind = scope_of((word,))
    return kind == "act" or (kind == "plain" and tokenize(word)[-1].pos3.startswith("サ変"))


def moved(words: Words, kind: str) -> Event:
    """The event of a thing and a kind of movement."""
    if kind in ("rise", "fall") and words[-1] in vocabulary().commodities:
        words += ("価格",)
    if kind in RISES or kind in FALLS:
        inverse = kind in ("good", "better", "back", "bad", "worse") and words[-1] in _COSTS
        return settled(words, "up" if (kind in RISES) != inverse else "down")
    if kind not in ("on", "absent", "end"):
        return settled(words, kind)
    if (event := settled(words, kind)).direction != kind:  # 人が集まらない
        return event
    event = settled(words, "")
    can_lack = event.scope not in UNLISTED and event.words[-1] not in vocabulary().burdens
    if kind != "on" and not event.is_whole and can_lack:  # 需要がない is a fall, and 物価には出ない is none
        return settled(words, "down")
    event.change(kind)
    return event


def settled(words: Words, direction: str) -> Event:
    """The one spelling of a thing and its direction: (原材料, 価格) is 原材料価格, and (天候, down) is 天候不順."""
    known = vocabulary()
    for _ in range(2):  # the second time without 企業, 商品 and the like in between
        for start in range(max(len(words) - 3, 0), len(words) - 1):
            if name := known.compounds.get(words[start:]):
                words = words[:start] + name
                break
        for start in range(max(len(words) - 3, 0), len(words)):
            if rewritten := known.rewrites.get((words[start:], direction)):
                words, direction = words[:start] + rewritten[0], rewritten[1]
                break
        specific = tuple(word for word in words if known.scopes.get(word) != "generic") or words[-1:]
        if specific == words:
            break
        words = specific
    if scope_of(words) == "world":
        words = words[-2:] if (words[-2:], direction) in known.labels else words[-1:]
    qualifiers = list(dict.fromkeys(word for word in words[:-1] if word != words[-1]))
    return Event((*qualifiers[-_MOST_QUALIFIERS:], words[-1]), direction)
