"""Let faded nodes go cold, and drop the entries whose time is up."""

from datetime import timedelta

from pixie.agents.distill import next_distillation
from pixie.agents.run import Run, night_after
from pixie.store import entries, log, nodes, pairs
from pixie.store.imported import CLOCKS
from pixie.store.jobs import Job

BATCH = 5000
UNFINISHED = timedelta(days=1)  # after which an interrupted import counts as given up


def decay(run: Run) -> None:
    """Weights are computed when they are read, so only the rows that cross a line are touched."""
    with run.write() as db:
        # The rest of a history may still reinforce these. The end of its import asks for this job.
        if any(run.now - clock.began < UNFINISHED for clock in CLOCKS.load(db, run.pair.id)):
            run.again = night_after(run.now)
            return
        cooled = nodes.cooling(db, run.pair.id, run.now, BATCH)
        expired = entries.expire(db, run.pair.id, run.now, BATCH)
        if cooled or expired:
            nodes.make_cold(db, cooled, pairs.mark_dirty(db, run.pair.id))
            run.wake(Job.DISTILL, next_distillation(db, run))
        forgotten = sorted({message_id for message_id, promoted in expired if not promoted})
        run.log(log.Kind.CALCULATION, cooled=cooled, expired=len(expired), faded_messages=forgotten)
        coming = nodes.next_cooling(db, run.pair.id), entries.next_expiry(db, run.pair.id)
    run.counts.update(cooled=len(cooled), expired=len(expired))
    if BATCH in (len(cooled), len(expired)):
        run.again = run.now
    elif any(coming):
        run.again = night_after(max(run.now, min(filter(None, coming))))
