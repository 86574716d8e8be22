"""How long does a whole reflection job take: claiming it, reading, judging and writing?

Usage: python -m benchmarks.regulation.cost FOLDER
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

from benchmarks.regulation.library import conversations_in, rows_of, temporary_pixie
from benchmarks.turn.home import take_in
from pixie.agents.runner import perform
from pixie.regulation.reflection import RUN_AFTER
from pixie.store import work
from pixie.store.jobs import Job
from pixie.turn.chat import Chat
from tests.library import pair_id

RUNS = 2  # for each pair
BETWEEN = 2 * RUN_AFTER  # messages


def say(chat: Chat, rows: Sequence[dict]) -> None:
    turn = None
    for row in rows:
        if row["role"] == "user":
            turn = chat.listen(row["content"], said_at=row["created_at"])
        elif turn:
            chat.replied(turn.id, row["content"], said_at=row["created_at"])


def timed(chat: Chat) -> float:
    services, pair = chat.path.services, pair_id(chat)
    with services.database.transaction() as db:
        work.force(db, [Job.REFLECT], pair, datetime.now(UTC))
    perform(services, Job.PERCEIVE, pair)  # a reflection waits for it
    began = time.perf_counter()
    counts = perform(services, Job.REFLECT, pair)
    if "replies" not in counts:
        raise RuntimeError(f"The reflection did not run: {counts}")
    return 1000 * (time.perf_counter() - began)


def costs(chat: Chat, rows: Sequence[dict]) -> Iterator[float]:
    """Import all but the end of a conversation, and time the runs that the rest leads to."""
    imported = len(rows) - RUNS * BETWEEN
    take_in(chat, rows[:imported])
    for start in range(imported, len(rows), BETWEEN):
        say(chat, rows[start : start + BETWEEN])
        yield timed(chat)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="conversations of over 200 messages each")
    folder, taken = parser.parse_args().folder, []
    with temporary_pixie() as pixie:
        for path in conversations_in(folder):
            rows = rows_of(path)
            taken += costs(pixie.pair(path.stem, "nova"), rows)
            print(f"{path.stem}, {len(rows)} messages:", *(f"{ms:.0f} ms" for ms in taken[-RUNS:]))
    print(f"{len(taken)} runs: {mean(taken):.0f} ms on average, {max(taken):.0f} ms at most")


if __name__ == "__main__":
    main()
