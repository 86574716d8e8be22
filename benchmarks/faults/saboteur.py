"""The faults. Each is aimed at one temporary stack, and says whether it found something to hit."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from threading import Timer

import psutil
from kombu.exceptions import OperationalError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from pixie.errors import Unavailable
from pixie.store import work
from pixie.store.database import sql
from pixie.store.jobs import Lane
from pixie.turn.services import Services
from pixie.worker.config import celery_app
from pixie.worker.stack import processes
from tests.stand_in import Fault, StandIn

FROZEN_SECONDS = work.LEASE.total_seconds() + 4
HANG_SECONDS = 4
JUMPS = timedelta(minutes=1), timedelta(hours=1), timedelta(days=30)
_LANES = Lane.CPU, Lane.CPU, Lane.LLM, Lane.TURN
_UNACKNOWLEDGED = "unacked"  # where Kombu keeps the messages that workers hold


class Saboteur:
    def __init__(self, services: Services, chance: random.Random, model: StandIn | None) -> None:
        self._services, self._chance, self._model = services, chance, model
        self._redis = Redis.from_url(services.home.redis_url, retry=Retry(NoBackoff(), 1))
        self._lasting = ExitStack()
        self.faults: dict[str, Callable[[], bool]] = {
            "worker killed": lambda: self._kill(chance.choice(_LANES)),
            "worker's child killed": self._kill_a_child,
            "beat killed": lambda: self._kill("beat"),
            "Redis killed": lambda: self._kill("redis"),
            "PostgreSQL killed": lambda: self._kill("postgres"),
            "Redis emptied": lambda: bool(self._redis.flushall()),
            "messages delivered twice": self._deliver_twice,
            "second beat": self._start_a_second_beat,
            "task outlasts lease and visibility": self._freeze_a_task,
            "clock set forward": lambda: self._move_clock(chance.choice(JUMPS)),
            "clock set back": lambda: self._move_clock(-chance.choice(JUMPS)),
        } | ({"model hangs": self._hang_the_model} if model else {})

    def inject(self, kind: str) -> bool:
        """An earlier fault may have taken away what this one needs."""
        with suppress(Unavailable, RedisError, OperationalError, psutil.NoSuchProcess):
            return self.faults[kind]()
        return False

    def stand_down(self) -> None:
        self._lasting.close()

    def _process(self, name: str) -> psutil.Process:
        if not (pid := processes(self._services.settings).get(name)):
            raise Unavailable(f"{name} is not running.")
        return psutil.Process(pid)

    def _kill(self, name: str) -> bool:
        self._process(name).kill()
        return True

    def _kill_a_child(self) -> bool:
        if children := self._process(self._chance.choice(_LANES)).children():
            self._chance.choice(children).kill()
        return bool(children)

    def _deliver_twice(self) -> bool:
        held = map(json.loads, self._redis.hvals(_UNACKNOWLEDGED))
        copies = [(queue, json.dumps(message)) for message, _, queue in held]
        copies += [(lane, raw) for lane in Lane for raw in self._redis.lrange(lane, 0, -1)]
        for queue, raw in copies:
            self._redis.lpush(queue, raw)
        return bool(copies)

    def _start_a_second_beat(self) -> bool:
        command = [sys.executable, "-m", "celery", "-A", "pixie.worker.app", "--quiet", "beat"]
        beat = subprocess.Popen(
            command,
            env=os.environ | self._services.settings.environment(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._lasting.callback(beat.wait)
        self._lasting.callback(beat.kill)
        return True

    def _freeze_a_task(self) -> bool:
        """Stop a child in mid-task, and put its message back as the visibility timeout would."""
        children = self._process(Lane.CPU).children()
        running = [child for child in children if child.status() == psutil.STATUS_RUNNING]
        if not (running and (tags := self._redis.hkeys(_UNACKNOWLEDGED))):
            return False
        with celery_app(self._services.settings) as app, app.connection_for_write() as connection:
            for tag in tags:
                connection.default_channel.qos.restore_by_tag(tag)
        running[0].suspend()
        self._after(FROZEN_SECONDS, lambda: running[0].is_running() and running[0].resume())
        return True

    def _move_clock(self, by: timedelta) -> bool:
        """The machine's clock is left alone: all stored times of the schedule move against it."""
        moved = """
            UPDATE work SET due_at = due_at - :by, next_at = next_at - :by,
                woken_at = woken_at - :by, leased_until = leased_until - :by
        """
        with self._services.database.transaction() as db:
            # One jump between two sweeps.
            if (
                not (swept := work.last_sweep(db))
                or abs(datetime.now(UTC) - swept) > min(JUMPS) / 2
            ):
                return False
            sql(db, "SET LOCAL lock_timeout = '200ms'")
            sql(db, "UPDATE jobs SET last_run = last_run - :by", by=by)
            sql(db, moved, by=by)
        return True

    def _hang_the_model(self) -> bool:
        model, asked = self._model, len(self._model.requests)
        if model.fault:
            return False
        model.fault = Fault.HANG
        deadline = time.monotonic() + 0.5
        while len(model.requests) == asked and time.monotonic() < deadline:
            time.sleep(0.01)
        if hit := len(model.requests) > asked:
            self._after(HANG_SECONDS, lambda: setattr(model, "fault", None))
        else:
            model.fault = None
        return hit

    def _after(self, seconds: float, undo: Callable[[], object]) -> None:
        timer = Timer(seconds, undo)
        timer.start()
        self._lasting.callback(timer.join)
