"""Judging each lane by a real round trip: a worker can answer pings and still consume nothing."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from pixie.settings import Settings
from pixie.store.jobs import Lane
from pixie.worker.config import PING, celery_app

POLL_SECONDS = 0.005
GRACE_SECONDS = 0.25  # for an answer from a lane that is known to be at work
Trips = dict[str, float | None]


def ping_lanes(
    settings: Settings, timeout: float, busy: Callable[[], Collection[str]] = tuple
) -> Trips:
    """Return each lane's round trip in seconds, or None where no answer came in time.

    Behind a long task an answer takes as long as the task, so `busy` lanes are not waited for.
    """
    trips: Trips = dict.fromkeys(lane.value for lane in Lane)
    # Celery raises a bare RuntimeError when Redis goes away while a result is awaited.
    with celery_app(settings) as app, suppress(OperationalError, RedisError, RuntimeError):
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
        _collect(app, trips, timeout, busy)
    return trips


def _collect(
    app: Celery, trips: Trips, timeout: float, busy: Callable[[], Collection[str]]
) -> None:
    silent = {lane: app.send_task(PING, queue=lane, retry=False) for lane in trips}
    start = time.monotonic()
    try:
        while silent and (waited := time.monotonic() - start) < timeout:
            if waited > GRACE_SECONDS and set(busy()).issuperset(silent):
                return
            time.sleep(max(POLL_SECONDS, min(waited, 1) / 10))
            for lane in [lane for lane, result in silent.items() if result.ready()]:
                trips[lane] = round(time.monotonic() - start, 4)
                del silent[lane]
    finally:
        for result in silent.values():
            app.backend.remove_pending_result(result)  # type: ignore[attr-defined]
