"""Where a sentence holds clues, and which of several overlapping ones applies (section 4.2)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ingaflow.causal.lexicon import Lexicon
from ingaflow.causal.patterns.parse import Parse

# What a clue takes in on its left: 伸びた[ことなど]により, 改装[の]ため
_NOMINALISER = re.compile("(?:という)?(?:こと|(?<=[たるい])事)(?:など|等)?$")
# Words that only point at what came before are part of the clue, not a cause: [これらの施策]により
_STAND_IN = "取り?組み?|施策|活動|状況|理由|要因|影響|成果|こと"
_POINTER = f"[こそ]れら?|以上|上記|(?:[こそ](?:れら)?の|[こそ]うした|以上の|上記の)(?:{_STAND_IN})"
_POINTER_BEFORE = re.compile(f"(?:^|(?<=、))(?:{_POINTER})(?:など|等)?$")
_LINK = re.compile("[のな](?:ため|為|ので)")
_VOUCHED = ("paper", "labels", "grammar", "suffix")
_STATES_NOTHING = re.compile("(?:[ぁ-ん、。]|主|[要原]因|理由|影響|結果|大き|考え|思わ|見)*")


@dataclass(frozen=True, slots=True)
class Clue:
    """Characters [start, end) of a sentence: an entry's words without their punctuation, after `lead`."""

    start: int
    end: int
    words: str
    lead: str
    last: int  # the bunsetsu in which the cause ends; -1 where nothing precedes the clue
    core: int  # 核文節, the bunsetsu in which the clue ends
    adopted: bool
    doubtful: bool  # a learned clue that swallows a shorter one and a statement: により増加しました。

    def overlaps(self, other: "Clue") -> bool:
        return self.start < other.end and other.start < self.end


class ClueFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        clues = sorted((entry for entry in lexicon.entries if entry.role == "clue"), key=lambda entry: entry.text)
        vouched = {_words(entry.text) for entry in clues if entry.origin in _VOUCHED}
        adopted = {entry.text for entry in lexicon.adopted}
        self._by_initial = defaultdict(list)
        for entry in clues:
            if words := _words(entry.text):
                rests = [words.replace(short, "", 1) for short in vouched if short in words]
                doubtful = bool(rests) and not any(map(_STATES_NOTHING.fullmatch, rests))
                doubtful &= entry.text.endswith("。")
                self._by_initial[words[0]].append((entry.text, words, entry.text in adopted, doubtful))

    def find(self, parse: Parse) -> list[Clue]:
        """Every clue that starts with a token and ends with a bunsetsu: longest first, but doubtful ones last."""
        return sorted(self._matches(parse), key=lambda c: (c.doubtful, -len(c.words), not c.adopted, c.start))

    def _matches(self, parse: Parse) -> Iterator[Clue]:
        text = parse.text if parse.text.endswith("。") else parse.text + "。"
        for token in parse.tokens:
            for entry, words, adopted, doubtful in self._by_initial.get(token.surface[0], ()):
                if text.startswith(entry, token.start):
                    end = token.start + len(words)
                    core = parse.at(end - 1)
                    if core >= 0 and not text[end : parse.phrases[core].stop].strip("」"):
                        start = _lead_start(text, token.start)
                        last = parse.at(start - 1)
                        yield Clue(start, end, words, text[start : token.start], last, core, adopted, doubtful)


def _words(entry: str) -> str:
    return entry.rstrip("、。」")


def _lead_start(text: str, start: int) -> int:
    for lead in (_POINTER_BEFORE, _NOMINALISER):
        if found := lead.search(text, max(start - 12, 0), start):
            return found.start()
    return start - (start > 0 and _LINK.match(text, start - 1) is not None)


def without_lead(clue: str) -> str:
    """The words of a labelled clue as an entry holds them: ことなどから → から."""
    return re.sub(
        f"^(?:(?:{_POINTER})(?=[にをで])|(?:という)?(?:こと|事)(?:など|等)?|[のな](?=ため|為|ので))", "", clue
    )
