"""An idle background process gives its memory back by ending. Its parent forks a fresh one."""

import os
import time
from threading import Lock, Thread

from billiard.pool import EX_RECYCLE
from billiard.process import current_process
from celery import Task, signals

from pixie.worker.config import PING, SWEEP, TURN_TASKS

IDLE_SECONDS = 20  # after a job, as the next one is glad to find the encoder loaded
QUIET_SECONDS = 0.5  # after any task, for its result to reach the parent


class Retirement:
    """A wake-up that arrives in the very instant of the end is sent again by the next sweep."""

    def __init__(self) -> None:
        self._busy = Lock()
        self._earliest = 0.0
        self._watched = False
        self._serves_turns = False  # and so must answer the next one at once
        signals.task_prerun.connect(self._task_began, weak=False)
        signals.task_postrun.connect(self._task_ended, weak=False)

    def _task_began(self, **_: object) -> None:
        self._busy.acquire()

    def _task_ended(self, task: "Task[..., object]", **_: object) -> None:
        self._serves_turns |= task.name.removeprefix("pixie.") in TURN_TASKS
        small = task.name in (PING, SWEEP)
        wait = QUIET_SECONDS if small else IDLE_SECONDS
        self._earliest = max(self._earliest, time.monotonic() + wait)
        if not (small or self._watched):
            self._watched = True
            Thread(target=self._watch, name="pixie-retirement", daemon=True).start()
        self._busy.release()

    def _watch(self) -> None:
        while not self._serves_turns:
            time.sleep(max(self._earliest - time.monotonic(), QUIET_SECONDS))
            with self._busy:
                if not self._serves_turns and time.monotonic() >= self._earliest:
                    os._exit(EX_RECYCLE)


def retire_when_idle(**_: object) -> None:
    # The solo pool announces itself too, but has no parent to replace it.
    if current_process().daemon:
        Retirement()
