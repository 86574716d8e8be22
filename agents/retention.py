"""Prune the pipeline log. Messages live elsewhere, and are never touched."""

from datetime import datetime, timedelta

from pixie.agents.run import Run, night_after
from pixie.settings import Settings
from pixie.store import log

BATCH = 10_000


def next_pruning(written_at: datetime, settings: Settings) -> datetime:
    return night_after(written_at + timedelta(days=settings.log_retention_days))


def retention(run: Run) -> None:
    settings = run.services.settings
    with run.write() as db:
        cutoff = run.now - timedelta(days=settings.log_retention_days)
        deleted = log.prune(db, run.pair.id, cutoff, BATCH)
        oldest = log.oldest(db, run.pair.id)
    run.counts["deleted"] = deleted
    if deleted == BATCH:
        run.again = run.now
    elif oldest:
        run.again = next_pruning(oldest, settings)
