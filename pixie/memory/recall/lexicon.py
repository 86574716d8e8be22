"""Which messages use which words."""

import math
from array import array
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from pixie.memory.recall.rows import Flags, Indices, Scores
from pixie.memory.recall.synonyms import synonyms
from pixie.memory.recall.wording import Wording, is_everyday
from pixie.text.languages import Language
from pixie.text.words import stem

MAX_TERMS = 16  # of a long query, the rarest words are looked up
_EXACT, _SYNONYM, _SIMILAR = 10, 8, 6  # how fully a word counts, in tenths
_SHORTEST_PART = 4
_MAX_SIMILAR = 8
_TYPO_USES = 2  # a spelling that is used more often is meant
_UNSEEN = 50  # messages assumed beyond the known ones, since a few say little about rarity
_EVERYDAY_RARITY = 0.5
_SELDOM = 20  # a language with less than one message in so many is not the pair's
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
    names: Flags  # which of the words have been written as names

    def everywhere(self) -> Scores:
        total: Scores = np.einsum("t,tr->r", self.weights, self.presence)
        return total

    def of_names(self, rows: Indices) -> Scores:
        total: Scores = (self.weights * self.names) @ self.presence.take(rows, axis=1)
        return total

    @property
    def most(self) -> float:
        """Return the score of a message that has all the words."""
        return float(self.weights.sum()) * _EXACT

    def within(self, windows: Indices, shares: Scores) -> Scores:
        """Count each word once for each column of rows, where its share is greatest."""
        total: Scores = self.weights @ (self.presence.take(windows, axis=1) * shares).max(axis=1)
        return total


class Lexicon:
    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = {}
        self._by_initial: dict[str, list[str]] = {}  # each in alphabetical order
        self._compounds: list[str] = []  # backwards, to find "Kuchen" in "Apfelkuchen"
        self._languages = Counter[Language]()
        self._names: dict[str, int] = {}  # each with the first row that has it
        self._uses = 0
        self._foreseen: dict[tuple[str, Language], dict[str, int]] = {}

    @property
    def nbytes(self) -> int:
        return len(self._rows) * _STEM_BYTES + self._uses * 4

    def add(self, row: int, wording: Wording, since: int) -> int:
        """Note a message's stems, and return how many no row from `since` on has used."""
        self._foreseen.clear()
        self._languages[wording.language] += 1
        for name in wording.particulars:
            self._names.setdefault(stem(name.lower(), wording.language), row)
        fresh = 0
        for key in wording.subjects:
            rows = self._rows.get(key)
            if rows is None:
                rows = self._rows[key] = array("i")
                insort(self._by_initial.setdefault(key[:1], []), key)
                if wording.language is Language.GERMAN and len(key) >= 2 * _SHORTEST_PART:
                    insort(self._compounds, key[::-1])
            last = rows[-1] if rows else 0
            fresh += last < since
            if last < row:
                rows.append(row)
            elif rows[place := bisect_left(rows, row)] != row:
                rows.insert(place, row)
        self._uses += len(wording.subjects)
        return fresh

    def remove(self, row: int) -> None:
        self._foreseen.clear()
        for rows in self._rows.values():
            if row in rows:
                rows.remove(row)
                self._uses -= 1

    def rewind(self, row: int, languages: Iterable[Language]) -> None:
        """Forget this row and all later ones, which were in these languages."""
        self._foreseen.clear()
        self._languages -= Counter(languages)
        self._names = {name: first for name, first in self._names.items() if first < row}
        for key in [key for key, rows in self._rows.items() if rows and rows[-1] >= row]:
            rows = self._rows[key]
            start = bisect_left(rows, row)
            self._uses -= len(rows) - start
            del rows[start:]
            if not rows:
                del self._rows[key]
                self._by_initial[key[:1]].remove(key)
                with suppress(ValueError):
                    self._compounds.remove(key[::-1])

    def foresee(self, terms: Sequence[Term]) -> None:
        """Do the slow part of the next `find` now."""
        self._foreseen = {
            (term.word, term.language): self._forms(self._key(term), term)
            for term in terms[: 2 * MAX_TERMS]
        }

    def find(self, terms: Sequence[Term], size: int) -> Occurrences:
        """Look up the words of a query among `size` rows."""
        keys = {self._key(term): term for term in reversed(terms)}
        rarest = sorted(keys, key=lambda key: self._count(key) or size)[:MAX_TERMS]
        presence = np.zeros((len(rarest), size), np.uint8)
        weights = np.zeros(len(rarest), np.float32)
        names = np.zeros(len(rarest), np.bool_)
        for place, key in enumerate(rarest):
            term = keys[key]
            forms = self._foreseen.get((term.word, term.language))
            forms = self._forms(key, term) if forms is None else forms
            for form, strength in forms.items():
                presence[place].put(self._rows[form], strength)
            uses = sum(self._count(form) * strength for form, strength in forms.items()) / _EXACT
            rarity = max(1 - math.log(max(uses, 1), size + _UNSEEN), 0)
            if is_everyday(term.word):
                rarity = min(rarity, _EVERYDAY_RARITY)
            weights[place] = term.weight * rarity / _EXACT
            names[place] = not self._names.keys().isdisjoint([key] if key in forms else forms)
        return Occurrences(weights, presence, names)

    def _forms(self, key: str, term: Term) -> dict[str, int]:
        """Return the known stems that count for this one, the weakest first."""
        forms = dict.fromkeys(self._similar(key), _SIMILAR)
        for language, synonym in synonyms(term.word, term.language):
            if self._languages[language] * _SELDOM > self._languages.total():
                forms[synonym] = _SYNONYM
        forms[key] = _EXACT
        return {
            form: forms[form] for form in sorted(forms, key=forms.__getitem__) if self._count(form)
        }

    def _count(self, key: str) -> int:
        return len(self._rows.get(key, ()))

    def _key(self, term: Term) -> str:
        """A name in a German question may have been stemmed as English, and the reverse."""
        keys = [stem(term.word, language) for language in (term.language, *self._languages)]
        return next((key for key in keys if key in self._rows), keys[0])

    def _similar(self, key: str) -> list[str]:
        """Return stems that begin this one, that it begins or ends, or that are one slip away."""
        if len(key) < _SHORTEST_PART or not key.isalpha():
            return []
        known = self._by_initial.get(key[0], [])
        shorter = (key[:end] for end in range(_SHORTEST_PART, len(key)))
        compounds = (backwards[::-1] for backwards in _starting(key[::-1], self._compounds))
        return [*_starting(key, known), *shorter, *compounds, *self._slips(key, known)]

    def _slips(self, key: str, known: list[str]) -> Iterable[str]:
        for other, _, _ in process.extract(key, known, scorer=OSA.distance, score_cutoff=1):
            rare = min(self._count(key), self._count(other)) <= _TYPO_USES
            # Short words that differ in a letter are mostly different words: "cart" and "card".
            if rare and (max(len(key), len(other)) > 5 or _is_fumbled(key, other)):
                yield other


def _starting(part: str, ordered: list[str]) -> Iterable[str]:
    start = bisect_left(ordered, part)
    return takewhile(lambda other: other.startswith(part), ordered[start : start + _MAX_SIMILAR])


def _is_fumbled(one: str, other: str) -> bool:
    return len(one) != len(other) or sorted(one) == sorted(other)
