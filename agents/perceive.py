"""Embed and label imported messages, and start what any new message makes necessary."""

from itertools import accumulate

from pixie.agents import gaps, patterns, reembed
from pixie.agents.reflect import next_reflection
from pixie.agents.retention import next_pruning
from pixie.agents.run import Run
from pixie.ei.given import overlay
from pixie.memory.statement import Utterance
from pixie.store import messages
from pixie.store.jobs import Job
from pixie.store.messages import Message

BATCH = 192
BATCH_CHARACTERS = 40_000  # about two seconds, after which other pairs get their turn


def perceive(run: Run) -> None:
    with run.read() as db:
        waiting = messages.unperceived(db, run.pair, run.batch(BATCH))
    sizes = accumulate(len(message.text) for message in waiting)
    batch = waiting[: max(1, sum(size <= BATCH_CHARACTERS for size in sizes))]
    perceived = _perceived(run, batch) if batch else []
    with run.write() as db:
        if perceived:
            messages.save_perceived(db, run.pair.id, run.services.encoder.name, perceived)
        if reembed.is_needed(run):
            run.wake(Job.REEMBED)
        run.wake(Job.DIGEST)
        run.wake(Job.REFLECT, next_reflection(db, run.pair, run.now))
        run.wake(Job.GAPS, run.now + gaps.EVERY)
        run.wake(Job.PATTERNS, run.now + patterns.EVERY)
        run.wake(Job.RETENTION, next_pruning(run.now, run.services.settings))
    run.counts["perceived"] = len(perceived)
    run.go_on_if_full(len(waiting), min(BATCH, len(batch) + 1))


def _perceived(run: Run, batch: list[Message]) -> list[Utterance]:
    readings = run.services.encoder.read([message.text for message in batch])
    label = run.services.perceiver.perceive
    return [
        Utterance(m.id, m.role, m.said_at, reading, overlay(label(reading, m.role), m.given))
        for m, reading in zip(batch, readings, strict=True)
    ]
