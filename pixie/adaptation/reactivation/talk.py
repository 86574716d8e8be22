"""Memories with the talk around them.

"My favourite opening is the Sicilian" is about chess only next to what came before it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.statement import Utterance
from pixie.text.fields import fields_of
from pixie.text.languages import Language
from pixie.text.reading import Vectors, unit
from pixie.text.words import STOP_WORDS, stems, words

REACH = 8  # sentences on either side
NEAR = 4  # within which a neighbour's words count, and entries go together more readily
NEIGHBOURS_WORD = 0.6
FAMILIAR = 0.25
PAUSE = timedelta(hours=1)
FILLER_WORDS = 3  # so short a sentence seldom tells a subject
LONGEST = 400  # characters that are read of a sentence
_SMALL_WORDS = STOP_WORDS[Language.ENGLISH] | STOP_WORDS[Language.GERMAN]


@dataclass(frozen=True, eq=False)
class Remark:
    text: str
    vector: Vectors

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(self.text[:LONGEST]))

    @cached_property
    def fields(self) -> frozenset[str]:
        return fields_of(self.text[:LONGEST])

    @cached_property
    def familiar(self) -> float:
        """The share of English and German function words: a half, or next to none."""
        said = words(self.text[:LONGEST])
        return sum(word in _SMALL_WORDS for word in said) / max(len(said), 1)


class Scene(NamedTuple):
    remark: Remark
    around: Mapping[Remark, int]  # with how many sentences stand between
    place: int  # counts the user's sentences, and leaps at a pause

    def weighed(self, words_of: Callable[[Remark], Iterable[str]]) -> dict[str, float]:
        near = (each for each, between in self.around.items() if between < NEAR)
        heard = {word: NEIGHBOURS_WORD for each in near for word in words_of(each)}
        return heard | dict.fromkeys(words_of(self.remark), 1.0)

    def is_english_or_german(self) -> bool:
        return fmean(each.familiar for each in (self.remark, *self.around)) >= FAMILIAR


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """What a scan needs of any memory."""

    id: int
    scene: Scene
    entities: Sequence[str]


@dataclass(frozen=True, slots=True, eq=False)
class Staged(Trace):
    user_turn: int | None  # the user's message it was made from; None for the character's


@dataclass(frozen=True, slots=True, eq=False)
class Cold(Trace):
    cold_days: float


class Talk:
    """Stretches of conversation. Around a memory are the user's sentences, and its own message."""

    def __init__(self, conversations: Iterable[Sequence[Utterance]]) -> None:
        self._users: list[Remark | None] = []
        self._messages: dict[int, tuple[list[Remark], int, int]] = {}
        for conversation in conversations:
            for n, message in enumerate(conversation):
                if not n or abs(message.said_at - conversation[n - 1].said_at) > PAUSE:
                    self._users += [None] * REACH
                self._add(message)

    def scene(self, message_id: int, text: str, quote: str | None = None) -> Scene:
        """Find a memory in its message, by the words that it was made from."""
        sentences, start, end = self._messages[message_id]
        said = quote or text
        own = [n for n, each in enumerate(sentences) if each.text in said or said in each.text]
        first, last = (own[0], own[-1] + 1) if own else (0, len(sentences))
        vectors = [len(each.text) * each.vector for each in sentences[first:last]]
        before = [*self._users[start - REACH : start], *_telling(sentences[:first])]
        after = [*_telling(sentences[last:]), *self._users[end : end + REACH]]
        sides = before[::-1][:REACH], after[:REACH]
        around = {each: between for side in sides for between, each in enumerate(side) if each}
        return Scene(Remark(text, unit(np.sum(vectors, axis=0))), around, start)

    def _add(self, message: Utterance) -> None:
        sentences = list(map(Remark, message.reading.sentences, message.reading.vectors))
        start = len(self._users)
        if message.role is Role.USER:
            self._users += _telling(sentences)
        self._messages[message.id] = sentences, start, len(self._users)


def _telling(sentences: Sequence[Remark]) -> list[Remark]:
    return [each for each in sentences if len(words(each.text[:LONGEST])) > FILLER_WORDS]
