"""The score of a message for a query: a weighted sum of signs that it is what is sought."""

from dataclasses import dataclass

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.query import Era, Query
from pixie.memory.recall.rows import Flags, Indices, Scores, best

# For each hit that is wanted:
POOL = 32  # messages that the words and dates put forward
SEEDS = 6  # messages that are scored in full, together with their neighbours
_FEWEST_HITS = 5

# Closeness of meaning runs from 0 to 1, and one rare word counts about 1.
WHOLE = 3.0
SENTENCE = 3.0  # the message's closest statement
ANSWER = 3.0  # the question that it answers
THREAD = 2.0  # the message before that, where a subject is usually raised
WORDS = 3.0
EPISODE = 0.5  # of the best match in the same sitting
SPEAKER = 3.0
DATE = 4.0
TELLS_WHEN = 1.5
ONLY_ASKS = -2.0
SUPERSEDED = {Era.NOW: -5.0, Era.ANY: 0.0, Era.FORMER: 2.0}

_BEFORE, _AFTER = 5, 3  # neighbours whose words count for a message
_SHARE_BEFORE, _SHARE_AFTER = 0.8, 0.5
_REACH = 40.0  # words with content, over which a neighbour's share falls to a third
_LONG = 40.0  # words with content; a longer message holds many words by chance


@dataclass(frozen=True, slots=True)
class Ranking:
    """Candidates, best first, with what each was found by."""

    rows: Indices
    scores: Scores
    meaning: Scores  # of its closest statement
    answer: Scores  # of the question before it
    words: Scores  # in the message itself
    names: Scores  # those of its words that are names
    coverage: Scores  # the share of the query's words in and around it
    timeliness: Scores


