"""Judging each lane by a real round trip: a worker can answer pings and still consume nothing."""

import time
from contextlib import suppress

from celery.exceptions import TimeoutError as NoAnswer
from kombu.exceptions import OperationalError
from redis import RedisError

from pixie.settings import Settings
from pixie.store.jobs import Lane
from pixie.worker.config import PING, celery_app


def ping_lanes(settings: Settings, timeout: float) -> dict[str, float | None]:
    """Return each lane's round trip in seconds, or None where no answer came in time."""
    trips: dict[str, float | None] = dict.fromkeys(lane.value for lane in Lane)
    with celery_app(settings) as app, suppress(OperationalError, RedisError):
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
        start = time.monotonic()
        sent = {lane: app.send_task(PING, queue=lane, retry=False) for lane in trips}
        for lane, result in sent.items():
            with suppress(NoAnswer):
                result.get(timeout=max(0.01, start + timeout - time.monotonic()))
                trips[lane] = round(time.monotonic() - start, 4)
            app.backend.remove_pending_result(result)
    return trips
