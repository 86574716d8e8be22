"""Waking workers for the work that is due."""

from datetime import UTC, datetime, timedelta
from typing import Any

from celery import Celery
from kombu.exceptions import OperationalError

from pixie.errors import Unavailable
from pixie.store import work
from pixie.store.jobs import Job, Lane, lane_of
from pixie.store.work import Waiting
from pixie.turn.services import Services

# Only the head of the backlog is ever in the broker, so that the oldest work always goes first.
IN_FLIGHT = 32
RUNNING_LOW = 8
PRESUMED_LOST = timedelta(seconds=5)
# Without a model no piece of work takes minutes, and one that hangs holds up the sweep.
_LIMITS = {Lane.CPU: {"soft_time_limit": 840, "time_limit": 900}, Lane.LLM: {}}


def sweep(app: Celery, services: Services) -> None:
    with services.database.transaction() as db:
        work.follow_clock(db, datetime.now(UTC))
    dispatch(app, services)


def dispatch(app: Celery, services: Services) -> None:
    """Send a message for due work that has none on its way."""
    for lane, jobs in _jobs_by_lane(services).items():
        _wake(app, services, lane, jobs)


def refill(app: Celery, services: Services) -> None:
    """Dispatch after a task. Behind a long backlog, once for many tasks is enough."""
    for lane, jobs in _jobs_by_lane(services).items():
        if services.markers.queued(lane) < RUNNING_LOW:
            _wake(app, services, lane, jobs)


def _jobs_by_lane(services: Services) -> dict[Lane, list[Job]]:
    with_model = services.home.model is not None
    lanes: dict[Lane, list[Job]] = {}
    for job in Job:
        lanes.setdefault(lane_of(job, with_model=with_model), []).append(job)
    return lanes


def _wake(app: Celery, services: Services, lane: Lane, jobs: list[Job]) -> None:
    now = datetime.now(UTC)
    with services.database.connect() as db:
        waiting = work.waiting(db, jobs, now, IN_FLIGHT)
        wake = [item for item in waiting if item.woken_at is None]
        overdue = [i for i in waiting if i.woken_at and abs(now - i.woken_at) > PRESUMED_LOST]
        # Behind a long task a message waits for minutes. It is lost only if the queue is too short.
        if overdue and services.markers.queued(lane) < len(waiting) - len(wake):
            wake += overdue
        wake = work.note_woken(db, wake, now)
    for item in wake:
        _send(app, lane, item)


def _send(app: Celery, lane: Lane, item: Waiting) -> None:
    options: dict[str, Any] = {"ignore_result": True, "retry": False, **_LIMITS[lane]}
    try:
        app.send_task(f"pixie.{item.job}", [item.pair_id], queue=lane.value, **options)
    except OperationalError as error:
        raise Unavailable(f"Pixie's broker is not available ({error}).") from None
