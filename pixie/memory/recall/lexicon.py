"""Which messages use which words."""

import math
from array import array
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pixie.memory.recall.rows import Indices, Scores
from pixie.text.languages import Language
from pixie.text.words import stem

MAX_TERMS = 16  # of a long query, the rarest words are looked up
_EXACT, _SIMILAR = 10, 6  # how fully a word counts, in tenths
_SHORTEST_PART = 4
_MAX_SIMILAR = 8
_TYPO_USES = 2  # a spelling that is used more often is meant
_UNSEEN = 50  # messages assumed beyond the known ones, since a few say little about rarity
_STEM_BYTES = 190  # a string, an array and their places in a dict and a list


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    language: Language
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Where a query's words stand. A word that one message alone uses weighs about 1."""

    weights: Scores  # one for each word
    presence: NDArray[np.uint8]  # words by rows

    def everywhere(self) -> Scores:
        total: Scores = np.einsum("t,tr->r", self.weights, self.presence)
        return total

    def within(self, windows: Indices, shares: Scores) -> Scores:
        """Count each word once for each column of rows, where its share is greatest."""
        total: Scores = self.weights @ (self.presence.take(windows, axis=1) * shares).max(axis=1)
        return total


class Lexicon:
    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = {}
        self._by_initial: dict[str, list[str]] = {}  # each in alphabetical order
        self._languages = Counter[Language]()
        self._uses = 0

    @property
    def nbytes(self) -> int:
        return len(self._rows) * _STEM_BYTES + self._uses * 4

    def add(self, row: int, stems: Iterable[str], language: Language, since: int) -> int:
        """Note a message's stems, and return how many no row from `since` on has used."""
        self._languages[language] += 1
        fresh = 0
        for key in stems:
            rows = self._rows.get(key)
            if rows is None:
                rows = self._rows[key] = array("i")
                insort(self._by_initial.setdefault(key[:1], []), key)
            fresh += not rows or rows[-1] < since
            rows.append(row)
            self._uses += 1
        return fresh

    def remove(self, row: int) -> None:
        for rows in self._rows.values():
            if row in rows:
                rows.remove(row)
                self._uses -= 1

    def rows_with(self, word: str) -> Indices:
        keys = {stem(word, language) for language in self._languages}
        return np.array([row for key in keys for row in self._rows.get(key, ())[-64:]], np.intp)

    def find(self, terms: Sequence[Term], size: int) -> Occurrences:
        """Look up the words of a query among `size` rows."""
        keys = {self._key(term): term.weight for term in reversed(terms)}
        rarest = sorted(keys, key=lambda key: self._count(key) or size)[:MAX_TERMS]
        presence = np.zeros((len(rarest), size), np.uint8)
        weights = np.zeros(len(rarest), np.float32)
        for place, key in enumerate(rarest):
            similar = self._similar(key)
            for other in similar:
                presence[place].put(self._rows[other], _SIMILAR)
            if key in self._rows:
                presence[place].put(self._rows[key], _EXACT)
            uses = max(self._count(key), sum(map(self._count, similar)) * _SIMILAR / _EXACT, 1)
            weights[place] = keys[key] * max(1 - math.log(uses, size + _UNSEEN), 0) / _EXACT
        return Occurrences(weights, presence)

    def _count(self, key: str) -> int:
        return len(self._rows.get(key, ()))

    def _key(self, term: Term) -> str:
        """A name in a German question may have been stemmed as English, and the reverse."""
        keys = [stem(term.word, language) for language in (term.language, *self._languages)]
        return next((key for key in keys if key in self._rows), keys[0])

    def _similar(self, key: str) -> list[str]:
        """Return the stems that begin this one, that it begins, or that are one slip away."""
        if len(key) < _SHORTEST_PART or not key.isalpha():
            return []
        known = self._by_initial.get(key[0], [])
        start = bisect_left(known, key)
        longer = takewhile(lambda other: other.startswith(key), known[start : start + _MAX_SIMILAR])
        shorter = (key[:end] for end in range(_SHORTEST_PART, len(key)))
        found = dict.fromkeys([*longer, *shorter, *islice(self._slips(key, known), _MAX_SIMILAR)])
        return [other for other in found if other != key and other in self._rows]

    def _slips(self, key: str, known: list[str]) -> Iterable[str]:
        for other, _, _ in process.extract(key, known, scorer=OSA.distance, score_cutoff=1):
            rare = min(self._count(key), self._count(other)) <= _TYPO_USES
            # Short words that differ in a letter are mostly different words: "cart" and "card".
            if rare and (max(len(key), len(other)) > 5 or _is_fumbled(key, other)):
                yield other


def _is_fumbled(one: str, other: str) -> bool:
    return len(one) != len(other) or sorted(one) == sorted(other)
