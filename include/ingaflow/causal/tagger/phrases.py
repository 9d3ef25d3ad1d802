"""Sentences as the network reads them: phrases, each a row of word and trait numbers.

A phrase is about a bunsetsu: a body (`原材料費など`, `増加しました`), a tail of particles (`により`, `ものの`) and any
punctuation. That is a third as many steps as there are words. Spans start where a phrase starts, and end at one of
its three *points*: before a など, after the body, or after the tail. Phrase 0 of every sentence is empty and stands for
the previous sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingaflow.japanese import tokens
from ingaflow.japanese.normalize import with_japanese_stops

# A saved graph reads its columns by number, so new slots go last.
SLOTS = CONTENT_SLOTS, FUNCTION_SLOTS, TRAIT_SLOTS, FRAME_SLOTS = 3, 5, 4, 2
TRAITS = 384  # word classes first, then punctuation from _MARKS, then the surroundings of a sentence from _CONTEXT
_MARKS, _CONTEXT = 256, 264
POINTS = 3  # point k of phrase i has the number i * POINTS + k
NO_WORD, UNKNOWN, FIGURE, HUNDREDS = range(4)

_CHANGE = re.compile("増|減|上回|下回")
_TOPIC = re.compile("は(?<=[^、期度間月].)|で(?<=[^、期度間月].)は|に(?<=[^、期度間月].)[つお][いき](?:まし)?ては")
_LAST_KANJI = re.compile("[一-龥]{1,3}")
_PERIODS = ("期", "年度", "期間", "同期", "前期", "当期", "四半期", "月")


class Role(IntEnum):
    """What a word does in a phrase. From ENDING on, it belongs to the word before it."""

    START, NOUN, NUMBER, TIME, FORMAL, PREFIX, SUFFIX, OPEN, PREDICATE, LIGHT, OTHER, COMPOUND = range(12)
    ENDING, ETC, TE, NI, PARTICLE, COMMA, STOP = range(12, 19)


class Passage(NamedTuple):
    """A sentence, the one before it (empty if there is none) and its position in the document."""

    text: str
    previous: str = ""
    position: int = 0


@dataclass(frozen=True, slots=True)
class Phrases:
    """The phrases of many sentences, end to end. Those of sentence s are rows `first[s]` to `first[s + 1]`."""

    features: np.ndarray  # [phrases, slots]
    starts: np.ndarray  # [phrases], in characters of the sentence
    points: np.ndarray  # [phrases, POINTS], likewise; -1 where the phrase has no such point
    commas: np.ndarray  # [phrases], how many commas came before
    first: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.first)

    def grid(self, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Row numbers [sentence, phrase] for a batch, and which of them are not padding."""
        lengths = self.first[sentences + 1] - self.first[sentences]
        steps = np.arange(lengths.max())
        real = steps < lengths[:, None]
        return self.first[sentences, None] + steps * real, real


