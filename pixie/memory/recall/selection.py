"""From a ranking to a result: each thing once, and the newer of two versions first."""

import numpy as np

from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.document import Match
from pixie.memory.recall.query import Era, Query
from pixie.memory.recall.ranking import Ranking
from pixie.memory.recall.rows import Indices
from pixie.memory.recall.transcript import PAUSE
from pixie.memory.thresholds import Thresholds

CLOSE = 1.5  # scores that differ by less do not tell which of two versions holds


class Selection:
    """Chooses among some places of a ranking."""

    def __init__(
        self, corpus: Corpus, query: Query, ranking: Ranking, places: Indices, limits: Thresholds
    ) -> None:
        self._query, self._limits = query, limits
        rows = ranking.rows[places]
        self._messages = corpus.transcript.take(rows)
        self._scores = ranking.scores[places].tolist()
        answering = ranking.answer[places] > ranking.meaning[places]
        self._answers = np.where(
            answering, corpus.transcript["key"][self._messages["before"]], None
        )
        self._vectors = np.zeros((len(rows), 1), np.float32)
        self._sentences: list[int | None] = [None] * len(rows)
        if corpus.meanings:
            self._vectors, self._sentences = corpus.meanings.describe(
                query.probes[0], rows, len(corpus.transcript)
            )

    def matches(self, count: int) -> list[Match]:
        chosen = self._distinct(count)
        scores = [self._scores[place] for place in chosen]
        if self._query.era is Era.NOW and not self._query.dates:
            self._put_newer_first(chosen)
        keys = self._messages["key"].tolist()
        return [
            Match(keys[place], score, self._sentences[place], self._answers[place])
            for place, score in zip(chosen, scores, strict=True)
        ]

    def _distinct(self, count: int) -> list[int]:
        kinds = self._messages[["by_user", "variant"]].tolist()
        checksums = self._messages["checksum"].tolist()
        chosen: list[int] = []
        alike: dict[tuple[bool, int], list[int]] = {}
        for place, kind in enumerate(kinds):
            others = alike.setdefault(kind, [])
            if not any(checksums[place] == checksums[other] for other in others) and not (
                others and self._cosines(place, others).max() >= self._limits.duplicate
            ):
                others.append(place)
                chosen.append(place)
            if len(chosen) == count:
                break
        return chosen

    def _put_newer_first(self, chosen: list[int]) -> None:
        said_at, by_user = self._messages["said_at"].tolist(), self._messages["by_user"].tolist()
        for position, place in enumerate(chosen[:10]):
            newer = [
                other
                for other in chosen[position + 1 :]
                if said_at[other] > said_at[place] + PAUSE
                and by_user[other] == by_user[place]
                and self._scores[other] > self._scores[place] - CLOSE
                and self._vectors[other] @ self._vectors[place] >= self._limits.edge
            ]
            if newer:
                newest = max(newer, key=said_at.__getitem__)
                chosen.insert(position, chosen.pop(chosen.index(newest)))

    def _cosines(self, place: int, others: list[int]) -> np.ndarray:
        return self._vectors[others] @ self._vectors[place]
