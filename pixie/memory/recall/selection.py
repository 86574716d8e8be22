"""From a ranking to a result: each thing once, and the newer of two versions first."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.document import Match
from pixie.memory.recall.query import Era, Query
from pixie.memory.recall.ranking import Ranking
from pixie.memory.recall.rows import Flags, Indices
from pixie.memory.recall.transcript import PAUSE

CLOSE = 1.5  # scores that differ by less do not tell which of two versions holds
_REORDERED = 10


class Selection:
    """Chooses among some places of a ranking."""

    def __init__(self, corpus: Corpus, query: Query, ranking: Ranking, places: Indices) -> None:
        self._query, self._limits, self._keys = query, corpus.thresholds, corpus.transcript["key"]
        self._rows = ranking.rows[places]
        self._messages = corpus.transcript.take(self._rows)
        self._scores = ranking.scores[places].tolist()
        self._answering = ranking.answer[places] > ranking.meaning[places]
        self._vectors = np.zeros((len(places), 1), np.float32)
        self._sentences: list[int | None] = [None] * len(places)
        if corpus.meanings:
            self._vectors, self._sentences = corpus.meanings.describe(
                query.probes[0], self._rows, len(corpus.transcript)
            )

    def matches(self, count: int) -> list[Match]:
        """Return the best; scores stay with the positions, so that they always fall."""
        chosen = list(islice(self._distinct(), count))
        scores = [self._scores[place] for place in chosen]
        if self._query.era is not Era.ANY and not self._query.dates:
            self._order_by_time(chosen)
        return [self._match(place, score) for place, score in zip(chosen, scores, strict=True)]

    def _match(self, place: int, score: float) -> Match:
        message = self._messages[place]
        answers = int(self._keys[message["before"]]) if self._answering[place] else None
        return Match(int(message["key"]), score, self._sentences[place], answers)

    def _distinct(self) -> Iterator[int]:
        """Yield the places that repeat no better one by the same speaker."""
        kinds = self._messages[["by_user", "variant"]].tolist()
        texts = self._messages[["by_user", "checksum"]].tolist()
        said: set[tuple[bool, int]] = set()
        alike: dict[tuple[bool, int], list[int]] = {}
        for place in np.flatnonzero(~self._echoes()).tolist():
            others = alike.setdefault(kinds[place], [])
            closest = (self._vectors[others] @ self._vectors[place]).max(initial=0)
            if texts[place] not in said and closest < self._limits.duplicate:
                said.add(texts[place])
                others.append(place)
                yield place

    def _echoes(self) -> Flags:
        """Mark where the character only says back what the user has just told."""
        messages = self._messages
        echoes = np.zeros(len(messages), np.bool_)
        if self._query.speaker is Role.USER:
            told = np.flatnonzero(messages["by_user"] & (messages["asks"] < 0.5))
            _, replies, sources = np.intersect1d(
                messages["before"], self._rows[told], return_indices=True
            )
            cosines = np.vecdot(self._vectors[replies], self._vectors[told[sources]])
            echoes[replies] = (cosines >= self._limits.edge) & ~messages["by_user"][replies]
        return echoes

    def _order_by_time(self, chosen: list[int]) -> None:
        """Of close matches the newest leads, or the oldest if the past is asked for."""
        direction = 1 if self._query.era is Era.NOW else -1
        times = (direction * self._messages["said_at"]).tolist()
        by_user = self._messages["by_user"].tolist()
        for position in range(min(len(chosen), _REORDERED)):
            place = chosen[position]
            rivals = [
                other
                for other in chosen[position + 1 :]
                if times[other] > times[place] + PAUSE
                and by_user[other] == by_user[place]
                and self._scores[other] > self._scores[place] - CLOSE
                and self._vectors[other] @ self._vectors[place] >= self._limits.edge
            ]
            if rivals:
                winner = max(rivals, key=times.__getitem__)
                chosen.insert(position, chosen.pop(chosen.index(winner)))
