"""The same imports with one set of workers, and with a second that shares only the two servers."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from celery import Celery

from benchmarks.faults.audit import memories
from benchmarks.faults.load import persist
from benchmarks.recall.locomo import Record
from benchmarks.scale.support import store
from benchmarks.turn.figures import print_table
from benchmarks.turn.material import Material
from pixie import Pixie
from pixie.home import Home
from pixie.store.jobs import Job
from pixie.worker.config import celery_app
from pixie.worker.stack.workers import LEAN
from pixie.worker.waiting import wait_for
from tests.servers import isolated_settings, running_stack

SECOND = "cpu@second"


def measure(material: Material, pairs: int, messages: int) -> None:
    talk = material.history(pairs * messages)
    histories = [talk[start : start + messages] for start in range(0, len(talk), messages)]
    with (
        running_stack(web=False) as settings,
        Pixie(settings) as pixie,
        celery_app(settings) as app,
    ):
        alone, expected = _import(pixie, "alone", histories)
        with _second_set(pixie.services.home):
            persist(lambda: app.control.ping([SECOND]))
            before = _tasks(app)
            together, found = _import(pixie, "together", histories)
            done = {node: count - before[node] for node, count in _tasks(app).items()}
    print_table(
        (
            "One set, s",
            "Two sets, s",
            "The second's share of the tasks",
            "Pairs with other memories",
        ),
        [
            (
                f"{alone:.1f}",
                f"{together:.1f}",
                f"{done[SECOND] / sum(done.values()):.0%}",
                sum(one != other for one, other in zip(expected, found, strict=True)),
            )
        ],
    )


def _import(pixie: Pixie, name: str, histories: Sequence[Sequence[Record]]) -> tuple[float, list]:
    chats = [pixie.pair(f"{name}-{number}", "nova") for number in range(len(histories))]
    began = time.monotonic()
    for chat, history in zip(chats, histories, strict=True):
        store(chat, history)
    wait_for(pixie.services, None)
    return time.monotonic() - began, list(map(memories, chats))


@contextmanager
def _second_set(home: Home) -> Iterator[None]:
    celery = [sys.executable, "-m", "celery", "-A", "pixie.worker.app", "--quiet"]
    with TemporaryDirectory() as folder:
        urls = {"database_url": home.database_url, "redis_url": home.redis_url}
        worker = subprocess.Popen(
            [*celery, "worker", "-Q", "cpu", "-c", "1", "-n", SECOND],
            env=os.environ | LEAN | isolated_settings(home=folder, **urls).environment(),
        )
        try:
            yield
        finally:
            worker.terminate()
            worker.wait()


def _tasks(app: Celery) -> dict[str, int]:
    return {
        node: sum(stats["total"].get(f"pixie.{job}", 0) for job in Job)
        for node, stats in app.control.inspect(timeout=3).stats().items()
    }
