"""The score of a message for a query: a weighted sum of signs that it is what is sought."""

from dataclasses import dataclass

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.meanings import Cosines
from pixie.memory.recall.query import Era, Query
from pixie.memory.recall.rows import Flags, Indices, Scores, best
from pixie.memory.thresholds import Thresholds

POOL = 256  # messages that the words, and the dates, each put forward
SEEDS = 48  # messages that are scored in full, together with their neighbours

# Meaning runs from 0 (unrelated) to 1 (identical), and one rare word counts 1.
WHOLE = 4.0
SENTENCE = 3.0
ANSWER = 3.0  # the question that the message answers
THREAD = 1.5  # the message before that, where a subject is usually raised
WORDS = 3.0
EPISODE = 0.25  # of the best match in the same sitting
SPEAKER = 2.5
DATE = 3.0
TELLS_WHEN = 1.5
SUBSTANCE = 1.0
SUPERSEDED = {Era.NOW: -5.0, Era.ANY: 0.0, Era.FORMER: 2.0}

_BEFORE, _AFTER = 5, 3  # neighbours whose words count for a message
_SHARE_BEFORE, _SHARE_AFTER = 0.8, 0.5
_REACH = 30.0  # words with content, over which a neighbour's share falls to a third
_LONG = 40.0  # words with content; a longer message holds many words by chance


@dataclass(frozen=True, slots=True)
class Ranking:
    """Candidates, best first, with what each was found by."""

    rows: Indices
    scores: Scores
    meaning: Scores  # of its closest statement
    answer: Scores  # of the question before it
    words: Scores  # in the message itself
    timeliness: Scores


class Ranker:
    """Scores for one query. Only the first pass looks at every message."""

    def __init__(self, corpus: Corpus, query: Query, thresholds: Thresholds) -> None:
        self._transcript, self._meanings = corpus.transcript, corpus.meanings
        self._query, self._thresholds = query, thresholds
        self._size = len(corpus.transcript)
        self._words = corpus.lexicon.find(query.terms, self._size)
        self._own_words = self._words.everywhere()
        self._timeliness = np.zeros(self._size, np.float32)
        for date in query.dates[:3]:
            fit = corpus.transcript.timeliness(date.start.timestamp(), date.end.timestamp())
            np.maximum(self._timeliness, fit, out=self._timeliness)

    def rank(self, count: int, hidden: Flags) -> Ranking:
        """Rank enough candidates to choose `count` from, leaving out the hidden rows."""
        pool, match = self._first_pass(max(POOL, 2 * count), hidden)
        seeds = self._seeds(pool, match + self._standing(pool), max(SEEDS, 2 * count))
        rows = np.unique(self._transcript.around(seeds, 1, 2))
        rows = rows[~hidden[rows]]
        window = self._transcript.around(rows, _BEFORE, _AFTER)
        whole, told, asked = self._closeness(window[_BEFORE - 2 : _BEFORE + 1], hidden)
        by_user = self._transcript["by_user"]
        answer = asked[1] * (by_user[window[_BEFORE - 1]] != by_user[rows])
        scores = (
            WHOLE * whole[2]
            + SENTENCE * told[2]
            + ANSWER * answer
            + THREAD * whole[0]
            + WORDS * self._words.within(window, self._shares(window) * ~hidden[window])
            + EPISODE * self._best_in_episode(rows, pool, match)
            + self._standing(rows)
        )
        order = np.lexsort((-rows, -scores))
        own = self._own_words[rows] * self._brevity(rows)
        signs = (rows, scores, told[2], answer, own, self._timeliness[rows])
        return Ranking(*(sign[order] for sign in signs))

    def _first_pass(self, count: int, hidden: Flags) -> tuple[Indices, Scores]:
        """Return the rows that meaning, words or dates put forward, and how well they match."""
        meaning = np.zeros(self._size, np.float32)
        chosen = np.zeros(self._size, np.bool_)
        if self._meanings:
            rows, cosines = self._meanings.nearest(self._query.probes[0])
            closeness = self._scaled(cosines)
            meaning[:] = np.sort(closeness)[len(rows) // 2] if len(rows) < self._size else 0
            np.maximum.at(meaning, rows, closeness)
            chosen[rows] = True
        by_words = WORDS * self._own_words + DATE * self._timeliness
        found = np.flatnonzero(by_words > 0.1)
        chosen[found[best(by_words[found], count)]] = True
        pool = np.flatnonzero(chosen & ~hidden)
        words = self._own_words[pool] * self._brevity(pool)
        return pool, (WHOLE + SENTENCE) * meaning[pool] + WORDS * words

    def _seeds(self, pool: Indices, scores: Scores, count: int) -> Indices:
        """Choose the best of the pool, where a text said many times over takes one place."""
        order = np.lexsort((-pool, -scores))[: 4 * count]
        _, firsts = np.unique(self._transcript["checksum"][pool[order]], return_index=True)
        return pool[order[np.sort(firsts)[:count]]]

    def _standing(self, rows: Indices) -> Scores:
        """Score what does not depend on a message's subject: its speaker, time and substance."""
        messages, query = self._transcript.take(rows), self._query
        scores: Scores = SUBSTANCE * messages["substance"] + DATE * self._timeliness[rows]
        scores += SUPERSEDED[query.era] * messages["superseded"]
        if query.speaker:
            scores += SPEAKER * (messages["by_user"] == (query.speaker is Role.USER))
        if query.asks_when:
            scores += TELLS_WHEN * messages["dated"]
        return scores

    def _closeness(self, window: Indices, hidden: Flags) -> tuple[Scores, Scores, Scores]:
        """Return the closeness of whole messages, of their statements and of their questions."""
        if not self._meanings:
            return np.zeros(window.shape), np.zeros(window.shape), np.zeros(window.shape)
        rows, places = np.unique(np.where(hidden[window], 0, window), return_inverse=True)
        floor = self._thresholds.unrelated
        cosines: Cosines = self._meanings.compare(self._query.probes, rows, self._size, floor)
        whole, told, asked = self._scaled(np.stack([cosines.whole, cosines.told, cosines.asked]))
        return whole[places], told[places], asked[places]

    def _scaled(self, cosines: Scores) -> Scores:
        floor = self._thresholds.unrelated
        return np.maximum(cosines - floor, 0) / (1 - floor)

    def _brevity(self, rows: Indices) -> Scores:
        brevity: Scores = (_LONG / np.maximum(self._transcript["length"][rows], _LONG)) ** 0.25
        return brevity

    def _shares(self, window: Indices) -> Scores:
        """Weigh neighbours by the words in between, so that short messages reach further."""
        fading = np.exp(self._transcript["length"][window] / -_REACH)
        shares = np.ones_like(fading)
        shares[: _BEFORE - 1] = np.cumprod(fading[_BEFORE - 1 : 0 : -1], axis=0)[::-1]
        shares[_BEFORE + 2 :] = np.cumprod(fading[_BEFORE + 1 : -1], axis=0)
        shares[:_BEFORE] *= _SHARE_BEFORE
        shares[_BEFORE + 1 :] *= _SHARE_AFTER
        return shares * self._brevity(window)

    def _best_in_episode(self, rows: Indices, pool: Indices, match: Scores) -> Scores:
        episodes = self._transcript["episode"]
        highest = np.full(self._size, match.min() if len(match) else 0, match.dtype)
        np.maximum.at(highest, episodes[pool], match)
        return highest[episodes[rows]]
