"""Hosts that talk and import throughout, and ask again when they get no answer."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from itertools import count, cycle
from pathlib import Path
from threading import Event
from typing import TypeVar

from celery.exceptions import TimeoutError as NoAnswer
from celery.exceptions import WorkerLostError
from kombu.exceptions import OperationalError
from redis import RedisError

from pixie import Pixie
from pixie.errors import Unavailable
from pixie.imports import ImportOptions, Report, read_export
from pixie.store import backlog
from pixie.store.pairs import PairKey
from pixie.turn.history import import_history
from pixie.worker.config import celery_app

T = TypeVar("T")
CHARACTER = "nova"
PATIENCE_SECONDS = 180
TURN_PAUSE_SECONDS = 0.5
_NO_ANSWER = Unavailable, NoAnswer, WorkerLostError, OperationalError, RedisError


def persist(call: Callable[[], T]) -> T:
    """Repeat a call until it returns something. Only an outage is a reason to."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            if result := call():
                return result
        except _NO_ANSWER:
            pass
        time.sleep(0.1)
    raise TimeoutError(f"No success within {PATIENCE_SECONDS} seconds.")


class Load:
    def __init__(self, pixie: Pixie, history: Path) -> None:
        self._pixie, self._history = pixie, history
        self._said = list(read_export(history, ImportOptions(), Report()))
        self._ended = Event()
        self.acknowledged: dict[PairKey, list[str]] = {}
        self.imported: list[PairKey] = []

    @contextmanager
    def running(self) -> Iterator[None]:
        with ThreadPoolExecutor() as threads:
            hosts = [threads.submit(host) for host in (self._imports, self._library, self._queue)]
            try:
                yield
            finally:
                self._ended.set()
        for host in hosts:
            host.result()

    def take_in(self, user: str) -> PairKey:
        """Import the history, and wait for the workers without waking them."""
        key, database = PairKey(user, CHARACTER), self._pixie.services.database
        imported = persist(partial(import_history, database, key, self._history, ImportOptions()))
        self.acknowledged[key] = [message.id for message in self._said]
        persist(partial(self.is_done, imported.pair_id))
        return key

    def is_done(self, pair_id: int | None) -> bool:
        with self._pixie.services.database.connect() as db:
            return not backlog.pending(db, datetime.now(UTC), pair_id).count

    def _imports(self) -> None:
        for number in count():
            if self._ended.is_set():
                return
            self.imported.append(self.take_in(f"import-{number}"))

    def _library(self) -> None:
        chat = self._pixie.pair("library", CHARACTER)
        self._talk(chat.key, lambda name, args, id: getattr(chat, name)(*args, id=id))

    def _queue(self) -> None:
        key = PairKey("queue", CHARACTER)
        with celery_app(self._pixie.services.settings) as app:

            def call(name: str, args: Sequence[str], id: str) -> object:
                with suppress(RuntimeError):  # Celery's word for a result back end that is down
                    return app.send_task(f"pixie.{name}", [*key, *args], {"id": id}).get(timeout=3)
                return None

            self._talk(key, call)
        gc.collect()  # An abandoned result unsubscribes as it goes, which needs Redis running.

    def _talk(self, key: PairKey, call: Callable[[str, Sequence[str], str], object]) -> None:
        acknowledged = self.acknowledged.setdefault(key, [])
        texts = cycle(message.text for message in self._said)
        while not self._ended.wait(TURN_PAUSE_SECONDS):
            turn, reply = (f"m{len(acknowledged) + step}" for step in (0, 1))
            persist(partial(call, "listen", [next(texts)], turn))
            acknowledged.append(turn)
            persist(partial(call, "replied", [turn, next(texts)], reply))
            acknowledged.append(reply)
