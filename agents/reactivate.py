"""Bring back the cold memories whose subject has come up again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from pixie.adaptation import reactivation
from pixie.adaptation.reactivation import SCAN_AFTER, SCAN_AT, Cold, Return, Staged
from pixie.agents.distill import next_distillation
from pixie.agents.run import Run, night_after
from pixie.ei.vocabulary import Role
from pixie.memory.node import Entry, Node, State
from pixie.store import entries, log, nodes, pairs
from pixie.store.adaptation import RETURNS, Returned
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.text.reading import Vectors

BATCH = 2000
CITED = 5

Entries = Sequence[tuple[Entry, Vectors]]


def next_scan(db: Db, run: Run) -> datetime:
    """Only live talk brings a scan forward, so that none sees half an import."""
    full = entries.staged_live(db, run.pair.id, SCAN_AT) >= SCAN_AT
    return run.now if full else run.now + SCAN_AFTER


def reactivate(run: Run) -> None:
    with run.read() as db:
        staged = entries.staged(db, run.pair, run.now, BATCH)
        earlier = entries.last_scanned(db, run.pair, run.now, SCAN_AT)
        # Cold as of the talk and not of this run, however late the workers are.
        spoken = max((entry.created_at for entry, _ in staged), default=None)
        cold = _cold(db, run, spoken) if spoken else []
    found = reactivation.scan(_traces(staged), cold, _traces(earlier), run.pair.embedder.thresholds)
    with run.write() as db:
        entries.mark_scanned(db, [entry.id for entry, _ in staged])
        returned = _bring_back(db, run, found, {e.id: e for e, _ in (*earlier, *staged)})
        run.counts.update(staged=len(staged), cold=len(cold), reactivated=returned)
        too_few = not staged or not cold
        shift = _shift(earlier, staged)
        run.log(log.Kind.CALCULATION, **run.counts, too_few=too_few, fingerprint_shift=shift)
    if len(staged) == BATCH:
        run.again = run.now


def _traces(found: Entries) -> list[Staged]:
    def trace(entry: Entry, vector: Vectors) -> Staged:
        said = entry.content.statement
        turn = said.message_id if entry.content.observer is Role.USER else None
        return Staged(entry.id, vector, said.topics, said.entities, said.text, turn)

    return [trace(*each) for each in found]


def _cold(db: Db, run: Run, at: datetime) -> list[Cold]:
    day = timedelta(days=1)
    return [
        Cold(n.id, n.vector, n.topics, n.entities, n.text, (at - n.cold_at) / day, n.said_at)
        for n in nodes.cold(db, run.pair.id, at)
    ]


def _shift(earlier: Entries, staged: Entries) -> float | None:
    if not earlier or not staged:
        return None
    before, after = (
        reactivation.fingerprint(np.stack([vector for _, vector in recent[-SCAN_AT:]]))
        for recent in (earlier, [*earlier, *staged])
    )
    return round(reactivation.fingerprint_shift(before, after), 4)


def _bring_back(db: Db, run: Run, found: Sequence[Return], known: Mapping[int, Entry]) -> int:
    """The nodes are read again, as one may have been repeated or superseded during the scan."""
    current = {node.id: node for node in nodes.by_ids(db, run.pair, [r.node_id for r in found])}
    woken = [
        _woken(db, run, node, each, [known[key] for key in each.cluster])
        for each in found
        if (node := current.get(each.node_id))
        and node.state is not State.SUPERSEDED
        and not node.is_active(run.now)
    ]
    if woken:
        nodes.save(db, woken, pairs.mark_dirty(db, run.pair.id))
        nodes.set_judged(db, [node.id for node in woken], False)
        run.wake(Job.VALIDATE)
        run.wake(Job.DISTILL, next_distillation(db, run))
        run.wake(Job.DECAY, night_after(min(node.weight.cold_at for node in woken)))
    return len(woken)


def _woken(db: Db, run: Run, node: Node, why: Return, cluster: Sequence[Entry]) -> Node:
    at = max(entry.created_at for entry in cluster)
    users = (e.content.statement.message_id for e in cluster if e.content.observer is Role.USER)
    cold_days = round(max(0.0, (at - node.weight.cold_at) / timedelta(days=1)), 1)
    cited, threshold = tuple(dict.fromkeys(users))[:CITED], round(why.threshold, 4)
    RETURNS.put(db, run.pair.id, [Returned(node.id, at, cited, cold_days, why.density, threshold)])
    run.log(
        log.Kind.DB_WRITE,
        node_id=node.id,
        memory_ids=why.cluster,
        cold_days=cold_days,
        density=why.density,
        threshold=threshold,
    )
    return replace(node, state=State.ACTIVE, weight=node.weight.half_reactivated(at))
