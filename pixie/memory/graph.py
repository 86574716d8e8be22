"""One pair's long-term memory: nodes, their vectors and their edges."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from heapq import nlargest

from pixie.memory.edges import REACH_IN_DAYS, Link
from pixie.memory.matrix import Matrix
from pixie.memory.node import Node, State
from pixie.memory.statement import Statement
from pixie.text.reading import Vectors

MOST_EDGES = 12  # per node; unbounded, edges outgrow nodes a hundredfold and hubs form
NEWEST_PER_ANCHOR = 12

Edges = dict[int, Link]  # by target


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[int, Node] = {}
        self.edges: dict[int, Edges] = defaultdict(dict)
        self.vectors = Matrix()
        self.superseded: set[int] = set()
        self._anchored: dict[Hashable, list[int]] = defaultdict(list)

    def put(self, node: Node, vector: Vectors | None = None) -> None:
        """Add a node with its vector, or replace one that has changed."""
        if node.id not in self.nodes:
            if vector is None:
                raise ValueError("A new node needs its vector.")
            self.vectors.add(node.id, vector)
            for anchor in _anchors(node.content.statement):
                self._anchored[anchor].append(node.id)
        self.nodes[node.id] = node
        if node.state is State.SUPERSEDED:
            self.superseded.add(node.id)
        else:
            self.superseded.discard(node.id)

    def nearest(self, query: Vectors, *, above: float) -> Iterator[tuple[Node, float]]:
        for key, cosine in self.vectors.nearest(query, above=above):
            yield self.nodes[key], cosine

    def sharing_an_anchor(self, statement: Statement) -> set[int]:
        """Return the newest nodes with the same entity, the same topic or an event close by."""
        anchors = list(_anchors(statement))
        if statement.event and (reach := REACH_IN_DAYS.get(statement.event.precision)):
            day = statement.event.at.toordinal()
            anchors += range(day - reach, day + reach + 1)
        return {
            key
            for anchor in anchors
            for key in nlargest(NEWEST_PER_ANCHOR, self._anchored.get(anchor, ()))
        }

    def strongest(self, source: int, edges: Edges, limit: int) -> list[int]:
        """Return the targets of the strongest of these edges from `source`, newer ones first."""
        nodes = self.nodes
        own = nodes[source].weight.absolute
        ranked = [
            (link.raw(own, nodes[target].weight.absolute), link.cosine, target)
            for target, link in edges.items()
        ]
        ranked.sort()
        return [target for _, _, target in ranked[: -limit - 1 : -1]]

    def connect(self, source: int, candidates: Edges) -> set[int]:
        """Give a new node its edges, both ways, and return the nodes whose edges changed."""
        targets = self.strongest(source, candidates, MOST_EDGES)
        self.edges[source] = {target: candidates[target] for target in targets}
        for target in targets:
            back = self.edges[target] | {source: candidates[target]}
            kept = self.strongest(target, back, MOST_EDGES) if len(back) > MOST_EDGES else back
            self.edges[target] = {key: back[key] for key in kept}
        return {source, *(target for target in targets if source in self.edges[target])}


def _anchors(statement: Statement) -> Iterator[Hashable]:
    yield from (("entity", entity) for entity in statement.entities)
    yield from (("topic", topic) for topic in statement.topics)
    if statement.event and statement.event.precision in REACH_IN_DAYS:
        yield statement.event.at.toordinal()
