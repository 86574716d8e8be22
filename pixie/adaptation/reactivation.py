"""Finding the cold memories whose subject has come up again."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from operator import attrgetter

import numpy as np

from pixie.adaptation.grouping import groups
from pixie.memory.centre import Centre
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.fields import fields_of
from pixie.text.reading import Vectors, unit

SCAN_AT = 20  # staged entries
SCAN_AFTER = timedelta(hours=24)
BATCH = 200  # entries that are clustered together; clustering is quadratic
CENTROIDS = 64  # compared in one pass over the cold nodes
USER_TURNS = 2
COLD_DAYS = 90

# In closeness, where 0 is unrelated and 1 identical. The encoder makes little of names and rare
# words, so sharing one of those, or a field of life, counts as extra closeness.
LINKED = 0.14
RADIUS = 0.37
NARROW = 0.2  # over a cluster's size; a few entries show one side of a subject, and reach less
ALONE = 0.06  # how much closer a memory has to be if its context does not bear it out
COMPANION_RANGE = (0.05, 0.35)  # over which a neighbour comes to count in full
TOPIC_BONUS = 0.2
ENTITY_BONUS = 0.6
FIELD_BONUS = 0.13
THEME_BONUS = 0.7  # for a field that several of the user's turns in a cluster touch

RARE_SHARE = 0.01  # of the cold nodes; a commoner word earns less of the bonus
RARE_COUNT = 5
ORDINARY = 0.95  # the share of the cold nodes that a cluster is taken not to be about
MOST_ORDINARY = 0.3  # for a subject that makes up a large part of them
PRIOR_CLOSENESS = 0.1
PRIOR_NODES = 50  # so that a few cold nodes do not decide what is ordinary for a pair
COMPANIONS = 5  # nodes on either side
SAME_TALK = timedelta(hours=1)
_FIELD = "field:"  # keeps a field's name apart from the same word as a topic


@dataclass(frozen=True, eq=False)
class Trace:
    """What a scan needs of any memory."""

    id: int
    vector: Vectors
    topics: Sequence[str]
    entities: Sequence[str]
    text: str

    @cached_property
    def fields(self) -> frozenset[str]:
        return fields_of(self.text)


@dataclass(frozen=True, eq=False)
class Staged(Trace):
    user_turn: int | None  # the user's message it was made from; None for the character's


@dataclass(frozen=True, eq=False)
class Cold(Trace):
    cold_days: float
    said_at: datetime


@dataclass(frozen=True, slots=True)
class Return:
    node_id: int
    cluster: tuple[int, ...]  # the staged entries that called it back, closest first
    density: int
    threshold: float


def scan_is_due(staged: int, oldest: datetime, now: datetime) -> bool:
    return staged >= SCAN_AT or (staged > 0 and now - oldest >= SCAN_AFTER)


def threshold(cold_days: float) -> float:
    """Return the density to exceed: the longer a memory has been cold, the more it takes."""
    return 2 * (1 + math.log(max(cold_days, COLD_DAYS) / COLD_DAYS))


def scan(
    staged: Sequence[Staged],
    cold: Sequence[Cold],
    earlier: Sequence[Staged] = (),
    thresholds: Thresholds = BUILT_IN,
) -> list[Return]:
    """Return the cold nodes to reactivate, each once. Entries run oldest first.

    `earlier` are the last twenty entries that were scanned before, so that a subject is not
    missed because a scan fell into the middle of it.
    """
    if not staged or not cold:
        return []
    known = [*cold, *earlier, *staged]
    centre = Centre(np.sum([each.vector for each in known], 0), len(known), thresholds.unrelated)
    archive = _Archive(cold, centre)
    returns: dict[int, Return] = {}
    for cluster, near in archive.near(list(_clusters(staged, earlier, archive))):
        density = len(cluster) + len(near)
        for node in near:
            if node.id not in returns and density > (needed := threshold(node.cold_days)):
                returns[node.id] = Return(node.id, _closest_first(cluster, node), density, needed)
    return list(returns.values())


def fingerprint(recent: Vectors) -> Vectors:
    """Return the centroid of a pair's recent entries, given one a row."""
    return unit(recent.sum(axis=0))


def fingerprint_shift(before: Vectors, after: Vectors) -> float:
    """Return how far the context has moved, as a cosine distance."""
    return max(0.0, 1 - float(before @ after))


def _vectors(traces: Sequence[Trace], centre: Centre) -> Vectors:
    return centre.removed_from(np.stack([trace.vector for trace in traces]))


def _keys(trace: Trace) -> Iterator[tuple[str, float]]:
    """Take compounds apart, so that "tax return" meets "tax office"."""
    for topic in trace.topics:
        yield from ((word, TOPIC_BONUS) for word in topic.replace("-", " ").split())
    yield from ((entity, ENTITY_BONUS) for entity in trace.entities)
    yield from ((_FIELD + field, FIELD_BONUS) for field in trace.fields)


