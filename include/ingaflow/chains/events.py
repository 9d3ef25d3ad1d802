"""The events that a span names: which thing, moving which way, and where."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from ingaflow.chains.items import items, without_figures
from ingaflow.chains.vocabulary import Item, Words, vocabulary

HOME = "日本"
_RISES, _FALLS = ("up", "good", "better"), ("down", "bad", "worse")
_COSTS = ("コスト", "販管費", "失業", "損失", "人件費", "物流費", "仕入価格")
_FACETS = ("価格", "コスト", "需要", "売上", "市場")
_ARROWS = {"up": "↑", "down": "↓", "": ""}
MAX_CHARACTERS = 1000


@dataclass(slots=True)
class Event:
    """`words` ends with the thing, after whatever narrows it: (飲料, 需要)."""

    words: Words
    direction: str = ""  # up, down, short, glut, swing…; empty for what just happens, or is only named
    phase: str = ""  # ended, rebound, before or absent; empty for the event itself
    place: str = ""  # empty in Japan
    role: str = "main"  # a `reason` explains another event of the span; an `aside` is conceded or countered
    expected: bool = False
    past: bool = False
    own: bool = False

    @property
    def scope(self) -> str:
        """The thing's scope in the word lists; `plain` when it has none."""
        return vocabulary().scopes.get(self.words[-1], "plain") if self.words else "plain"

    @property
    def is_whole(self) -> bool:
        """Whether it says that something happened, as 猛暑 and 物価の上昇 do and 物価 does not."""
        return bool(self.direction or (self.words and self.words[-1] in vocabulary().occurrences))

    @property
    def label(self) -> str:
        """A name for people: 円安, `中国 景気悪化`, `飲料 需要↑`, `猛暑 (rebound)`."""
        for start in range(1 if self.direction in ("up", "down") else len(self.words)):
            if name := vocabulary().labels.get((self.words[start:], self.direction)):
                text = " ".join((*self.words[:start], name))
                break
        else:
            text = " ".join(self.words) + _ARROWS.get(self.direction, f" ({self.direction})")
        return f"{self.place} {text}".strip() + (f" ({self.phase})" if self.phase else "")


def read_events(text: str) -> tuple[Event, ...]:
    """The events of a normalised span, in order. They are shared between callers, so copy one to change it."""
    return _read(without_figures(text[-MAX_CHARACTERS:]))


@lru_cache(maxsize=50_000)
def _read(text: str) -> tuple[Event, ...]:
    reader = _Reader()
    found = items(text)
    while found and found[-1].role in ("stop", "but"):  # a factor ends with its own ものの
        found.pop()
    for item, following in zip(found, [*found[1:], None], strict=False):
        reader.take(item, following)
    reader.end_clause()
    if not reader.events:  # 中国 alone
        return tuple(Event((), place=place) for place in reader.seen_places if place != HOME)
    return tuple(reader.events)


def _settle(words: Words, direction: str) -> tuple[Words, str]:
    """The one spelling of a thing and its direction: (原材料, 価格) is 原材料価格, and (天候, down) is 天候不順."""
    known = vocabulary()
    for _ in range(2):  # the second time without 企業, 商品 and the like in between
        for start in range(len(words)):
            tail = words[start:]
            name = known.compounds.get(tail) or (known.moving.get(tail) if direction in ("up", "down") else None)
            if name:
                words = words[:start] + name
                break
        for start in range(len(words)):
            if rewritten := known.rewrites.get((words[start:], direction)):
                words, direction = words[:start] + rewritten[0], rewritten[1]
                break
        specific = tuple(word for word in words if known.scopes.get(word) != "generic") or words[-1:]
        if specific == words:
            break
        words = specific
    if known.scopes.get(words[-1]) == "world":
        words = words[-2:] if (words[-2:], direction) in known.labels else words[-1:]
    return (*dict.fromkeys(word for word in words[:-1] if word != words[-1]), words[-1]), direction


