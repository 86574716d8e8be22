"""Promote the entries that are due, in the order in which they fell due."""

from pixie.agents.distill import next_distillation
from pixie.agents.gaps import next_event_over
from pixie.agents.graphs import rewriting_graph
from pixie.agents.reactivate import next_scan
from pixie.agents.run import Run, night_after
from pixie.memory.graph import Graph
from pixie.memory.promotion import Action, Promotion, promote
from pixie.store import entries, log, nodes, pairs
from pixie.store.database import Db
from pixie.store.jobs import Job

BATCH = 256


def promote_due(run: Run) -> None:
    with run.read() as db:
        due = entries.due(db, run.pair, run.batch(BATCH))
        run.wake(Job.REACTIVATE, next_scan(db, run))
        if over := next_event_over(db, run):
            run.wake(Job.GAPS, over)
    if not due:
        with run.write():
            return
    with rewriting_graph(run) as (db, graph):
        done = {
            entry.id: promote(graph, entry, vector, run.pair.embedder.thresholds)
            for entry, vector in due
        }
        _save(db, run, graph, done)
    run.go_on_if_full(len(due), BATCH)


def _save(db: Db, run: Run, graph: Graph, done: dict[int, Promotion]) -> None:
    touched = {promotion.node_id for promotion in done.values()}
    created = touched & done.keys()
    rewired = {key for promotion in done.values() for key in promotion.rewired}
    revision = pairs.mark_dirty(db, run.pair.id)
    nodes.add(db, run.pair.id, graph, created, run.pair.embedder.name, revision)
    nodes.save(db, [graph.nodes[key] for key in touched - created], revision)
    nodes.save_edges(db, run.pair.id, graph, rewired, revision)
    entries.mark_promoted(db, list(done))
    run.counts.update(promotion.action.value for promotion in done.values())
    by_action = {a.value: [p.node_id for p in done.values() if p.action is a] for a in Action}
    run.log(log.Kind.DB_WRITE, **by_action)
    if run.services.home.model:
        run.wake(Job.VALIDATE)
    run.wake(Job.DISTILL, next_distillation(db, run))
    run.wake(Job.DECAY, night_after(min(graph.nodes[key].weight.cold_at for key in touched)))
