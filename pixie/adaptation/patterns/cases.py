"""The occasions on which each kind of pattern could show."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from pixie.adaptation.patterns.history import History, Moment
from pixie.adaptation.patterns.pattern import PatternKind
from pixie.memory.statement import Kind, Statement
from pixie.text.languages import Language
from pixie.text.periods import WEEKDAYS

LOW, HIGH, FALL, LIFT, PUT_OFF = "low", "high", "fall", "lift", "put_off"
PARTS_OF_DAY = ("night", "morning", "afternoon", "evening")  # six hours each
UNUSUAL = 0.3  # in mean valence, which runs from -1 to 1
FOLLOWING = 3  # messages that show what came of one
SOON = timedelta(days=2)

_POSTPONED = re.compile(
    r"\b(?:put(?:ting)? (?:\w+ ){0,3}off|postpon\w+|procrastinat\w+|skipped|still ha(?:ve|s)n['’]?t"
    r"|didn['’]?t (?:get|manage|do|make|go|start)|never got|(?:ver|aufge)schoben"
    r"|schiebe?|(?:noch|wieder) nicht|nicht (?:geschafft|dazu))\b",
    re.IGNORECASE,
)


class Case(NamedTuple):
    """Cases of one day are not independent: a condition counts only once a day."""

    day: date
    known_at: datetime  # when the outcome was known
    conditions: Collection[str]
    outcome: str | None
    message_ids: tuple[int, ...]


def _weekday(at: date) -> str:
    return WEEKDAYS[Language.ENGLISH][at.weekday()]


def _part_of_day(at: datetime) -> str:
    return PARTS_OF_DAY[at.hour // 6]


def _mood(moments: Sequence[Moment]) -> float:
    return fmean(moment.valence for moment in moments)


def _moods(stretches: Sequence[Sequence[Moment]]) -> Iterator[tuple[str | None, Moment]]:
    """Judge each stretch against this user's usual mood, and name the turn that shows it."""
    moods = [_mood(stretch) for stretch in stretches]
    usual = median(moods) if moods else 0.0
    for stretch, mood in zip(stretches, moods, strict=True):
        # Where half the days are low, the median is too, and a good day is not remarkable.
        if mood <= max(usual, 0.0) - UNUSUAL:
            yield LOW, min(stretch, key=lambda moment: moment.valence)
        else:
            high = mood >= max(usual, 0.0) + UNUSUAL
            yield HIGH if high else None, max(stretch, key=lambda moment: moment.valence)


def _mood_by(
    stretches: Sequence[Sequence[Moment]], slot: Callable[[datetime], str]
) -> Iterator[Case]:
    for stretch, (mood, telling) in zip(stretches, _moods(stretches), strict=True):
        start = stretch[0].said_at
        yield Case(start.date(), start, (slot(start),), mood, (telling.message_id,))


def _topic_by(history: History, slot: Callable[[datetime], str]) -> Iterator[Case]:
    for conversation in history.conversations:
        start = conversation[0].said_at
        for moment in conversation:
            yield Case(start.date(), start, moment.topics, slot(start), (moment.message_id,))


def _with_sequel(history: History) -> Iterator[tuple[date, Moment, list[Moment]]]:
    for conversation in history.conversations:
        for index, moment in enumerate(conversation[:-1], 1):
            yield conversation[0].said_at.date(), moment, conversation[index : index + FOLLOWING]


def _falls(history: History) -> Iterator[Case]:
    """What is said in a low mood is its symptom, so only what is said before it counts."""
    for day, moment, sequel in _with_sequel(history):
        if moment.valence >= 0:
            outcome = FALL if _mood(sequel) <= -0.5 else None
            lowest = min(sequel, key=lambda later: later.valence)
            yield Case(day, moment.said_at, moment.topics, outcome, _ids(moment, lowest))


def _falls_next_day(history: History) -> Iterator[Case]:
    judged = zip(history.days.items(), _moods(list(history.days.values())), strict=True)
    for ((day, moments), (mood, _)), ((next_day, _), (next_mood, telling)) in pairwise(judged):
        if mood != LOW and next_day - day <= SOON:
            outcome = FALL if next_mood == LOW else None
            for moment in moments:
                yield Case(day, telling.said_at, moment.topics, outcome, _ids(moment, telling))


def _lifts(history: History) -> Iterator[Case]:
    for day, moment, (answer, *_) in _with_sequel(history):
        if moment.valence < 0 and moment.strategy:
            outcome = LIFT if answer.valence >= 0 else None
            yield Case(day, moment.said_at, (moment.strategy,), outcome, _ids(moment, answer))


def _plans(history: History) -> Iterator[Case]:
    """A plan is put off if the next word on it, on a later day, is an excuse or a new date."""
    pending: dict[str, tuple[Moment, Statement]] = {}
    for moment in history.moments:
        for statement in moment.statements:
            before = dict.fromkeys(pending.pop(t) for t in statement.topics if t in pending)
            for announced, plan in before:
                if (day := announced.said_at.date()) < (today := moment.said_at.date()):
                    outcome = PUT_OFF if _puts_off(statement, plan, today) else None
                    shared = set(plan.topics) & set(statement.topics)
                    yield Case(day, moment.said_at, shared, outcome, _ids(announced, moment))
            if statement.kind is Kind.PLAN or _POSTPONED.search(statement.text):
                pending |= dict.fromkeys(statement.topics, (moment, statement))
    for event in history.events:
        outcome = None if event.done else PUT_OFF
        yield Case(event.due_at.date(), event.due_at, (event.name.lower(),), outcome, ())


def _puts_off(statement: Statement, plan: Statement, today: date) -> bool:
    if _POSTPONED.search(statement.text):
        return True
    if statement.kind is not Kind.PLAN or statement.event is None:
        return False
    old, new = plan.event.at.date() if plan.event else date.min, statement.event.at.date()
    return old <= today <= new and old < new


def _ids(*moments: Moment) -> tuple[int, ...]:
    return tuple(moment.message_id for moment in moments)


CASES: dict[PatternKind, Callable[[History], Iterator[Case]]] = {
    PatternKind.WEEKDAY_MOOD: lambda history: _mood_by(list(history.days.values()), _weekday),
    PatternKind.HOUR_MOOD: lambda history: _mood_by(history.conversations, _part_of_day),
    PatternKind.TOPIC_WEEKDAY: lambda history: _topic_by(history, _weekday),
    PatternKind.TOPIC_HOUR: lambda history: _topic_by(history, _part_of_day),
    PatternKind.TOPIC_FALL: _falls,
    PatternKind.TOPIC_FALL_NEXT_DAY: _falls_next_day,
    PatternKind.STRATEGY_LIFT: _lifts,
    PatternKind.PLAN_PUT_OFF: _plans,
}
