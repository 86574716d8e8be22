"""Bring back the cold memories whose subject has come up again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from pixie.adaptation import reactivation
from pixie.adaptation.reactivation import SCAN_AFTER, SCAN_AT, Return
from pixie.adaptation.reactivation.shortlist import Sketch, shortlist
from pixie.adaptation.reactivation.talk import Cold, Staged, Talk
from pixie.agents.distill import next_distillation
from pixie.agents.run import Run, night_after
from pixie.ei.vocabulary import Role
from pixie.language.embedder import BUILT_IN
from pixie.memory.node import Entry, Node, State
from pixie.store import entries, log, messages, nodes, pairs
from pixie.store.adaptation import RETURNS, Returned
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.nodes import Dormant
from pixie.text.reading import Vectors

BATCH = 200
AROUND = 12  # messages on either side of a memory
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
        spoken = max((entry.created_at for entry, _ in staged), default=run.now)
        cold = nodes.cold(db, run.pair.id, spoken) if staged else []
        chosen = _shortlisted(staged, cold)
        talk = _talk(db, run, [*earlier, *staged], chosen) if cold else None
    found = []
    if talk:
        found = reactivation.scan(
            _staged(staged, talk),
            [_cold(node, talk, spoken) for node in chosen],
            run.services.subject_encoder.embed,
            _staged(earlier, talk),
        )
    with run.write() as db:
        entries.mark_scanned(db, [entry.id for entry, _ in staged])
        returned = _bring_back(db, run, found, {e.id: e for e, _ in (*earlier, *staged)})
        run.counts.update(staged=len(staged), cold=len(cold), reactivated=returned)
        shift = _shift(earlier, staged)
        run.log(log.Kind.CALCULATION, **run.counts, too_few=not cold, fingerprint_shift=shift)
    if len(staged) == BATCH:
        run.again = run.now


def _shortlisted(staged: Entries, cold: Sequence[Dormant]) -> list[Dormant]:
    said = ((entry.content.statement, vector) for entry, vector in staged)
    new = [Sketch(vector, (*each.topics, *each.entities)) for each, vector in said]
    old = [Sketch(node.vector, (*node.topics, *node.entities)) for node in cold]
    return [cold[place] for place in shortlist(new, old)]


def _talk(db: Db, run: Run, recent: Entries, cold: Sequence[Dormant]) -> Talk:
    """Every message has the built-in encoder's vectors, whichever the memories have."""
    ids = [entry.content.statement.message_id for entry, _ in recent]
    ids += (node.message_id for node in cold)
    conversations = defaultdict(list)
    for message in messages.around(db, run.pair, BUILT_IN.name, ids, AROUND):
        conversations[message.conversation].append(message.utterance)
    return Talk(conversations.values())


def _staged(found: Entries, talk: Talk) -> list[Staged]:
    def trace(entry: Entry) -> Staged:
        said = entry.content.statement
        turn = said.message_id if entry.content.observer is Role.USER else None
        scene = talk.scene(said.message_id, said.text, said.quote)
        return Staged(entry.id, scene, said.entities, turn)

    return [trace(entry) for entry, _ in found]


def _cold(node: Dormant, talk: Talk, at: datetime) -> Cold:
    scene = talk.scene(node.message_id, node.text, node.quote)
    return Cold(node.id, scene, node.entities, (at - node.cold_at) / timedelta(days=1))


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
