"""The Celery app: `celery -A pixie.worker.app worker -Q turn`, `-Q cpu` or `-Q llm`, and `beat`.

A task only connects Celery to a plain function. Whatever is heavy is imported on first use, in
the child process, so that beat, Flower and the workers' parents stay small.
"""

from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from celery import signals

from pixie.errors import Unavailable
from pixie.settings import Settings
from pixie.store.jobs import Job
from pixie.worker.config import PING, SWEEP, celery_app
from pixie.worker.retirement import retire_when_idle
from pixie.worker.turn_tasks import register_turn_tasks

if TYPE_CHECKING:
    from pixie.turn.services import Services

app = celery_app(Settings.load())
app.set_default()
signals.worker_process_init.connect(retire_when_idle)


@cache
def services() -> "Services":
    from pixie.turn.services import Services

    return Services(Settings.load())


@app.task(name=PING, send_events=False)
def ping() -> None:
    """Do nothing, on whichever lane is asked."""


@app.task(name=SWEEP, ignore_result=True, send_events=False)
def sweep() -> None:
    from pixie.worker import dispatch

    # What is due stays due, and the next sweep is seconds away.
    with suppress(Unavailable):
        dispatch.sweep(app, services())


def _register(job: Job) -> None:
    @app.task(name=f"pixie.{job}", ignore_result=True)
    def task(pair_id: int) -> dict[str, int]:
        from pixie.agents.runner import perform
        from pixie.worker.dispatch import refill

        try:
            return perform(services(), job, int(pair_id))
        except Unavailable:
            return {"postponed": 1}
        finally:
            with suppress(Unavailable):
                refill(app, services())


for _job in Job:
    _register(_job)
register_turn_tasks(app)
