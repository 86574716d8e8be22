"""Why two memories are connected, and how strongly."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from pixie.memory.statement import EventTime, Precision, Statement
from pixie.memory.weights import CAP, damp

LAYER_BONUS = 0.1
UPHILL = 0.444
DOWNHILL = 1 - 0.297
REACH_IN_DAYS = {Precision.MINUTE: 7, Precision.DAY: 21}


class Layer(StrEnum):
    ENTITY = "entity"
    EMBEDDING = "embedding"
    TOPICS = "topics"
    TIMELINE = "timeline"


FACTORS = {Layer.ENTITY: 1.0, Layer.EMBEDDING: 0.8, Layer.TOPICS: 0.5, Layer.TIMELINE: 0.4}


class Link(NamedTuple):
    """The facts behind an edge. Its strength follows from them and today's weights."""

    layers: tuple[Layer, ...]  # the one with the highest factor first
    depth: float
    cosine: float

    def strength(self, source: float, target: float) -> float:
        """Return the strength of the edge between two nodes of these absolute weights."""
        return damp(self.raw(source, target), CAP)

    def raw(self, source: float, target: float) -> float:
        """The strength before damping, which orders edges alike."""
        if source <= target:
            reached = source + (target - source) * UPHILL * self.depth
        else:
            reached = target + (source - target) * DOWNHILL * self.depth
        return reached * FACTORS[self.layers[0]] + LAYER_BONUS * (len(self.layers) - 1)


def link(a: Statement, b: Statement, cosine: float, *, related_from: float) -> Link | None:
    depths = dict(_depths(a, b, cosine, related_from))
    if not depths:
        return None
    return Link(tuple(depths), round(next(iter(depths.values())), 4), round(cosine, 4))


def _depths(
    a: Statement, b: Statement, cosine: float, related_from: float
) -> Iterator[tuple[Layer, float]]:
    if not set(a.entities).isdisjoint(b.entities):
        yield Layer.ENTITY, 1.0
    if cosine > related_from:
        yield Layer.EMBEDDING, (cosine - related_from) / (1 - related_from)
    if shared := set(a.topics).intersection(b.topics):
        yield Layer.TOPICS, len(shared) / max(len(a.topics), len(b.topics))
    if a.event and b.event and (depth := _nearness(a.event, b.event)) is not None:
        yield Layer.TIMELINE, depth


def _nearness(a: EventTime, b: EventTime) -> float | None:
    reach = REACH_IN_DAYS.get(a.precision)
    days = abs((a.at.date() - b.at.date()).days)
    if reach is None or a.precision is not b.precision or days > reach:
        return None
    return (reach - days) / reach
