"""Waking workers for the work that is due."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from celery import Celery
from kombu.exceptions import OperationalError

from pixie.errors import Unavailable
from pixie.store import work
from pixie.store.jobs import Job, Lane, lane_of
from pixie.turn.services import Services

# Only the head of the backlog is ever in the broker, so that the oldest work always goes first.
IN_FLIGHT = 32
PRESUMED_LOST = timedelta(seconds=5)


def dispatch(app: Celery, services: Services) -> int:
    """Send a message for due work that has none on its way, and return how many were sent."""
    with_model = services.home.model is not None
    return sum(
        _wake(app, services, lane, [j for j in Job if lane_of(j, with_model=with_model) is lane])
        for lane in ((Lane.CPU, Lane.LLM) if with_model else (Lane.CPU,))
    )


def _wake(app: Celery, services: Services, lane: Lane, jobs: Iterable[Job]) -> int:
    now = datetime.now(UTC)
    with services.database.connect() as db:
        waiting = work.waiting(db, jobs, now, IN_FLIGHT)
        wake = [item for item in waiting if item.woken_at is None]
        overdue = [i for i in waiting if i.woken_at and abs(now - i.woken_at) > PRESUMED_LOST]
        # Behind a long task a message waits for minutes. It is lost only if the queue is too short.
        if overdue and services.markers.queued(lane) < len(waiting) - len(wake):
            wake += overdue
        wake = [item for item in wake if work.note_woken(db, item, now)]
    try:
        for item in wake:
            app.send_task(
                f"pixie.{item.job}",
                [item.pair_id],
                queue=lane.value,
                ignore_result=True,
                retry=False,
            )
    except OperationalError as error:
        raise Unavailable(f"Pixie's broker is not available ({error}).") from None
    return len(wake)
