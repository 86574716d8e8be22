"""Prometheus metrics. No label holds a name or an id."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Histogram, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pixie.errors import Unavailable
from pixie.store import backlog, jobs
from pixie.store.database import Database, Db

router = APIRouter(tags=["Installation"])
_JOB_COUNTERS = {
    "runs": "Runs of a job",
    "calls": "Calls of the language model",
    "prompt_tokens": "Tokens that the language model read",
    "answer_tokens": "Tokens that the language model wrote",
}


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> bytes:
    """Metrics in Prometheus's text format."""
    return generate_latest(request.app.state.metrics)


class Timing:
    """Times each request until its answer begins, by the route's name."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "pixie_http_request_seconds",
            "Time until an answer begins",
            ["route", "status"],
            registry=registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", "none")
                self._seconds.labels(route, message["status"]).observe(time.perf_counter() - began)
            await send(message)

        await self._app(scope, receive, timed)


class Backlog(Collector):
    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[Metric]:
        try:
            with self._database.connect() as db:
                found = [*_gauges(db), *_job_counters(db)]
        except Unavailable:
            found = []
        yield GaugeMetricFamily("pixie_database_up", "Whether the database answers", bool(found))
        yield from found


def _gauges(db: Db) -> Iterator[Metric]:
    now = datetime.now(UTC)
    pending = backlog.pending(db, now)
    waited = max((now - (pending.since or now)).total_seconds(), 0)
    yield GaugeMetricFamily("pixie_work_pending", "Work that is due or running", pending.count)
    yield GaugeMetricFamily("pixie_work_waiting_seconds", "How long the oldest is due", waited)
    yield GaugeMetricFamily("pixie_work_failed", "Work that is parked", len(backlog.parked(db)))
    for name, count in backlog.totals(db).items():
        yield GaugeMetricFamily(f"pixie_{name}", f"Stored {name}", count)


def _job_counters(db: Db) -> Iterator[Metric]:
    records = jobs.records(db)
    for name, meaning in _JOB_COUNTERS.items():
        counter = CounterMetricFamily(f"pixie_job_{name}", meaning, labels=["job_name"])
        for record in records:
            counter.add_metric([record.job], getattr(record, name))
        yield counter
