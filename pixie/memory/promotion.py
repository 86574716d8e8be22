"""Turning a short-term entry into long-term memory."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from itertools import islice

from pixie.memory.edges import Layer, Link, link
from pixie.memory.extraction import conflicts
from pixie.memory.graph import MOST_EDGES, Edges, Graph
from pixie.memory.node import Content, Entry, Node, State
from pixie.memory.statement import Kind
from pixie.memory.thresholds import Thresholds
from pixie.memory.weights import Weight
from pixie.text.reading import Vectors

CANDIDATES = 2 * MOST_EDGES


class Action(StrEnum):
    CREATED = "created"
    REINFORCED = "reinforced"
    REACTIVATED = "reactivated"


@dataclass(frozen=True, slots=True)
class Promotion:
    action: Action
    node_id: int
    rewired: frozenset[int] = frozenset()


def promote(graph: Graph, entry: Entry, vector: Vectors, thresholds: Thresholds) -> Promotion:
    """Change the graph as of the moment the entry fell due, however late the workers are."""
    at, salience = entry.standing.due_at, entry.standing.due_salience
    if at is None or salience is None:
        raise ValueError("This entry is not due for promotion.")
    content = entry.content
    near = _near(graph, vector, thresholds)
    for node, cosine in near:
        if cosine >= thresholds.same_fact and _says_the_same(node, content):
            return _repeat(graph, node, content, at)
    edges = _edges(graph, content, vector, [node.id for node, _ in near], thresholds)
    cited = (content.statement.message_id,)
    graph.put(Node(entry.id, content, Weight.new(salience, at), cited, content.said_at), vector)
    return Promotion(Action.CREATED, entry.id, frozenset(graph.connect(entry.id, edges)))


def relinked(nodes: Iterable[tuple[Node, Vectors]], thresholds: Thresholds) -> Graph:
    """Return the graph that these nodes, oldest first, form with these vectors."""
    graph = Graph()
    for node, vector in nodes:
        near = [other.id for other, _ in _near(graph, vector, thresholds)]
        edges = _edges(graph, node.content, vector, near, thresholds)
        graph.put(node, vector)
        graph.connect(node.id, to_sources(graph, node) if node.sources else edges)
    return graph


def to_sources(graph: Graph, inference: Node) -> Edges:
    vector = graph.vectors[inference.id]
    return {
        key: Link((Layer.EMBEDDING,), 1.0, round(float(graph.vectors[key] @ vector), 4))
        for key in inference.sources
    }


def _near(graph: Graph, vector: Vectors, thresholds: Thresholds) -> list[tuple[Node, float]]:
    return list(islice(graph.nearest(vector, above=thresholds.edge), CANDIDATES))


def _says_the_same(node: Node, content: Content) -> bool:
    """A superseded fact that is said again is news, and so is a plan that was carried out."""
    old, new = node.content.statement, content.statement
    return (
        node.state is not State.SUPERSEDED
        and not node.sources
        and old.subject is new.subject
        and (old.kind is Kind.PLAN) == (new.kind is Kind.PLAN)
        and not conflicts(old.text, new.text)
    )


def _repeat(graph: Graph, node: Node, content: Content, at: datetime) -> Promotion:
    # Only the weight decides, so that the result is the same whenever the nightly run came by.
    active = at <= node.weight.cold_at
    graph.put(
        replace(
            node,
            state=State.ACTIVE,
            weight=node.weight.reinforced(at) if active else node.weight.half_reactivated(at),
            message_ids=tuple(dict.fromkeys((*node.message_ids, content.statement.message_id))),
            last_said_at=max(node.last_said_at, content.said_at),
        )
    )
    return Promotion(Action.REINFORCED if active else Action.REACTIVATED, node.id)


def _edges(
    graph: Graph, content: Content, vector: Vectors, near: list[int], thresholds: Thresholds
) -> Edges:
    statement = content.statement
    links = {
        key: link(
            statement,
            graph.nodes[key].content.statement,
            float(graph.vectors[key] @ vector),
            related_from=thresholds.edge,
        )
        for key in graph.sharing_an_anchor(statement).union(near)
    }
    return {key: found for key, found in links.items() if found}
