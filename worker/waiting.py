"""Starting work now, and waiting for the workers to finish it."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pixie.errors import NotFound, PixieError, Unavailable
from pixie.store import backlog, pairs, work
from pixie.store.backlog import Pending
from pixie.store.jobs import Job
from pixie.turn.services import Services
from pixie.worker.config import celery_app
from pixie.worker.dispatch import dispatch

POLL_SECONDS = 0.05
# Longer than it takes to restart a worker or the database.
PATIENCE_SECONDS = 45
_NO_WORKER = (
    "No worker is taking up the work. It stays due, and is done once they run: "
    "look at `pixie status`, or start them with `pixie up --detach`."
)


def wake(services: Services) -> None:
    """Save the wait for the next sweep. Without a broker, the work is due all the same."""
    with suppress(Unavailable), celery_app(services.settings) as app:
        dispatch(app, services)


def wait_for(
    services: Services,
    pair_id: int | None,
    jobs: Sequence[Job] = tuple(Job),
    watch: Callable[[Pending], None] = lambda pending: None,
) -> None:
    """Return once none of these jobs is due or running, for one pair or for all."""
    wake(services)
    began = alive_at = time.monotonic()
    while True:
        trouble = Unavailable(_NO_WORKER)
        try:
            with services.database.connect() as db:
                pending = backlog.pending(db, datetime.now(UTC), pair_id, jobs)
                if not pending.count:
                    break
                if pending.paused:
                    raise PixieError("Background work is paused. It goes on after `pixie resume`.")
                if pending.retrying or backlog.at_work(db):
                    alive_at = time.monotonic()
            watch(pending)
        except Unavailable as outage:
            trouble = outage
        if time.monotonic() - alive_at > PATIENCE_SECONDS:
            raise trouble
        # The longer it has taken, the less a prompt return matters, and the more each look costs.
        time.sleep(min(POLL_SECONDS + (time.monotonic() - began) / 100, 1))
    with services.database.connect() as db:
        if failed := [each for each in backlog.parked(db, pair_id) if each.job in jobs]:
            raise PixieError(backlog.parked_notice(len(failed)))


def retry_parked(services: Services, pair_id: int | None) -> int:
    """Give what is parked a fresh set of attempts, and return how many pieces there were."""
    with services.database.connect() as db:
        count, affected = len(backlog.parked(db, pair_id)), backlog.with_parked(db, pair_id)
    for pair, jobs in affected.items():
        with suppress(NotFound), services.database.transaction() as db:
            pairs.lock_mind(db, pair)
            pairs.lock(db, pair)
            backlog.release_items(db, pair)
            work.force(db, jobs, pair, datetime.now(UTC))
    wake(services)
    return count