class _Index:
    """Memories by meaning and by their topics, entities and fields."""

    def __init__(self, traces: Sequence[Trace], centre: Centre) -> None:
        self.centre = centre
        self.vectors = _vectors(traces, centre)
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, trace in enumerate(traces):
            for key in {key for key, _ in _keys(trace)}:
                self._rows[key].append(row)

    def having(self, field: str) -> list[int]:
        return self._rows.get(_FIELD + field, [])

    def rarity(self, key: str) -> float:
        rare = max(RARE_COUNT, RARE_SHARE * len(self.vectors))
        return rare / max(rare, len(self._rows.get(key, ())))

    def bonus(self, traces: Sequence[Trace], rarity: Callable[[str], float]) -> Vectors:
        """Return for each row the best bonus for a word that it shares with these traces."""
        best = np.zeros(len(self.vectors), dtype=np.float32)
        for key, bonus in {pair for trace in traces for pair in _keys(trace)}:
            if rows := self._rows.get(key):
                best[rows] = np.maximum(best[rows], bonus * rarity(key))
        return best


class _Archive(_Index):
    """The cold nodes, in the order in which they were said."""

    def __init__(self, cold: Sequence[Cold], centre: Centre) -> None:
        self._nodes = sorted(cold, key=attrgetter("said_at", "id"))
        super().__init__(self._nodes, centre)
        self._settings = self._in_context()

    def near(self, clusters: list[list[Staged]]) -> Iterator[tuple[list[Staged], list[Cold]]]:
        for start in range(0, len(clusters), CENTROIDS):
            some = clusters[start : start + CENTROIDS]
            centroids = np.stack([fingerprint(_vectors(each, self.centre)) for each in some])
            alone, in_context = (
                self._excess(centroids @ v.T) for v in (self.vectors, self._settings)
            )
            for cluster, likeness in zip(some, np.maximum(alone - ALONE, in_context), strict=True):
                bonus = self.bonus(cluster, self.rarity)
                for theme in _themes(cluster):
                    bonus[self.having(theme)] = THEME_BONUS
                likeness += bonus
                inside = np.flatnonzero(likeness >= RADIUS - NARROW / len(cluster))
                yield cluster, [self._nodes[row] for row in inside.tolist()]

    def _excess(self, cosines: Vectors) -> Vectors:
        """Count only what exceeds the ordinary: a vague cluster is fairly close to much."""
        close, count = self.centre.closeness(cosines), len(self._nodes)
        seen = np.quantile(close, ORDINARY, axis=1, keepdims=True)
        ordinary = (count * seen + PRIOR_NODES * PRIOR_CLOSENESS) / (count + PRIOR_NODES)
        excess: Vectors = close - np.minimum(ordinary, MOST_ORDINARY)
        return excess

    def _in_context(self) -> Vectors:
        """Blend each memory with the like ones that were said in the same breath.

        "My favourite opening is the Sicilian" is about chess only next to what came before it.
        """
        times = np.array([node.said_at.timestamp() for node in self._nodes])
        blended = self.vectors.copy()
        for step in range(1, COMPANIONS + 1):
            earlier, later = self.vectors[:-step], self.vectors[step:]
            alike = self.centre.closeness(np.vecdot(earlier, later))
            together = times[step:] - times[:-step] <= SAME_TALK.total_seconds()
            weights = (np.interp(alike, COMPANION_RANGE, (0, 1)) * together)[:, None]
            blended[:-step] += weights.astype(np.float32) * later
            blended[step:] += weights.astype(np.float32) * earlier
        return unit(blended)


def _clusters(
    staged: Sequence[Staged], earlier: Sequence[Staged], archive: _Index
) -> Iterator[list[Staged]]:
    for start in range(0, len(staged), BATCH):
        known = [*earlier, *staged[max(0, start - SCAN_AT) : start]][-SCAN_AT:]
        batch = [*known, *staged[start : start + BATCH]]
        index = _Index(batch, archive.centre)
        likeness = index.centre.closeness(index.vectors @ index.vectors.T)
        likeness += np.stack([index.bonus([entry], archive.rarity) for entry in batch])
        themed = map(index.having, _themes(batch))
        for rows in (*groups(np.maximum(likeness, likeness.T), LINKED), *themed):
            cluster = [batch[row] for row in rows]
            turns = {entry.user_turn for entry in cluster} - {None}
            if rows[-1] >= len(known) and len(turns) >= USER_TURNS:
                yield cluster


def _themes(entries: Sequence[Staged]) -> list[str]:
    touched = {(field, each.user_turn) for each in entries for field in each.fields}
    turns = Counter(field for field, turn in touched if turn is not None)
    return sorted(field for field, count in turns.items() if count >= USER_TURNS)


def _closest_first(cluster: list[Staged], node: Cold) -> tuple[int, ...]:
    return tuple(each.id for each in sorted(cluster, key=lambda each: -each.vector @ node.vector))