@cache
def grammar() -> dict[str, Role]:
    """The words of grammar.txt, which every vocabulary holds."""
    lines = Path(__file__).with_name("grammar.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return {word: Role[role] for role, *words in rows for word in words}


def _role(word: tokens.WordClass) -> Role:
    roles = {
        "BOS/EOS": Role.START,
        "接頭辞": Role.PREFIX,
        "接尾辞": Role.SUFFIX,
        "動詞": Role.LIGHT if word.pos2 == "非自立可能" else Role.PREDICATE,
        "形容詞": Role.PREDICATE,
        "助動詞": Role.ENDING,
        "助詞": Role.ENDING if word.pos2 in ("副助詞", "終助詞") else Role.PARTICLE,
        **dict.fromkeys(("副詞", "連体詞", "接続詞", "感動詞"), Role.OTHER),
    }
    finer = {"数詞": Role.NUMBER, "括弧開": Role.OPEN, "括弧閉": Role.ENDING, "助動詞語幹": Role.ENDING}
    return roles.get(word.pos, finer.get(word.pos2, Role.TIME if word.pos3 == "副詞可能" else Role.NOUN))


def _joins() -> np.ndarray:
    """[role before, role]: whether a word continues the phrase."""
    joins = np.zeros((len(Role), len(Role)), dtype=bool)
    nouns = [Role.NOUN, Role.NUMBER, Role.SUFFIX]
    joins[:, Role.ENDING :] = joins[Role.PREFIX] = joins[Role.OPEN] = True
    joins[np.ix_(nouns, [Role.NOUN, Role.TIME, Role.LIGHT])] = True
    joins[[*nouns, Role.TIME, Role.FORMAL, Role.PREDICATE], Role.SUFFIX] = True
    joins[[Role.TE, Role.LIGHT, Role.PREDICATE], Role.LIGHT] = True
    joins[Role.NUMBER, Role.NUMBER] = joins[Role.NOUN, Role.PREFIX] = joins[Role.PARTICLE, Role.COMPOUND] = True
    joins[Role.COMMA : Role.STOP + 1, : Role.COMMA] = joins[Role.START] = joins[:, Role.START] = False
    return joins


def _surroundings(passage: Passage) -> tuple[int, int, int, int]:
    """Traits of phrase 0. They say whether the previous sentence is a development, a bare figure or a heading."""
    previous = with_japanese_stops(passage.previous)
    ending = previous.endswith("。") + previous.endswith("た。") + previous.endswith(("なりました。", "なった。"))
    content = ("円" in previous) + 2 * bool(_CHANGE.search(previous, len(previous) - 24)) + 4 * ("、" in previous)
    return ending, 4 + content, 12 + min(len(previous).bit_length(), 8), 21 + min(passage.position.bit_length(), 4)


class Chunker:
    """Cuts sentences into phrases and numbers their words by a vocabulary."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._numbers = dict(zip(vocabulary, range(len(vocabulary)), strict=True))
        contexts = tokens.word_classes()
        classes = {word: number for number, word in enumerate(sorted(set(contexts.values())))}
        self._classes = {context: classes[word] for context, word in contexts.items()}
        self._class_roles = np.array([_role(word) for word in classes])
        self._word_roles = np.zeros(len(vocabulary), dtype=np.int64)
        for word, role in grammar().items():
            self._word_roles[self._numbers[word]] = role
        self._conjunctive = np.array([word.pos2 == "接続助詞" for word in classes])
        self._joins = _joins()
        self._wa = self._numbers.get("は", -1)
        self._is_period = np.zeros(len(vocabulary), dtype=bool)
        self._is_period[[self._numbers[word] for word in _PERIODS if word in self._numbers]] = True

    def cut(self, passages: Sequence[Passage]) -> Phrases:
        surfaces, contexts = tokens.scan(with_japanese_stops(passage.text) for passage in passages)
        count = len(surfaces)
        words = np.fromiter(map(self._numbers.get, surfaces, repeat(UNKNOWN)), np.int32, count)
        classes = np.fromiter(map(self._classes.__getitem__, contexts), np.int32, count)
        lengths = np.fromiter(map(len, surfaces), np.int64, count)
        ends = lengths.cumsum()
        roles = self._roles(words, classes)
        figures = roles == Role.NUMBER
        words[figures] = np.where(lengths[figures] == 3, HUNDREDS, FIGURE)  # 前期比103% is a rise, 前期比97% a fall

        joined = self._joins[np.roll(roles, 1), roles]
        heads = np.flatnonzero(~joined)
        after = np.append(heads[1:], count)
        index = np.arange(count)
        is_mark = roles >= Role.COMMA
        is_content = ~joined | ((roles < Role.ENDING) & (roles != Role.LIGHT) & (roles != Role.COMPOUND))
        # Word numbers at which each phrase's content, body and tail stop.
        content = np.maximum.accumulate(index * is_content)[after - 1] + 1
        tail = np.maximum.accumulate(index * (~is_mark | ~joined))[after - 1] + 1
        body = np.minimum(_next(roles == Role.PARTICLE, heads), tail)
        etc = np.minimum(_next(roles == Role.ETC, heads), body)

        slots = np.stack([heads, content - 2, content - 1, body - 2, body - 1, body, body + 1, tail - 1], axis=1)
        floors = np.stack([heads, heads, heads, content, content, body, body, body], axis=1)
        filled = (slots >= floors) & (slots < tail[:, None])
        mark = np.maximum(roles[after - 1] - Role.PARTICLE, 0)
        traits = np.stack([classes[heads], classes[content - 1], classes[tail - 1], _MARKS + mark], axis=1)
        first = np.append(np.flatnonzero(roles[heads] == Role.START), len(heads))
        traits[first[:-1]] = _CONTEXT + np.array(list(map(_surroundings, passages)))
        frames = self._frames(passages, first, words[content - 1], words[tail - 1] == self._wa)
        features = np.concatenate([words[slots * filled] * filled, traits, frames], axis=1, dtype=np.int32)

        origins = np.repeat(ends[heads[first[:-1]]], np.diff(first))
        stops = np.stack([etc, body, tail], axis=1)
        points = ends[stops - 1] - origins[:, None]
        points[:, :-1][stops[:, :-1] == stops[:, 1:]] = -1
        starts = np.maximum(np.append(0, ends)[heads] - origins, 0)
        return Phrases(features, starts, points, np.cumsum(mark == 1) - (mark == 1), first)

    def _frames(
        self, passages: Sequence[Passage], first: np.ndarray, heads: np.ndarray, is_topic: np.ndarray
    ) -> np.ndarray:
        """[phrase, 2]: the topic in force and the sentence's last word. Phrase 0 has those of the previous sentence."""
        starts, lengths = first[:-1], np.diff(first)
        before = np.array([self._frame(passage.previous) for passage in passages])
        is_topic = is_topic & ~self._is_period[heads]
        last = np.repeat(heads[first[1:] - 1], lengths)
        is_topic[starts], heads[starts], last[starts] = True, before[:, 0], before[:, 1]
        return np.stack([heads[np.maximum.accumulate(np.arange(len(heads)) * is_topic)], last], axis=1)

    def _frame(self, sentence: str) -> tuple[int, int]:
        """The topic and the last word, found in the characters: the filter may have spared this sentence MeCab."""
        if not sentence:
            return NO_WORD, NO_WORD
        mark, last = _TOPIC.search(sentence), _LAST_KANJI.search(sentence[::-1])
        topic = mark and sentence[max(mark.start() - 3, 0) : mark.start()].rpartition("、")[2]
        return self._ending(topic) if topic else NO_WORD, self._ending(last[0][::-1]) if last else NO_WORD

    def _ending(self, text: str) -> int:
        number = self._numbers.get
        return number(text) or number(text[-2:]) or number(text[-1], UNKNOWN)

    def _roles(self, words: np.ndarray, classes: np.ndarray) -> np.ndarray:
        by_class, by_word = self._class_roles[classes], self._word_roles[words]
        roles = np.where(by_word > 0, by_word, by_class)
        # The で of 進んで is part of the verb; that of 好調で may be a clue.
        roles[(by_word == Role.TE) & ~self._conjunctive[classes]] = Role.PARTICLE
        # により and について are one particle, even where MeCab takes the に of 好調により for an ending.
        compound = (by_word == Role.COMPOUND) & (np.roll(by_word, 1) == Role.NI)
        plain = (by_word == Role.NI) | ((by_word == Role.COMPOUND) & ~compound)
        roles[plain] = by_class[plain]
        roles[np.roll(compound, -1)] = Role.PARTICLE
        return roles


def _next(marked: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """For each head, the first marked word after it."""
    places = np.append(np.flatnonzero(marked), len(marked))
    return places[np.searchsorted(places, heads, side="right")]
