from datetime import UTC, timedelta

import pytest

from benchmarks.adaptation.patterns import PLANTED, START, ZONE, Diary
from pixie.adaptation.patterns import (
    History,
    HostEvent,
    Moment,
    PatternKind,
    Verdict,
    describe,
    mine,
    prediction,
)
from pixie.memory.statement import Kind, Statement, Subject
from pixie.text.languages import Language


def said(day, emotion, *topics, hour=8, minute=0, strategy=None, text="", kind=Kind.FACT):
    at = START + timedelta(days=day, hours=hour, minutes=minute)
    statement = Statement(day, text, Subject.USER, 0.5, kind, topics=topics)
    return Moment(
        day * 1000 + hour * 10 + minute, at.astimezone(UTC), emotion, [statement], strategy
    )


def mondays(weeks, gloomy=lambda day: day % 7 == 0):
    return [said(day, "sadness" if gloomy(day) else "neutral") for day in range(7 * weeks)]


def mined(moments, weeks, known=(), zone=ZONE, events=()):
    history = History(moments, events, zone=zone, now=START + timedelta(weeks=weeks))
    return mine(history, known).patterns


def test_monday_gloom_is_counted_and_cited_in_the_users_time_zone():
    moments = mondays(5, lambda day: day in (0, 7, 21, 28))
    [pattern] = mined(moments, 5)
    assert pattern.message_ids == (80, 7080, 21080, 28080)
    assert describe(pattern, Language.ENGLISH).startswith("The mood is low on Mondays: 4 of 5")
    assert mined(moments, 5, zone=UTC)[0].condition == "Sunday"


def test_one_long_gloomy_conversation_is_no_pattern():
    assert not mined([*mondays(8, lambda day: False), *(said(0, "rage", minute=9),) * 99], 8)


def test_too_little_history_is_told_apart_from_no_pattern():
    assert mine(History([], zone=ZONE, now=START)) == ([], 0)
    assert mine(History(mondays(4), zone=ZONE, now=START + timedelta(weeks=4))).tested


def talks(day):
    return day % 5 == 0


@pytest.mark.parametrize(
    ("day_of", "key"),
    [
        (
            lambda d: [said(d, "neutral"), said(d, "stress" if d % 3 else "neutral", hour=22)],
            (PatternKind.HOUR_MOOD, "evening", "low"),
        ),
        (
            lambda d: [said(d, "neutral", "choir" if d % 7 == 3 else "food")],
            (PatternKind.TOPIC_WEEKDAY, "choir", "Thursday"),
        ),
        (
            lambda d: [said(d, "neutral", "dream"), said(d, "neutral", hour=20)],
            (PatternKind.TOPIC_HOUR, "dream", "morning"),
        ),
        (
            lambda d: [
                said(d, "neutral", *(("boss", "meeting") if talks(d) else ("food",))),
                said(d, "anger" if talks(d) else "neutral", "awful", minute=1),
            ],
            (PatternKind.TOPIC_FALL, "boss", "fall"),
        ),
        (
            lambda d: [said(d, "sadness" if talks(d - 1) else "neutral", "ex" if talks(d) else "")],
            (PatternKind.TOPIC_FALL_NEXT_DAY, "ex", "fall"),
        ),
        (
            lambda d: [
                said(d, "sadness", strategy="presence" if talks(d) else "impulse"),
                said(d, "hope" if talks(d) else "sadness", minute=1),
            ],
            (PatternKind.STRATEGY_LIFT, "presence", "lift"),
        ),
        (
            lambda d: [said(d, "neutral", "tax", text="I put it off again")] * talks(d),
            (PatternKind.PLAN_PUT_OFF, "tax", "put_off"),
        ),
    ],
)
def test_each_kind_is_found_once_and_worded_in_both_languages(day_of, key):
    found = mined([moment for day in range(56) for moment in day_of(day)], 8)
    [pattern] = [each for each in found if (each.kind, each.outcome) == (key[0], key[2])]
    assert pattern.key == key
    texts = {say(pattern, language) for say in (describe, prediction) for language in Language}
    assert len(texts) == 4
    assert "None" not in "".join(texts)


def test_a_plan_that_is_carried_out_is_not_put_off():
    kinds = {0: Kind.PLAN, 1: Kind.EVENT}
    moments = [said(d, "neutral", "gym", kind=kinds[d % 5]) for d in range(56) if d % 5 < 2]
    assert not mined(moments, 8)


def test_the_hosts_events_count_as_plans():
    events = [
        HostEvent(name, START + timedelta(weeks=week), done)
        for week in range(6)
        for name, done in (("Gym", False), ("Choir", True))
    ]
    assert [pattern.condition for pattern in mined([], 6, events=events)] == ["gym"]


@pytest.mark.parametrize(
    ("gloomy", "weeks", "verdict"),
    [
        (lambda day: day % 7 == 0, 8, Verdict.OPEN),
        (lambda day: day % 7 == 0, 9, Verdict.CONFIRMED),
        (lambda day: day % 7 == 0 and day < 42, 9, Verdict.RETIRED),
        (lambda day: day % 7 == 0 or day >= 42, 9, Verdict.RETIRED),
    ],
)
def test_a_pattern_is_judged_by_the_weeks_after_it_was_found(gloomy, weeks, verdict):
    moments = mondays(weeks, gloomy)
    scored = mined(moments, weeks, known=mined(moments, 6))
    assert [(each.verdict, each.score.cases) for each in scored] == [(verdict, weeks - 6)]
    assert mined(moments, weeks, known=scored) == scored


def test_planted_patterns_are_found_in_a_noisy_diary():
    assert {pattern.key for pattern in Diary(0, 26, planted=True).patterns()} >= PLANTED


def test_nineteen_of_twenty_shuffled_histories_show_nothing():
    found = [Diary(seed, 12, planted=True).shuffled().patterns() for seed in range(20)]
    assert sum(map(bool, found)) <= 1
