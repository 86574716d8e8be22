"""The validation gate: a model decides which facts have given way to newer ones."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from pixie.adaptation.rivals import can_hold, worth_judging
from pixie.agents.distill import next_distillation
from pixie.agents.graphs import reading_graph
from pixie.agents.model import model_for
from pixie.agents.run import Run
from pixie.agents.synthesis import link_a_return
from pixie.ei.vocabulary import Role
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.contradictions import Judgement, Succession, check_skill, judge
from pixie.language.llm.record import Purpose, Skill
from pixie.memory.graph import Graph
from pixie.memory.node import Node, State
from pixie.memory.thresholds import Thresholds
from pixie.store import gate, log, nodes, pairs, usage
from pixie.store.database import Db
from pixie.store.gate import REINSTATED, RULINGS, SKILLS, Checked, Ruling
from pixie.store.jobs import Job

NODES = 256
PAIRS = 12  # one call
NEIGHBOURS = 24  # of a node, that are looked at
RIVALS = 3  # of those, that are put to the model
LONGEST = 300  # characters of a statement


class Rivals(NamedTuple):
    older: Node
    newer: Node


class _Batch(NamedTuple):
    node_ids: list[int]
    rivals: list[Rivals]
    last: bool


def validate(run: Run) -> None:
    if (model := model_for(run)) is None:
        _decline(run, no_model=True)
    elif _pass_the_gate(run, model):
        link_a_return(run, model)


def _pass_the_gate(run: Run, model: LanguageModel) -> bool:
    """Judge one batch, and say whether all is judged that this model can judge."""
    with reading_graph(run) as (db, graph):
        batch = _next_batch(db, run, graph)
        affordable = usage.affordable(db, run.pair.id, Purpose.CONTRADICTIONS)
    # What has to wait is taken up with the next promotion, and so goes in a fuller call.
    if batch.rivals and not (affordable or (run.claim.forced and batch.last)):
        _decline(run, waits_for_budget=True)
        return False
    if batch.rivals and not _skill(run, model).passed:
        _decline(run, failed_the_skill_check=True)
        return True
    _judge(run, model, batch)
    run.again = None if batch.last else run.now
    return batch.last


def _skill(run: Run, model: LanguageModel) -> Skill:
    """A model is checked once, for whichever pair first needs it."""
    with run.read() as db:
        if known := SKILLS.get(db, run.pair.id, model.name):
            return known.skill
        skill = gate.skill_of(db, model.name)
    checked = Checked(model.name, skill or check_skill(model))
    with run.write() as db:
        SKILLS.put(db, run.pair.id, [checked])
    return checked.skill


def _decline(run: Run, **why: bool) -> None:
    with run.write():
        run.log(log.Kind.CALCULATION, **why)


def _when(node: Node) -> tuple[datetime, int]:
    """Order is by when things were last said, whenever they were processed."""
    return node.last_said_at, max(node.message_ids)


def _next_batch(db: Db, run: Run, graph: Graph) -> _Batch:
    """Newest first, so that where the budget ends, it is the past that stays unjudged."""
    waiting = nodes.unjudged(db, run.pair.id)
    reinstated = {each.node_id: each.at for each in REINSTATED.load(db, run.pair.id)}
    taken: list[int] = []
    found: dict[Rivals, None] = {}
    for key in waiting[:NODES]:
        rivals = _rivals(graph, graph.nodes[key], reinstated, run.pair.embedder.thresholds)
        more = found | dict.fromkeys(islice(rivals, RIVALS))
        if len(more) > PAIRS:
            break
        taken, found = [*taken, key], more
    return _Batch(taken, list(found), len(taken) == len(waiting))


def _rivals(
    graph: Graph, node: Node, reinstated: Mapping[int, datetime], thresholds: Thresholds
) -> Iterator[Rivals]:
    """Only the user's facts are judged; the character repeats them, and invents its own."""
    if not _is_judged(node):
        return
    near = graph.nearest(graph.vectors[node.id], above=thresholds.unrelated)
    for other, cosine in islice((each for each in near if _is_judged(each[0])), NEIGHBOURS):
        older, newer = sorted((node, other), key=_when)
        undone_at = reinstated.get(older.id)
        if (
            set(older.message_ids).isdisjoint(newer.message_ids)
            and not (undone_at and newer.content.said_at <= undone_at)
            and _comes_first(newer, graph.nodes.get(older.superseded_by or 0))
            and worth_judging(older.content.statement, newer.content.statement, cosine, thresholds)
        ):
            yield Rivals(older, newer)


def _is_judged(node: Node) -> bool:
    return node.content.observer is Role.USER and can_hold(node.content.statement)


def _comes_first(newer: Node, successor: Node | None) -> bool:
    """A fact's successor is the first that replaced it, in whatever order they were judged."""
    return successor is None or _when(newer) < _when(successor)


def _judge(run: Run, model: LanguageModel, batch: _Batch) -> None:
    asked = [Succession(*(n.content.statement.text[:LONGEST] for n in two)) for two in batch.rivals]
    judgements = judge(model, asked)
    stale = [
        (two, j) for two, j in zip(batch.rivals, judgements, strict=True) if j and j.supersedes
    ]
    with run.write() as db:
        nodes.set_judged(db, batch.node_ids, True)
        superseded = _supersede(db, run, stale, model.name)
        run.counts.update(nodes=len(batch.node_ids), compared=len(asked), superseded=superseded)
        if asked or run.claim.forced:
            unanswered = judgements.count(None)
            run.log(log.Kind.CALCULATION, **run.counts, unanswered=unanswered, too_few=not asked)


def _supersede(db: Db, run: Run, stale: Sequence[tuple[Rivals, Judgement]], model: str) -> int:
    first: dict[int, tuple[Rivals, Judgement]] = {}
    for each in sorted(stale, key=lambda each: _when(each[0].newer)):
        first.setdefault(each[0].older.id, each)
    # While the model was thinking, a fact may have been said again or reinstated.
    unchanged = [
        node
        for node in nodes.by_ids(db, run.pair, first)
        if (_when(node), node.superseded_by)
        == (_when(seen := first[node.id][0].older), seen.superseded_by)
    ]
    for node in unchanged:
        (_, newer), judgement = first[node.id]
        gate.supersede(db, run.pair, node, newer.id, pairs.mark_dirty(db, run.pair.id))
        cited = tuple(each.content.statement.message_id for each in (node, newer))
        ruling = Ruling(node.id, judgement.score, judgement.explanation, model, cited)
        RULINGS.put(db, run.pair.id, [ruling])
        run.log(log.Kind.DB_WRITE, node_id=node.id, superseded_by=newer.id, score=judgement.score)
        run.wake(Job.DISTILL, next_distillation(db, run))
        run.wake(Job.GAPS)
    return sum(node.state is not State.SUPERSEDED for node in unchanged)
