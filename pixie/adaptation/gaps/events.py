"""Announced events whose date has passed without news."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from pixie.adaptation.gaps.gap import Gap, GapKind, Told
from pixie.memory.statement import EventTime, Kind
from pixie.memory.thresholds import Thresholds
from pixie.text.languages import Language
from pixie.text.periods import Period, Precision, word_date
from pixie.text.phrases import Words

STALE_AFTER = timedelta(days=30)
TAKES = timedelta(hours=3)  # an event of which only the starting time is known

CALLED_OFF = re.compile(
    r"\b(?:cancell?ed|called (?:it )?off|postponed|rescheduled|pushed back|not happening|is off"
    r"|fell through|abgesagt|verschoben|verlegt|gestrichen|geplatzt|ausgefallen"
    r"|fällt (?:\w+ ){0,3}aus)\b",
    re.IGNORECASE,
)
_ASK = Words(
    "The user announced: “{quote}” Its date ({date}) has passed. Ask how it went.",
    "Dein Gegenüber hatte angekündigt: „{quote}“ Der Termin ({date}) ist vorbei. Frag, wie es war.",
)


class _Event(NamedTuple):
    told: Told
    period: Period


def without_news(
    told: Sequence[Told], now: datetime, language: Language, thresholds: Thresholds
) -> Iterator[Gap]:
    """`told` runs oldest first. An event that was announced twice is one gap, under the first."""
    seen: list[_Event] = []
    for index, each in enumerate(told):
        period = _announced(each)
        if not period or not period.end <= now <= period.end + STALE_AFTER:
            continue
        event = _Event(each, period)
        repeated = any(_same(event, earlier, thresholds) for earlier in seen)
        seen.append(event)
        if not repeated and not any(_is_news(later, event, thresholds) for later in told[index:]):
            yield _gap(event, language)


def period_of(event: EventTime) -> Period:
    period = Period.around(event.at, event.precision)
    timed = event.precision is Precision.MINUTE
    return period._replace(end=period.start + TAKES) if timed else period


def next_end(told: Sequence[Told], now: datetime) -> datetime | None:
    """Return when the next announced event will be over."""
    periods = filter(None, map(_announced, told))
    return min((period.end for period in periods if period.end > now), default=None)


def _announced(told: Told) -> Period | None:
    event = told.statement.event
    if told.statement.kind is not Kind.PLAN or event is None:
        return None
    period = period_of(event)
    return period if period.end > told.said_at else None


def _overlap(one: Period, other: Period) -> bool:
    return one.start < other.end and other.start < one.end


def _same(one: _Event, other: _Event, thresholds: Thresholds) -> bool:
    return _overlap(one.period, other.period) and one.told.shares_subject(other.told, thresholds)


def _is_news(later: Told, event: _Event, thresholds: Thresholds) -> bool:
    if later is event.told or not later.shares_subject(event.told, thresholds):
        return False
    if later.said_at >= event.period.end:
        return True
    if again := _announced(later):
        return not _overlap(again, event.period) and _has_moved(later, event, thresholds)
    # Before the day is over, "I'm nervous about it" is no news yet.
    happened = later.said_at >= event.period.start and later.statement.kind is Kind.EVENT
    return happened or bool(CALLED_OFF.search(later.statement.text))


def _has_moved(later: Told, event: _Event, thresholds: Thresholds) -> bool:
    """Tell the same event on a new date from another event on the same subject."""
    same_words = float(later.vector @ event.told.vector) >= thresholds.edge
    return same_words or bool(CALLED_OFF.search(later.statement.text))


def _gap(event: _Event, language: Language) -> Gap:
    statement, (start, end, precision) = event.told.statement, event.period
    date = word_date(start, language, precision, weekday=True)
    return Gap(
        GapKind.EVENT,
        f"event:{event.told.said_at.timestamp():.0f}:{start.date()}",
        _ASK.say(language, quote=event.told.quote, date=date),
        0.6 + 0.4 * statement.rating,
        (statement.message_id,),
        event.told.subject,
        end,
    )
