"""Stretches of the calendar, and their names in English and German."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, Self

from dateutil.relativedelta import relativedelta

from pixie.text.languages import Language

MONTHS = {
    Language.ENGLISH: "January February March April May June July August September October "
    "November December".split(),
    Language.GERMAN: "Januar Februar März April Mai Juni Juli August September Oktober "
    "November Dezember".split(),
}
WEEKDAYS = {
    Language.ENGLISH: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(),
    Language.GERMAN: "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag".split(),
}


class Precision(StrEnum):
    MINUTE = "minute"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    YEAR = "year"

    def times(self, count: int) -> relativedelta:
        return _LENGTHS[self] * count


_LENGTHS = {
    Precision.MINUTE: relativedelta(minutes=1),
    Precision.DAY: relativedelta(days=1),
    Precision.WEEK: relativedelta(weeks=1),
    Precision.MONTH: relativedelta(months=1),
    Precision.YEAR: relativedelta(years=1),
}


class Period(NamedTuple):
    """From `start` up to, but not including, `end`."""

    start: datetime
    end: datetime
    precision: Precision

    @classmethod
    def around(cls, moment: datetime, precision: Precision, shift: int = 0) -> Self:
        """Return the day, week, month or year of a moment, or the one `shift` of them later."""
        start = _floor(moment, precision) + precision.times(shift)
        return cls(start, start + precision.times(1), precision)


def _floor(moment: datetime, precision: Precision) -> datetime:
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0)
    match precision:
        case Precision.MINUTE:
            return moment.replace(second=0, microsecond=0)
        case Precision.DAY:
            return day
        case Precision.WEEK:
            return day - timedelta(days=day.weekday())
        case Precision.MONTH:
            return day.replace(day=1)
        case Precision.YEAR:
            return day.replace(month=1, day=1)


def word_date(
    at: datetime, language: Language, precision: Precision = Precision.DAY, *, weekday: bool = False
) -> str:
    """Return "8 May 2023" or "8. Mai 2023", saying no more than the precision knows."""
    german = language is Language.GERMAN
    month = f"{MONTHS[language][at.month - 1]} {at.year}"
    day = f"{at.day}{'.' if german else ''} {month}"
    if weekday and precision in (Precision.MINUTE, Precision.DAY):
        day = f"{WEEKDAYS[language][at.weekday()]}, {day}"
    return {
        Precision.MINUTE: f"{day}, {at:%H:%M}",
        Precision.DAY: day,
        Precision.WEEK: f"Woche vom {day}" if german else f"week of {day}",
        Precision.MONTH: month,
        Precision.YEAR: str(at.year),
    }[precision]
