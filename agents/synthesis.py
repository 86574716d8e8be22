"""Have a model say why a memory that has returned bears on the talk that called it back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pixie.agents.graphs import reading_graph, rewriting_graph
from pixie.agents.run import Run, night_after
from pixie.language.llm import synthesis
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.record import Purpose
from pixie.memory.graph import Graph
from pixie.memory.node import Node, State
from pixie.memory.promotion import to_sources
from pixie.memory.statement import Kind, Statement
from pixie.memory.weights import Weight
from pixie.store import contents, log, nodes, pairs, usage
from pixie.store.adaptation import RETURNS, Returned
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.text.languages import language_of
from pixie.text.reading import Vectors

Sources = tuple[Node, Node]  # the old and the new


def link_a_return(run: Run, model: LanguageModel) -> None:
    """Of the memories that came back together, the one closest to the new talk gets a link."""
    with run.read() as db:
        returns = [each for each in RETURNS.load(db, run.pair.id) if not each.link_tried]
        if not returns or not usage.affordable(db, run.pair.id, Purpose.SYNTHESIS):
            return
    with reading_graph(run) as (_, graph):
        sources = _closest(graph, returns, run)
    text = _worded(run, model, sources) if sources else None
    vector = run.services.embedders.encoder(run.pair.embedder).embed([text])[0] if text else None
    with rewriting_graph(run) as (db, graph):
        RETURNS.put(db, run.pair.id, [replace(each, link_tried=True) for each in returns])
        if sources and text and vector is not None:
            _add(db, run, graph, _inference(db, sources, text, model.name, run.now), vector)


def _closest(graph: Graph, returns: Sequence[Returned], run: Run) -> Sources | None:
    """An inference is never a source, and a link between two wordings of one fact says nothing."""
    callers = {key for each in returns for key in each.message_ids}
    standing = {k: n for k, n in graph.nodes.items() if n.is_active(run.now) and not n.sources}
    new = [node for node in standing.values() if node.content.statement.message_id in callers]
    cosines = {
        (old, node): float(graph.vectors[old.id] @ graph.vectors[node.id])
        for each in returns
        if (old := standing.get(each.node_id))
        for node in new
        if node.content.statement.message_id in each.message_ids
    }
    distinct = [two for two, cos in cosines.items() if cos < run.pair.embedder.thresholds.same_fact]
    return max(distinct, key=cosines.__getitem__, default=None)


def _worded(run: Run, model: LanguageModel, sources: Sources) -> str | None:
    old, new = (
        synthesis.Remembered(run.pair.names.of(node.content.observer), node.content.statement.text)
        for node in sources
    )
    return synthesis.link(model, run.services.encoder, old, new, language_of(new.text))


def _inference(db: Db, sources: Sources, text: str, model: str, now: datetime) -> Node:
    old, new = (node.content.statement for node in sources)
    statement = Statement(
        new.message_id,
        text,
        new.subject,
        min(old.rating, new.rating),
        Kind.INFERENCE,
        topics=tuple(dict.fromkeys((*old.topics, *new.topics))),
        entities=tuple(dict.fromkeys((*old.entities, *new.entities))),
    )
    return Node(
        contents.new_ids(db, 1)[0],
        replace(sources[1].content, statement=statement, written_by=model),
        Weight.new(statement.rating, now),
        (old.message_id, new.message_id),
        sources[1].content.said_at,
        State.ACTIVE,
        sources=(sources[0].id, sources[1].id),
    )


def _add(db: Db, run: Run, graph: Graph, node: Node, vector: Vectors) -> None:
    graph.put(node, vector)
    links = to_sources(graph, node)
    rewired, revision = graph.connect(node.id, links), pairs.mark_dirty(db, run.pair.id)
    nodes.add(db, run.pair.id, graph, [node.id], run.pair.embedder.name, revision)
    nodes.save_edges(db, run.pair.id, graph, rewired, revision)
    nodes.set_judged(db, [node.id], True)
    run.counts["linked"] += 1
    run.log(log.Kind.DB_WRITE, node_id=node.id, inferred=True, sources=node.sources)
    run.wake(Job.DECAY, night_after(node.weight.cold_at))
