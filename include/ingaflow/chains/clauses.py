"""Read the events that a span names, and how each stands in its clause."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from ingaflow.chains.events import Event, mark, moved, scope_of, settled
from ingaflow.chains.items import items, without_figures
from ingaflow.chains.nouns import ASKED_PRICE, PRICE, completed, narrows, spread
from ingaflow.chains.vocabulary import Item, Words

MOST_CHARACTERS = 1000
_PEOPLE = (("人",), ("客",), ("消費者",), ("企業",))
_ONLY_PEOPLE = [[words] for words in _PEOPLE]
_ON, _UP, _END = Item("move", (), "on"), Item("move", (), "up"), Item("stop")


def read_events(text: str) -> tuple[Event, ...]:
    """The events of a normalised span, in order. They are shared between callers, so copy one to change it."""
    return _read(without_figures(text[-MOST_CHARACTERS:]))


@lru_cache(maxsize=50_000)
def _read(text: str) -> tuple[Event, ...]:
    found = items(text)
    while found and found[-1].role in ("stop", "but"):  # a factor ends with its own ものの
        found.pop()
    reader = _Reader()
    for position, item in enumerate(found, 1):
        reader.take(item, found[position] if position < len(found) else _END)
    reader.end_clause()
    if reader.topic and not reader.topic_is_used:
        reader.name(reader.topic, "main")
    places = spread(tuple(item.words[0] for item in found if item.role == "place"))
    return tuple(reader.events) or tuple(Event((), place=place) for place in places if place)


@dataclass(slots=True)
class _Reader:
    """Reads left to right. Nouns wait until a movement, a listed event or the clause's end makes events of them."""

    events: list[Event] = field(default_factory=list)
    clause: int = 0  # where the present clause's events start
    phrase: Words = ()  # the noun phrase being read
    listed: list[Words] = field(default_factory=list)  # the phrases before it, joined by や
    held: list[Words] = field(default_factory=list)  # such a list, closed by が or を
    held_by_also: bool = False  # or by も, so that the next one closed by も joins it
    oblique: Words = ()  # a phrase closed by に or で, which is the thing only if nothing else is
    topic: list[Words] = field(default_factory=list)  # such a list, closed by は
    topic_is_used: bool = False
    places: Words = ()
    topic_places: Words = ()
    last: list[Event] = field(default_factory=list)  # just made: the next movement is said of these
    sources: list[Event] = field(default_factory=list)  # the X of XによるY: when Y ends, so does what X did
    siblings: list[Event] = field(default_factory=list)  # the X of XやY: when Y is denied, so is X
    origins: list[Event] = field(default_factory=list)  # the X of Xから, which a recovery leaves behind
    doings: list[Event] = field(default_factory=list)  # the X of Xする人, which rises and falls with those people
    touching: bool = False  # nothing but の has come since
    leading: Item | None = None  # the 旺盛な of 旺盛な需要
    past: bool = False
    own: bool = False
    has_said: bool = False

    def take(self, item: Item, following: Item) -> None:
        role = item.role
        if role == "word":
            self._word(item)
        elif role == "event":
            self._event(item)
        elif role == "move":
            self._move(item, following)
        elif role == "place":
            self.places += item.words
        elif role == "by" and self.last:  # 円安で
            self._relate("because")
        elif role in ("topic", "case", "oblique", "by"):
            self._particle(role, item.kind == "also")
        elif role == "outweighed" and self.last:  # 円安の効果を、販売の減少が上回り
            self._relate("offset")
        elif role == "outweighed":
            self._particle("case")
        elif role == "and":
            self._and(following)
        elif role == "influence":
            self._influence()
        elif role == "than" or (role == "exceeds" and self.last and self.touching):  # 賃上げがインフレを上回る
            mark(self.last, "aside")
            self.phrase, self.listed, self.last = (), [], []
        elif role == "exceeds":  # 客数が昨夏を上回る
            self.phrase = () if self.held or self.topic else self.phrase
            self._move(_UP, following)
        elif role == "centre":
            self._name_phrases("reason")
        elif role in ("stop", "relative"):
            self._stop(role == "relative", following)
        elif role in ("past", "own"):
            setattr(self, role, True)
            self.sources = []
        elif role == "year":
            for event in self.events[self.clause :]:
                event.past = True
            self.end_clause()
        elif role in ("expected", "before"):
            self._time(role)
        else:
            self._relate(role)

    def _stop(self, relative: bool, following: Item) -> None:
        if relative and self.leading:
            return
        # 値上がりした野菜 is about the vegetables, but 買い控える客 is about the thrift.
        of_people = relative and following.words[-1:] in _PEOPLE
        if relative and following.role in ("word", "event") and scope_of(following.words) != "generic":
            mark(self.last, "part")
        said = self.last
        self.end_clause(relative)
        self.doings = said if of_people else []

    def end_clause(self, relative: bool = False) -> None:
        if self.phrase or self.held or self.listed:
            self._close(_ON)
        self._name_oblique()
        self.last, self.sources, self.origins, self.leading, self.places = [], [], [], None, ()
        self.siblings, self.doings = [], []
        if not relative:
            self.has_said |= any(event.role == "main" for event in self.events)
            self.clause, self.past = len(self.events), False

    def name(self, phrases: list[Words], role: str) -> None:
        """Make events of nouns of which nothing is said: the 新店 of 新店により."""
        for words in filter(None, phrases):
            mark(self._add(settled(words, "")), role)

    def _word(self, item: Item) -> None:
        # Of 猛暑関連の売場 we know that it was hot; of 回復が閉ざされ we do not know what happened.
        mark(self.last, "aside" if item.kind else "part")
        if self.last and self.touching:  # 自粛要請の解除
            self.sources = self.last
        if self.phrase[-1:] == ("非",):  # 非住宅 is no kind of 住宅
            self.phrase, item = self.phrase[:-1], Item("word", ("非" + "".join(item.words),))
        self.phrase, self.last = self.phrase + item.words, []

    def _event(self, item: Item) -> None:
        previous = self.events[self.clause :][-1:]
        if not self.phrase and [(e.words, e.direction, e.phase) for e in previous] == [(item.words, item.kind, "")]:
            self.last, self.touching = previous, True  # コロナの感染 is one event
            return
        if self.touching:  # 増税後の買い控え
            mark(self.last, "reason")
            self.sources = self.last or self.sources
        event, self.phrase = settled(self.phrase + item.words, item.kind), ()
        if event.words[-1] == "円":  # 為替が円安に
            self.held, self.topic = ([] if each == [("為替",)] else each for each in (self.held, self.topic))
        self._name_phrases("main")
        self.last, self.touching, self.leading, self.places = self._add(event), True, None, ()

    def _move(self, item: Item, following: Item) -> None:
        for event in self.origins if item.kind == "back" else self.sources if item.kind in ("end", "eased") else ():
            event.change("end")
        mark(self._unsaid(item.kind), "aside")
        if self.doings and item.kind in ("up", "down", "absent") and self.held in _ONLY_PEOPLE and not self.phrase:
            self.last, self.held, self.doings = self.doings, [], []
        if self.phrase or (not self.last and (self.held or self.oblique or self.listed)):
            self._close(item)
        elif self.last:
            for event in self.siblings if item.kind == "absent" else ():
                event.change("absent")
            for event in self.last:
                event.change(item.kind)
                if event.phase == "ended":
                    event.role = "main" if event.role == "influence" else event.role
                    for source in self.sources:
                        if item.kind != "down" or source not in self.siblings:  # 接種の進展と感染者の減少
                            source.change("end")
        elif following.role in ("relative", "word"):
            # 旺盛な需要 says that demand is up, but 安い商品 does not say that prices fell.
            self.leading = self.leading if item.kind == "on" or item.words in (PRICE, ASKED_PRICE) else item
        elif item.kind != "on":
            self._close(item)

    def _unsaid(self, kind: str) -> list[Event]:
        """The events of which a movement leaves it open whether they go on."""
        clause = self.events[self.clause :]
        if kind in ("end", "eased", "absent") and not (self.phrase or self.held or self.last):  # 反動が収まる
            return [event for event in clause if event.phase == "rebound" or event.role == "part"]
        if kind == "absent":  # 消費を促す策がない, 感染による休業がない
            reasons = [event for event in self.sources if event.role == "reason"]
            return reasons + [event for event in clause if event.role == "part"]
        return [event for event in self.sources if kind == "down" and event.role == "part"]  # 猛暑関連の需要が減る

    def _particle(self, role: str, also: bool = False) -> None:
        if self.leading and self.phrase and role in ("oblique", "by"):
            self._close(self.leading)
        self.touching = False
        phrases = [*self.listed, self.phrase] if self.phrase else self.listed
        self.phrase, self.listed, self.siblings = (), [], [] if phrases else self.siblings
        if role == "topic":
            self.leading = None
            self.topic_places, self.places = self.places or self.topic_places, ()
            if phrases or (self.oblique and not self.last):
                self.topic, self.topic_is_used, self.oblique = phrases or [self.oblique], False, ()
        elif role == "case" and self.places and not (phrases or self.last):  # 国内が: no longer about the topic
            self.topic = []
        elif phrases and also and self.held and self.held_by_also:  # 客数も単価も
            self.held += phrases
        elif phrases and role == "case":
            self.held_by_also = also
            owner = self.held[-1] if self.held else ()  # 企業が採用を
            self.held = [owner + words for words in phrases]
        elif phrases:
            self._name_oblique()
            self.name(phrases[:-1], "reason")
            self.oblique = phrases[-1]

    def _and(self, following: Item) -> None:
        if self.leading and self.phrase:
            self._close(self.leading)
        self.touching = False
        if following.role in ("move", "topic"):  # the と of 円安となり
            return
        if self.phrase:
            self.listed.append(self.phrase)
        self.siblings = self.siblings + [event for event in self.last if event.role in ("main", "influence")]
        self.sources = self.sources + self.last  # 行動制限やマスク着用の緩和 may end both
        self.phrase, self.last = (), []

    def _influence(self) -> None:
        """The X of Xの影響 is named for what it does. It stays `last`, since its influence may be said to end."""
        if self.phrase:
            self._name_phrases("influence")
        elif not self.last:  # 景気への影響がない is no fall in 景気
            self._name_oblique()
        mark([event for event in self.last if event.role == "main"], "influence")
        self.touching = False

    def _time(self, role: str) -> None:
        if role == "expected" and self.phrase:
            self._close(Item("move", (), "unclear") if self.phrase[-1] in ("先行き", "景気") else _ON)
        for event in self.last:
            if role == "expected":
                event.expected = True
            else:
                event.phase = "before"

    def _relate(self, role: str) -> None:
        """Apply a word that says how the events before it stand: により, ものの, を吸収, の反動."""
        if self.leading and self.phrase:
            self._close(self.leading)
        self._name_phrases("main")
        if role in ("but", "amid", "offset", "if"):
            self.name(self.held, "main")
            self.held = []
        events = self.events[0 if role in ("but", "amid") else self.clause :]
        if role == "rebound":
            for event in events:
                event.phase = "rebound"
            self.past = False
        elif role in ("because", "owing", "from"):
            mark(events, "reason")
            self.sources, self.origins = self.last if role == "owing" else [], events if role == "from" else []
        else:
            mark(events, "aside")
            self.clause, self.past = len(self.events), False
        self.siblings = []
        self.last, self.places = [], self.places if role == "from" else ()  # 中国からの観光客

    def _close(self, move: Item) -> None:
        """Make events of the waiting nouns, all moving one way."""
        move = self.leading if self.leading and move.kind == "on" else move
        phrases = [*self.listed, self.phrase] if self.phrase else self.listed
        if self.held and phrases:
            phrases = [self.held[-1] + words for words in phrases]
        phrases = phrases or self.held
        if not phrases and self.oblique and move.kind != "absent" and (self.topic_is_used or not self.topic):
            phrases, self.oblique = [self.oblique], ()
        self._name_oblique()
        self.held, self.phrase, self.listed, self.leading, self.last = [], (), [], None, []
        if not phrases:
            phrases, self.topic_is_used = self.topic or [()], True
        elif len(self.topic) == 1 and not self.topic_is_used and narrows(self.topic[0], phrases[-1]):
            phrases, self.topic_is_used = [self.topic[0] + words for words in phrases], True
        for words in completed(phrases, move.words):
            self.last += self._add(moved(words, move.kind))
        self.touching, self.places = True, ()

    def _name_phrases(self, role: str) -> None:
        self.name([*self.listed, self.phrase], role)
        self.phrase, self.listed = (), []

    def _name_oblique(self) -> None:
        self.name([self.oblique], "reason")
        self.oblique = ()

    def _add(self, event: Event) -> list[Event]:
        event.past, event.own, event.follows = self.past, self.own, self.has_said
        places = () if event.scope == "world" else self.places or self.topic_places
        made = [replace(event, place=place) for place in spread(places)] if places else [event]
        self.events += made
        return made
