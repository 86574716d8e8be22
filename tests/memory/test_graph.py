from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.association import associate, score
from pixie.memory.edges import link
from pixie.memory.graph import MOST_EDGES, Graph
from pixie.memory.matrix import Matrix
from pixie.memory.node import Content, Entry, State
from pixie.memory.promotion import Action, promote
from pixie.memory.short_term import Standing
from pixie.memory.statement import EventTime, Kind, Precision, Statement, Subject
from pixie.memory.thresholds import BUILT_IN
from pixie.text.reading import unit

T0 = datetime(2026, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)
AXES = np.eye(64, dtype=np.float32)
ids = count(1)


def said(text="I like tea", subject=Subject.USER, **fields):
    return Statement(next(ids), text, subject, 0.8, **fields)


def on(day, precision=Precision.DAY):
    return said(event=EventTime(T0 + day * DAY, precision))


def remember(graph, statement, vector, day=0):
    at = T0 + day * DAY
    content = Content(statement, Role.USER, at, Labels())
    return promote(
        graph, Entry(next(ids), content, at, Standing.new(0.8, [], at)), vector, BUILT_IN
    )


@pytest.mark.parametrize(
    ("a", "b", "cosine", "weights", "strengths"),
    [
        (said(entities=("mia",)), said(entities=("mia",)), 0, (4, 6), (8.3340, 8.6645)),
        (said(topics=("a",)), said(topics=("a",)), 0.70, (4, 6), (7.2624, 7.3873)),
        (on(0), on(7), 0, (6, 4), (5.5251, 5.3342)),
    ],
)
def test_an_edges_strength_follows_its_layers_and_its_ends(a, b, cosine, weights, strengths):
    edge = link(a, b, cosine, related_from=0.55)
    both_ways = edge.strength(*weights), edge.strength(*reversed(weights))
    assert both_ways == pytest.approx(strengths, abs=2e-4)


def test_only_close_events_of_one_precision_are_linked():
    assert link(on(0), on(21), 0, related_from=0.55).depth == 0
    assert link(on(0), on(22), 0, related_from=0.55) is None
    assert link(on(0), on(1, Precision.MINUTE), 0, related_from=0.55) is None
    assert link(on(0, Precision.MONTH), on(0, Precision.MONTH), 0, related_from=0.55) is None


def test_a_fact_said_again_is_reinforced_and_a_cold_one_half_reactivated():
    graph = Graph()
    actions = [remember(graph, said(), AXES[0], day).action for day in (0, 10, 900)]
    (node,) = graph.nodes.values()
    assert actions == [Action.CREATED, Action.REINFORCED, Action.REACTIVATED]
    assert (node.weight.count, len(node.message_ids)) == (2, 3)
    assert node.weight.base == pytest.approx(0.55 * node.weight.absolute)


@pytest.mark.parametrize(
    "other",
    [
        said("I live in Kiel"),
        said("I don't live in Bonn"),
        said("I live in Bonn", Subject.CHARACTER),
        said("I live in Bonn", kind=Kind.PLAN),
    ],
)
def test_close_statements_that_differ_are_two_facts(other):
    graph = Graph()
    remember(graph, said("I live in Bonn"), AXES[0])
    assert remember(graph, other, AXES[0]).action is Action.CREATED


def test_no_node_becomes_a_hub():
    graph = Graph()
    for axis in AXES[:60]:
        remember(graph, said(entities=("mia",)), axis)
    assert {len(edges) for edges in graph.edges.values()} == {MOST_EDGES}
    assert all(source not in edges for source, edges in graph.edges.items())


@pytest.mark.parametrize(
    ("decayed", "shell", "own", "remembered", "expected"),
    [(4, 0, "joy", "sadness", 2.4), (4, 1, "joy", "curiosity", 2.7), (6, 2, "neutral", "rage", 3)],
)
def test_near_and_like_minded_memories_come_first(decayed, shell, own, remembered, expected):
    assert score(decayed, shell, own, remembered) == pytest.approx(expected)


def test_activation_spreads_as_deep_as_asked_and_stops_at_a_cold_node():
    graph = Graph()
    chain = [
        remember(graph, said(entities=(f"e{n}", f"e{n + 1}")), AXES[n]).node_id for n in range(5)
    ]

    def paths(depth):
        found = associate(graph, [graph.nodes[chain[0]]], depth=depth, feeling="neutral", now=T0)
        return [each.path for each in found]

    assert paths(0) == [(chain[0],)]
    assert paths(3) == [tuple(chain[: length + 1]) for length in range(4)]
    graph.put(replace(graph.nodes[chain[2]], state=State.COLD))
    assert paths(3)[-1] == tuple(chain[:2])


@given(st.integers(0, 150), st.integers(0, 2**16))
def test_search_is_exact(size, seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(size + 1, 8)).astype(np.float32))
    matrix = Matrix()
    for key, vector in enumerate(vectors[1:]):
        matrix.add(key, vector)
    cosines = vectors[1:] @ vectors[0]
    expected = [key for key in np.argsort(-cosines) if cosines[key] >= -0.2]
    assert [key for key, _ in matrix.nearest(vectors[0], above=-0.2)] == expected
