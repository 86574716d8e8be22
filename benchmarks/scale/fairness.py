"""How long one pair's background work waits while another pair imports a long history.

All but the last messages are perceived beforehand, with cached vectors. The stack's one worker then
embeds the rest and does all other jobs, while a second pair keeps talking.
"""

import time
from datetime import UTC, datetime
from itertools import cycle

from benchmarks.scale.support import store, without_workers
from benchmarks.turn.figures import p50, print_table
from benchmarks.turn.home import whole_stack
from benchmarks.turn.material import Material
from pixie import Chat, Pixie
from pixie.agents.runner import perform
from pixie.store import backlog, pairs
from pixie.store.database import Database
from pixie.store.jobs import Job

LEFT_TO_EMBED = 1500


def measure(material: Material, messages: int) -> None:
    with without_workers(material) as pixie:
        services = pixie.services
        large = store(pixie.pair("ana", "nova"), material.history(messages))
        while _undigested(services.database, large)[0] > LEFT_TO_EMBED:
            perform(services, Job.PERCEIVE, large)
        with whole_stack(services.settings):
            waits = _talk_meanwhile(pixie, material, large)
    steps = zip(("its first job is done", "it is digested"), zip(*waits, strict=True), strict=True)
    print_table(
        (f"From a message ({len(waits)} in all) until", "Median, s", "Longest, s"),
        ((step, f"{p50(times):.1f}", f"{max(times):.1f}") for step, times in steps),
    )


def _talk_meanwhile(pixie: Pixie, material: Material, large: int) -> list[tuple[float, float]]:
    chat, texts, waits = pixie.pair("ben", "nova"), cycle(material.sentences), []
    while _is_pending(pixie.services.database, large, *Job):
        waits.append(_say(chat, next(texts)))
    return waits


def _say(chat: Chat, text: str) -> tuple[float, float]:
    database = chat.path.services.database
    chat.listen(text)
    began = time.monotonic()
    with database.connect() as db:
        pair = pairs.require(db, chat.key)
    while _is_pending(database, pair, Job.PERCEIVE):
        time.sleep(0.05)
    started = time.monotonic() - began
    while any(_undigested(database, pair)):
        time.sleep(0.05)
    return started, time.monotonic() - began


def _is_pending(database: Database, pair: int, *jobs: Job) -> bool:
    with database.connect() as db:
        return bool(backlog.pending(db, datetime.now(UTC), pair, jobs).count)


def _undigested(database: Database, pair: int) -> tuple[int, int]:
    with database.connect() as db:
        return backlog.undigested(db, pair)
