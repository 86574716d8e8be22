"""How the two actors have felt over time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby

from pixie.ei.vocabulary import Role
from pixie.ei.wheel import Group, group
from pixie.memory.statement import Subject
from pixie.store import moods
from pixie.store.moods import Tally
from pixie.turn.inputs import checked_count
from pixie.turn.part import Part

MOST_PERIODS = 100
MOST_EMOTIONS = 8
_EVER = 100_000  # days, which reach back before the earliest time that a message may have
_UNITS = {
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
}
_SIGNS = {Group.POSITIVE: 1, Group.NEUTRAL: 0, Group.NEGATIVE: -1}


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    valence: float  # mean arousal: above 0 for pleasant emotions, below for unpleasant ones
    emotion: str  # the most frequent
    messages: int


@dataclass(frozen=True, slots=True)
class Frequency:
    emotion: str
    group: Group
    share: float


@dataclass(frozen=True, slots=True)
class Course:
    periods: list[Period]
    emotions: list[Frequency]


@dataclass(frozen=True, slots=True)
class MoodView:
    unit: str  # the length of a period, from minute to year
    actors: dict[str, Course]


class Moods(Part):
    def mood(self, days: int = _EVER) -> MoodView:
        """Return the emotions in both actors' dated messages of the last days, by period."""
        since = datetime.now(UTC) - timedelta(days=checked_count(days, "The days", _EVER))
        with self._reading() as (db, pair):
            first, last = moods.span(db, pair.id, since) or (since, since)
            fitting = (name for name, unit in _UNITS.items() if last - first <= unit * MOST_PERIODS)
            unit = next(fitting, "year")
            tallies = moods.tallies(db, pair, since, unit)
        own = {Subject.of(role).value: [t for t in tallies if t.role == role] for role in Role}
        return MoodView(unit, {actor: _course(each) for actor, each in own.items()})


def _course(tallies: Sequence[Tally]) -> Course:
    counts: Counter[str] = Counter()
    for each in tallies:
        counts[each.emotion] += each.messages
    frequent = counts.most_common(MOST_EMOTIONS)
    return Course(
        [_period(list(same)) for _, same in groupby(tallies, lambda each: each.start)],
        [Frequency(name, group(name), round(n / counts.total(), 4)) for name, n in frequent],
    )


def _period(tallies: Sequence[Tally]) -> Period:
    count = sum(each.messages for each in tallies)
    valence = sum(_SIGNS[group(each.emotion)] * each.arousal for each in tallies) / count
    usual = max(tallies, key=lambda each: (each.messages, each.arousal))
    return Period(usual.start, round(valence, 4), usual.emotion, count)