@dataclass(slots=True)
class _Reader:
    """Reads left to right. Nouns wait until a movement, a listed event or the clause's end makes events of them."""

    events: list[Event] = field(default_factory=list)
    clause: int = 0  # where the present clause's events start
    phrase: Words = ()  # the noun phrase being read
    listed: list[Words] = field(default_factory=list)  # the phrases joined to it by や
    held: Words = ()  # phrases closed by が or を
    held_list: list[Words] = field(default_factory=list)
    oblique: Words = ()  # a phrase closed by に or で, which is the thing only if nothing else is
    topic: Words = ()
    places: Words = ()
    topic_places: Words = ()
    seen_places: Words = ()
    last: list[Event] = field(default_factory=list)  # just made: the next movement is said of these
    touching: bool = False  # nothing but の has come since
    leading: Item | None = None  # the 旺盛な of 旺盛な需要
    past: bool = False
    own: bool = False

    def take(self, item: Item, following: Item | None) -> None:
        role = item.role
        if role == "word":
            if self.touching:  # 猛暑関連の商品
                self._mark(self.last, "reason")
            self.phrase, self.last = self.phrase + item.words, []
        elif role == "event":
            self._event(item)
        elif role == "move":
            self._move(item, following)
        elif role == "place":
            self.places += item.words
            self.seen_places += item.words
        elif role in ("topic", "case", "oblique", "by"):
            self._particle(role)
        elif role == "and":
            self._and(following)
        elif role == "centre":
            self._name_phrases("reason")
        elif role in ("stop", "relative"):
            if not (role == "relative" and self.leading):
                self.end_clause(keep=role == "relative")
        elif role in ("past", "own"):
            setattr(self, role, True)
        else:
            self._qualify(role)

    def end_clause(self, keep: bool = False) -> None:
        if self.phrase or self.held or self.listed:
            self._close(self.leading or Item("move", (), "on"))
        self._name_oblique()
        self.last, self.leading, self.places = [], None, ()
        if not keep:
            self.clause, self.past = len(self.events), False

    def _event(self, item: Item) -> None:
        if self.last and self.touching and self.last[-1].words != item.words:  # 増税後の買い控え
            self._mark(self.last, "reason")
        if self.last and self.last[-1].words == item.words and self.last[-1].direction == item.kind:
            return  # コロナの感染
        if vocabulary().scopes.get(item.words[-1]) == "world" and self.held in (("為替",), ("円",)):
            self.held = ()  # 為替が円安に
        words, self.phrase = self.phrase, ()
        if words == ("為替",):
            words = ()
        self._name_phrases("main")
        self.last, self.touching, self.leading = self._add(words + item.words, item.kind), True, None

    def _move(self, item: Item, following: Item | None) -> None:
        if self.phrase or (not self.last and (self.held or self.oblique)):
            self._close(item)
        elif self.last:
            for event in self.last:
                _change(event, item.kind)
        elif following and following.role in ("relative", "word") and item.kind != "on":
            self.leading = item
        elif item.kind != "on" and (self.topic or item.words):
            self.held = self.topic
            self._close(item)

    def _particle(self, role: str) -> None:
        if role == "by" and self.last and not self.phrase:  # 円安で
            self._qualify("because")
            return
        if self.leading and self.phrase:
            self._close(self.leading)
        self.touching = False
        if role == "topic":
            self.topic_places = self.places or self.topic_places
            self.topic = self.phrase or self.oblique or self.topic
        if role in ("oblique", "by") and self.phrase:
            self._name_oblique()
            self.oblique, self.phrase = self.phrase, ()
        elif self.phrase:
            self.held, self.held_list = self.held + self.phrase, self.listed or self.held_list
            self.phrase, self.listed = (), []

    def _and(self, following: Item | None) -> None:
        if following and following.role == "move" and not self.phrase:  # 円安となり
            self.touching = False
            return
        if self.leading and self.phrase:
            self._close(self.leading)
        if following and following.role == "move":  # 値上げの対象となり
            return
        if self.phrase:
            self.listed.append(self.phrase)
        elif self.last:
            self.places = ()
        self.phrase, self.last = (), []

    def _qualify(self, role: str) -> None:
        """Apply a word that says how the events before it stand: により, ものの, 反動, 懸念."""
        if role in ("expected", "before"):
            if role == "expected" and self.phrase and not self.last:
                self._close(Item("move", (), "unclear" if self.phrase[-1] in ("先行き", "景気") else "on"))
            for event in self.last:
                event.expected |= role == "expected"
                event.phase = "before" if role == "before" else event.phase
            return
        if self.leading and self.phrase:
            self._close(self.leading)
        self._name_phrases("main")
        clause = self.events[0 if role == "but" else self.clause :]
        if role == "rebound":
            for event in clause:
                event.phase = "rebound"
            self.last = []
        else:
            self._mark(clause, "reason" if role == "because" else "aside")
            self.last = []
            if role == "but":
                self.clause, self.past = len(self.events), False

    def _close(self, move: Item) -> None:
        """Make events of the waiting nouns, all moving one way."""
        words = self.held + self.phrase
        siblings = self.listed or self.held_list
        if not words:
            words, self.oblique = self.oblique, ()
        self._name_oblique()
        self.held, self.phrase, self.listed, self.held_list, self.leading = (), (), [], [], None
        # 食品やエネルギーの価格 is two prices.
        facet = words[-1:] if len(words) > 1 and words[-1] in _FACETS else ()
        places, self.last = self.places, []
        for each in (*siblings, words):
            self.places = places
            shared = facet if each and vocabulary().scopes.get(each[-1], "plain") in ("plain", "generic") else ()
            self.last += self._moved(each + shared, move)
        self.touching = True

    def _moved(self, words: Words, move: Item) -> list[Event]:
        known = vocabulary()
        if move.words and (not words or known.scopes.get(words[-1], "plain") in ("plain", "generic")):
            words += move.words
        if not words:
            return []
        kind = move.kind
        if kind in _RISES or kind in _FALLS:
            inverse = kind not in ("up", "down") and words[-1] in _COSTS
            return self._add(words, "up" if (kind in _RISES) != inverse else "down")
        if kind == "absent" and known.scopes.get(words[-1]) not in (None, "plain", "generic"):
            return self._add(words, "down")  # 需要がない
        if kind in ("absent", "end") and (words[-2:], kind) not in known.rewrites:
            made = self._add(words, "")
            for event in made:
                _change(event, kind)
            return made
        return self._add(words, "" if kind == "on" else kind)

    def _name_phrases(self, role: str) -> None:
        """Make events of nouns of which nothing is said: the 新店 of 新店により."""
        places = self.places
        for words in filter(None, (*self.listed, self.phrase)):
            self._mark(self._add(words, ""), role)
        self.phrase, self.listed, self.places = (), [], places

    def _name_oblique(self) -> None:
        if self.oblique:
            places = self.places
            self._mark(self._add(self.oblique, ""), "reason")
            self.oblique, self.places = (), places

    def _add(self, words: Words, direction: str) -> list[Event]:
        words, direction = _settle(words, direction)
        event = Event(words, direction, past=self.past, own=self.own)
        places = () if event.scope == "world" else self.places or self.topic_places
        made = [replace(event, place=place) for place in _spread(places)] if places else [event]
        self.events += made
        self.places = ()
        return made

    @staticmethod
    def _mark(events: list[Event], role: str) -> None:
        for event in events:
            if event.role != "aside":
                event.role = role


def _spread(places: Words) -> list[str]:
    """Each place once, with Japan as no place."""
    each = (part for place in places for part in ((HOME, "海外") if place == "国内外" else (place,)))
    return ["" if place == HOME else place for place in dict.fromkeys(each)]


def _change(event: Event, kind: str) -> None:
    """Apply a movement that is said of an event: 円安が進む leaves it, and 円安が一服 ends it."""
    if event.phase == "rebound" or (kind in ("on", "bad", "worse") and event.direction != "up"):
        return
    if kind == "absent":
        event.phase = "absent"
    elif not event.is_whole and not event.phase and (kind in _RISES or kind in _FALLS):
        event.words, event.direction = _settle(event.words, "up" if kind in _RISES else "down")
    elif kind in ("end", "eased", "flat", "late", "hard"):
        event.phase = "ended" if kind in ("end", "eased", "flat") else "absent"
    elif (kind == "down" and event.direction != "down") or (kind == "better" and event.direction != "up"):  # 感染者の減少
        event.phase = "ended"
    elif (
        kind in ("bad", "worse") and event.scope != "world" and event.words[-1] in ("景気", "売上", "需要", "個人消費")
    ):
        event.phase = "ended"  # 回復が鈍い
