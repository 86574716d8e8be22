from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from benchmarks.model.budget import replay
from pixie.language.llm.client import Job as Purpose

THINGS = "pottery sailing chess baking gardening climbing knitting fencing rowing drawing".split()
PLACES = "Kiel Porto Leeds Graz Turin Lyon".split()


def conversation(*, turns_a_session, pause):
    """Every message tells something new, which is the costly case."""
    at = datetime(2026, 3, 2, 18, tzinfo=UTC)
    for number, (place, thing) in enumerate(product(PLACES, THINGS), 1):
        said = f"I started a {thing} course in {place} last week, and I really love it."
        reply = f"I have always wanted to try {thing} myself. What do you like most about it?"
        for role, content in (("user", said), ("assistant", reply)):
            at += timedelta(seconds=30)
            yield {"role": role, "content": content, "created_at": at.isoformat()}
        at += pause * (number % turns_a_session == 0)


@pytest.mark.parametrize(
    ("turns", "pause"), [(10, timedelta(days=2)), (2, timedelta(minutes=20))], ids=["long", "drips"]
)
def test_live_talk_costs_at_most_ten_calls_and_10_000_tokens_in_100_messages(
    chat, server, turns, pause
):
    rows = list(conversation(turns_a_session=turns, pause=pause))

    tallies = replay(chat, rows)

    assert tallies[Purpose.CONDENSE].kept
    assert tallies[Purpose.PROFILES].kept
    assert len(server.calls) <= 10 * len(rows) / 100
    assert sum(tally.prompt_tokens for tally in tallies.values()) == server.prompt_tokens
    assert server.prompt_tokens <= 10_000 * len(rows) / 100
