"""The index of one pair."""

from collections.abc import Collection, Iterable
from datetime import datetime

import numpy as np

from pixie.errors import NotFound
from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.document import Document, Match
from pixie.memory.recall.lexicon import Term
from pixie.memory.recall.live import with_context, worth_saying
from pixie.memory.recall.query import Query, shortened
from pixie.memory.recall.ranking import Ranker, Ranking
from pixie.memory.recall.rows import Flags, Indices
from pixie.memory.recall.selection import Selection
from pixie.memory.recall.transcript import Endings
from pixie.memory.recall.wording import Wording
from pixie.memory.statement import Names
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.reading import Reading


class RecallIndex:
    """Finds a pair's messages. Not safe to share between threads without a lock."""

    def __init__(self, names: Names, thresholds: Thresholds = BUILT_IN) -> None:
        self.names = names
        self._corpus = Corpus(thresholds)

    def __len__(self) -> int:
        return len(self._corpus.transcript.rows)

    @property
    def nbytes(self) -> int:
        """Return about how much memory the index holds."""
        return self._corpus.nbytes

    def put(self, documents: Iterable[Document]) -> None:
        """Add messages, or replace them by key. A replaced one keeps its neighbours."""
        self._corpus.put(documents)

    def attach(self, key: int, text: str) -> None:
        """Let the words of a statement that was condensed from a message find it, once."""
        if key not in self._corpus.transcript.rows:
            raise NotFound(f"Message {key} is not in the index; put it before attaching to it.")
        self._corpus.attach(self._corpus.transcript.rows[key], text)

    def rewind(self, key: int, endings: Endings) -> None:
        """Forget a message and all that were put after it, as if they never had been."""
        self._corpus.rewind(self._corpus.transcript.rows[key], endings)

    def supersede(self, keys: Iterable[int]) -> None:
        """Set which messages, and no others, only tell what used to be true."""
        self._corpus.transcript["superseded"][:] = self._marked(keys)

    def foresee(self, text: str) -> None:
        """Look up the words of a query whose vectors are still being computed."""
        wording = Wording.of(shortened(text), self._corpus.language)
        terms = [Term(word, wording.language) for word in wording.subjects.values()]
        self._corpus.lexicon.foresee(terms)

    def search(self, question: Reading, *, k: int, now: datetime) -> list[Match]:
        """Return the best `k` messages, however weak. `now` is in the user's time zone."""
        query = Query.of(question, self.names, self._corpus, now)
        ranking = self._rank(query, k, self._marked(()))
        return self._select(query, ranking, np.arange(len(ranking.rows)), k)

    def remind(
        self,
        message: Reading,
        *,
        conversation: str,
        now: datetime,
        k: int,
        skip: Collection[int] = (),
    ) -> list[Match]:
        """Return up to `k` messages that bear on what the user has just said, often none."""
        query = Query.of(message, self.names, self._corpus, now)
        live = with_context(query, message, self._corpus, conversation, now)
        if not live:
            return []
        ranking = self._rank(live, k, self._marked(skip))
        places = worth_saying(ranking, live, self._corpus)
        return self._select(live, ranking, places, k)

    def _marked(self, keys: Iterable[int]) -> Flags:
        rows = self._corpus.transcript.rows
        marked = np.zeros(len(rows) + 1, np.bool_)
        marked[[0, *(rows[key] for key in keys if key in rows)]] = True
        return marked

    def _rank(self, query: Query, k: int, hidden: Flags) -> Ranking:
        return Ranker(self._corpus, query, hidden).rank(k)

    def _select(self, query: Query, ranking: Ranking, places: Indices, k: int) -> list[Match]:
        if k < 1 or not len(places):
            return []
        spare = places[: 3 * k + 10]  # enough to make up for duplicates
        return Selection(self._corpus, query, ranking, spare).matches(k)
