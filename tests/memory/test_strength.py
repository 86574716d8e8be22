from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.memory.short_term import ShortTerm, Standing, character_rating, salience
from pixie.memory.weights import Weight, damp

T0 = datetime(2026, 1, 1, tzinfo=UTC)
DAY = timedelta(days=1)
RAW_OF_FOUR = 1.0229881  # the raw weight that damps to 4


@pytest.mark.parametrize(
    ("rated", "pull", "arousal", "user", "expected"),
    [(0.5, 0.2, 0.5, 0.8, 0.72), (0.6, 0.7, 1.0, 0.4, 0.91), (0.9, 0, 0.8, None, 1.0)],
)
def test_the_characters_rating_follows_its_arousal_and_the_user(
    rated, pull, arousal, user, expected
):
    assert character_rating(rated, arousal=arousal, user_rating=user, goal_pull=pull) == expected


@pytest.mark.parametrize(
    ("rating", "count", "expected"),
    [(0.3, 1, 0.673788), (0.7, 1, 0.943931), (0.5, 7, 0.936113), (0.5, 8, 0.947643), (0.9, 5, 1)],
)
def test_salience_is_the_damped_rating(rating, count, expected):
    assert salience(rating, count) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rating", "days", "due"), [(0.3, 7, False), (0.5, 14, False), (0.7, 30, True)]
)
def test_a_rating_exactly_at_a_gate_passes_it(rating, days, due):
    standing = Standing.new(rating, [], T0)
    assert (standing.expires_at, bool(standing.due_at)) == (T0 + days * DAY, due)


def test_an_entry_below_the_gate_is_not_kept_and_reinforces_nothing():
    memory = ShortTerm([])
    kept = memory.add(0.5, ["cello"], T0)
    assert memory.add(0.29, ["cello"], T0) is None
    assert kept.count == 1


@pytest.mark.parametrize(("rating", "needed"), [(0.5, 7), (0.3, 14)])
def test_a_subject_that_keeps_coming_up_is_promoted(rating, needed):
    memory = ShortTerm([])
    first = memory.add(rating, ["cello", "lesson"], T0)
    for day in range(1, 20):
        memory.add(0.3, ["cello", "lesson"], T0 + day * DAY)
    assert first.due_at == T0 + needed * DAY


def test_a_daily_subject_does_not_keep_an_entry_alive_for_ever():
    memory = ShortTerm([])
    first = memory.add(0.3, ["work"], T0)
    for day in range(1, 100):
        memory.add(0.3, ["work"], T0 + day * DAY)
    assert first.expires_at < T0 + 60 * DAY


@pytest.mark.parametrize(("raw", "absolute"), [(0.95, 3.855806), (1.1, 4.146433), (12, 10)])
def test_the_absolute_weight_levels_off(raw, absolute):
    assert damp(raw, 10) == pytest.approx(absolute, abs=1e-6)


@pytest.mark.parametrize(
    ("base", "count", "days", "left"),
    [(4, 1, 30, 3.174802), (4, 1, 90, 2), (4, 2, 365, 0.980930), (10, 9, 1000, 2.143110)],
)
def test_what_came_up_again_fades_more_slowly(base, count, days, left):
    assert Weight(1, count, base, T0).decayed(T0 + days * DAY) == pytest.approx(left, abs=1e-6)


def test_a_memory_said_once_goes_cold_on_day_299():
    assert T0 + 298 * DAY < Weight.new(1.0, T0).cold_at < T0 + 299 * DAY


def test_a_half_reactivated_memory_fades_from_its_lower_base():
    woken = Weight.new(RAW_OF_FOUR, T0).half_reactivated(T0 + 400 * DAY)
    assert woken.base == pytest.approx(2.2, abs=1e-4)
    assert woken.decayed(T0 + 430 * DAY) == pytest.approx(1.746141, abs=1e-4)
    assert (woken.raw, woken.count) == (RAW_OF_FOUR, 1)


@given(st.floats(0.9, 20), st.integers(-500, 2000), st.integers(0, 2000))
def test_time_alone_never_raises_a_weight(raw, day, later):
    weight = Weight.new(raw, T0)
    assert weight.decayed(T0 + (day + later) * DAY) <= weight.decayed(T0 + day * DAY) <= weight.base
