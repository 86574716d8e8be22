from datetime import UTC, datetime, timedelta
from itertools import product

from benchmarks.model.budget import replay
from pixie.language.llm.record import Purpose

THINGS = "pottery sailing chess baking gardening climbing knitting fencing rowing drawing".split()
PLACES = "Kiel Porto Leeds Graz Turin Lyon".split()


def conversation():
    """Every message tells something new, which is costly: first in sessions, then in drips."""
    at = datetime(2026, 3, 2, 18, tzinfo=UTC)
    for number, (place, thing) in enumerate(product(PLACES, THINGS), 1):
        said = f"I started a {thing} course in {place} last week, and I really love it."
        reply = f"I have always wanted to try {thing} myself. What do you like most about it?"
        for role, content in (("user", said), ("assistant", reply)):
            at += timedelta(seconds=30)
            yield {"role": role, "content": content, "created_at": at.isoformat()}
        turns, pause = (10, timedelta(days=2)) if number <= 30 else (2, timedelta(minutes=20))
        at += pause * (number % turns == 0)


def test_live_talk_costs_at_most_ten_calls_and_10_000_tokens_in_100_messages(chat, server):
    rows = list(conversation())

    tallies = replay(chat, rows)

    assert tallies[Purpose.CONDENSE].kept
    assert tallies[Purpose.PROFILES].kept
    assert len(server.calls) <= 10 * len(rows) / 100
    assert sum(tally.prompt_tokens for tally in tallies.values()) == server.prompt_tokens
    assert server.prompt_tokens <= 10_000 * len(rows) / 100