class Ranker:
    """Scores for one query. Only the first pass looks at every message."""

    def __init__(self, corpus: Corpus, query: Query, hidden: Flags) -> None:
        self._transcript, self._meanings = corpus.transcript, corpus.meanings
        self._query, self._hidden = query, hidden
        # Zero vectors stand for a query that could not be embedded, and so goes by its words.
        by_meaning = corpus.meanings if query.probes.any() else None
        self._lens = by_meaning.lens(query.probes) if by_meaning else None
        self._size = len(corpus.transcript)
        self._words = corpus.lexicon.find(query.terms, self._size)
        self._own_words = self._words.everywhere()
        self._timeliness = np.zeros(self._size, np.float32)
        for date in query.dates:
            fit = corpus.transcript.timeliness(date.start.timestamp(), date.end.timestamp())
            np.maximum(self._timeliness, fit, out=self._timeliness)

    def rank(self, count: int) -> Ranking:
        """Rank enough candidates to choose `count` from, leaving out the hidden rows."""
        count = max(count, _FEWEST_HITS)
        pool, match = self._first_pass(POOL * count)
        rows = self._candidates(pool, match, SEEDS * count)
        window = self._transcript.around(rows, _BEFORE, _AFTER)
        whole, told, asked = self._closeness(window[_BEFORE - 2 : _BEFORE + 1])
        by_user = self._transcript["by_user"]
        answer = asked[1] * (by_user[window[_BEFORE - 1]] != by_user[rows])
        words = self._words.within(window, self._shares(window))
        scores = (
            WHOLE * whole[2]
            + SENTENCE * told[2]
            + ANSWER * answer * self._is_first_hand(rows)
            + THREAD * whole[0]
            + WORDS * words
            + EPISODE * self._best_in_episode(rows, pool, match)
            + self._standing(rows)
        )
        order = np.lexsort((-rows, -scores))
        own = self._own_words[rows] * self._word_weight(rows)
        names, coverage = self._words.of_names(rows), words / (self._words.most or 1)
        signs = (scores, told[2], answer, own, names, coverage, self._timeliness[rows])
        return Ranking(rows[order], *(sign[order] for sign in signs))

    def _first_pass(self, count: int) -> tuple[Indices, Scores]:
        """Return the rows that meaning, words or dates put forward, and how well all rows match."""
        meaning = np.zeros(self._size, np.float32)
        chosen = np.zeros(self._size, np.bool_)
        if self._meanings and self._lens:
            rows, closeness = self._meanings.nearest(self._query.probes[0], self._lens, count)
            meaning[:] = closeness.mean() / 2  # a guess for the rows that were not compared
            np.maximum.at(meaning, rows, closeness)
            chosen[rows] = True
        by_words = WORDS * self._own_words + DATE * self._timeliness
        found = np.flatnonzero(by_words > 0.1)
        if len(found) > count:
            found = found[best(by_words[found], 8 * count)]
            found = found[self._best_distinct(found, by_words[found], count)]
        chosen[found] = True
        pool = np.flatnonzero(chosen & ~self._hidden)
        match = (WHOLE + SENTENCE) * meaning * ~self._hidden
        match[pool] += WORDS * self._own_words[pool] * self._word_weight(pool)
        return pool, match

    def _candidates(self, pool: Indices, match: Scores, count: int) -> Indices:
        """Return the best of the pool with their neighbours."""
        window = self._transcript.around(pool, 2, 2)
        nearby = match[window[[0, 1, 3, 4]]].max(axis=0)
        scores = match[pool] + nearby / 2 + self._standing(pool)
        rows = np.unique(window[1:, self._best_distinct(pool, scores, count)])
        return rows[~self._hidden[rows]]

    def _best_distinct(self, rows: Indices, scores: Scores, count: int) -> Indices:
        """Return the places of the best rows; a text that was said many times over takes one."""
        order = np.lexsort((-rows, -scores))
        _, firsts = np.unique(self._transcript["checksum"][rows[order]], return_index=True)
        return order[np.sort(firsts)[:count]]

    def _standing(self, rows: Indices) -> Scores:
        """Score what does not depend on a message's subject: its substance, time and speaker."""
        messages, query = self._transcript.take(rows), self._query
        scores: Scores = messages["substance"] + DATE * self._timeliness[rows]
        scores[messages["superseded"]] += SUPERSEDED[query.era]
        scores[messages["asks"] == 1] += ONLY_ASKS
        if query.speaker:
            scores[self._is_first_hand(rows)] += SPEAKER
        if query.asks_when:
            scores[messages["dated"]] += TELLS_WHEN
        return scores

    def _is_first_hand(self, rows: Indices) -> Flags:
        """What one of the two says about the other is hearsay."""
        if not self._query.speaker:
            return np.ones(len(rows), np.bool_)
        own: Flags = self._transcript["by_user"][rows] == (self._query.speaker is Role.USER)
        return own

    def _closeness(self, window: Indices) -> tuple[Scores, Scores, Scores]:
        """Return the closeness of whole messages, of their statements and of their questions."""
        if not (self._meanings and self._lens):
            return np.zeros(window.shape), np.zeros(window.shape), np.zeros(window.shape)
        rows, places = np.unique(window * ~self._hidden[window], return_inverse=True)
        found = self._meanings.compare(self._lens, rows, self._size)
        return found.whole[places], found.told[places], found.asked[places]

    def _word_weight(self, rows: Indices) -> Scores:
        """Words count less in a long message, and double in one that has no vector yet."""
        brevity = np.sqrt(np.sqrt(_LONG / np.maximum(self._transcript["length"][rows], _LONG)))
        weight: Scores = np.where(self._transcript["embedded"][rows], brevity, 2 * brevity)
        return weight

    def _shares(self, window: Indices) -> Scores:
        """Weigh neighbours by the words in between, so that short messages reach further."""
        fading = np.exp(self._transcript["length"][window] / -_REACH)
        shares = np.ones_like(fading)
        shares[: _BEFORE - 1] = np.cumprod(fading[_BEFORE - 1 : 0 : -1], axis=0)[::-1]
        shares[_BEFORE + 2 :] = np.cumprod(fading[_BEFORE + 1 : -1], axis=0)
        shares[:_BEFORE] *= _SHARE_BEFORE
        shares[_BEFORE + 1 :] *= _SHARE_AFTER
        weighed: Scores = shares * self._word_weight(window) * ~self._hidden[window]
        return weighed

    def _best_in_episode(self, rows: Indices, pool: Indices, match: Scores) -> Scores:
        episodes = self._transcript["episode"]
        highest = np.zeros(self._size, match.dtype)
        np.maximum.at(highest, episodes[pool], match[pool])
        found: Scores = np.maximum(highest[episodes[rows]], match[rows])
        return found
