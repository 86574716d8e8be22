"""Dates in English and German text, counted from when the text was said."""

import re
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

from dateutil.relativedelta import relativedelta

from pixie.text.periods import MONTHS, WEEKDAYS, Period, Precision, word_date
from pixie.text.tense import Tense, tense_of

__all__ = ["DateMention", "Precision", "find_dates", "word_date"]

MAX_MENTIONS = 50  # of each form; a pasted calendar has more, and they say nothing new
_CONTEXT = 160  # characters on each side that may tell the tense
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class DateMention:
    """The time from `start` up to, but not including, `end`. `words` stand at `span`."""

    start: datetime
    end: datetime
    precision: Precision
    words: str
    span: tuple[int, int]


def _table(*rows: tuple[_T, str]) -> dict[str, _T]:
    return {word.replace("_", " "): value for value, words in rows for word in words.split()}


def _any(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_FULL_MONTHS = {
    name.lower(): number for names in MONTHS.values() for number, name in enumerate(names, 1)
} | {"maerz": 3, "jänner": 1}
_MONTHS = _FULL_MONTHS | {name[:3]: n for name, n in _FULL_MONTHS.items()} | {"sept": 9}
_WEEKDAYS = {
    name.lower(): number for names in WEEKDAYS.values() for number, name in enumerate(names)
} | _table((1, "tues"), (3, "thurs"), (4, "fri"), (5, "sonnabend"))
_SEASONS = _table(  # by their first month, in the northern hemisphere
    (3, "spring frühling frühjahr"), (6, "summer sommer"), (9, "autumn fall herbst"), (12, "winter")
)
_HOLIDAYS = _table(
    ((12, 25), "christmas weihnachten"),
    ((12, 24), "christmas_eve heiligabend"),
    ((12, 31), "silvester"),
    ((10, 31), "halloween"),
)
_NEAR_DAYS = _table(
    (-2, "day_before_yesterday vorgestern"),
    (-1, "yesterday last_night gestern letzte_nacht"),
    (0, "today tonight this_morning this_afternoon this_evening heute heut heute_morgen"),
    (1, "tomorrow tmrw morgen"),
    (2, "day_after_tomorrow übermorgen"),
)
_UNITS = _table(
    (Precision.DAY, "day days tag tage tagen"),
    (Precision.WEEK, "week weeks weekend weekends woche wochen wochenende"),
    (Precision.MONTH, "month months monat monate monaten monats"),
    (Precision.YEAR, "year years yr yrs jahr jahre jahren jahres"),
)
_COUNTS = _table(
    *enumerate(
        "a an one einem einer,two zwei,three drei,four vier,five fünf,six sechs,seven sieben,"
        "eight acht,nine neun,ten zehn,eleven elf,twelve zwölf".split(","),
        start=1,
    ),
    (20, "twenty zwanzig"),
)
_ROUGH_COUNTS = _table(
    (2, "a_couple a_couple_of couple couple_of"), (3, "a_few few several ein_paar einigen wenigen")
)
_SHIFTS = _table((-1, "last past this_past"), (0, "this"), (1, "next coming this_coming")) | {
    stem + ending: shift
    for stem, shift in _table(
        (-2, "vorletzt"), (-1, "letzt vergangen vorig"), (0, "dies"), (1, "nächst kommend"),
        (2, "übernächst"),
    ).items()
    for ending in ("e", "en", "er", "es", "em")
}  # fmt: skip
_SENTENCE_END = re.compile(r"(?<!\d)[.!?]\s|\n")


class _Found(NamedTuple):
    """A match of one form, and the moment from which it counts."""

    match: re.Match[str]
    now: datetime

    def part(self, name: str) -> str:
        return (self.match.groupdict().get(name) or "").lower()

    @property
    def tense(self) -> Tense:
        text, (start, end) = self.match.string, self.match.span()
        before = _SENTENCE_END.split(text[max(start - _CONTEXT, 0) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _CONTEXT])[0]
        if before.lower().endswith(("since ", "seit ", "seit dem ")):
            return Tense.PAST
        return tense_of(f"{before} {after}")

    @property
    def year(self) -> int | None:
        if digits := self.part("year"):
            return int(digits) if len(digits) == 4 else 2000 + int(digits)
        return self.now.year + _SHIFTS[shift] if (shift := self.part("years")) else None

    def day(self, year: int, month: int, day: int) -> Period:
        return Period.around(self.now.replace(year, month, day), Precision.DAY)

    def choose(self, periods: list[Period], unmarked: Tense = Tense.PRESENT) -> Period:
        """Pick among the returns of a weekday, month or season, which come in order."""
        shift = _SHIFTS.get(self.part("shift"))
        if shift and shift < 0:
            return [period for period in periods if period.end <= self.now][shift]
        if shift:
            return [period for period in periods if period.start > self.now][shift - 1]
        match self.tense or unmarked:
            case Tense.PAST:
                return [period for period in periods if period.start <= self.now][-1]
            case Tense.FUTURE:
                return next(period for period in periods if period.end > self.now)
        return min(periods, key=lambda p: max(p.start - self.now, self.now - p.end))

    def yearly(self, in_year: Callable[[int], Period]) -> Period:
        if year := self.year:
            return in_year(year)
        return self.choose([in_year(self.now.year + offset) for offset in range(-3, 3)])

    def weekly(self, weekday: int, days: int) -> Period:
        first = Period.around(self.now, Precision.WEEK).start + timedelta(days=weekday)
        starts = [first + timedelta(weeks=offset) for offset in range(-2, 3)]
        periods = [Period(start, start + timedelta(days), Precision.DAY) for start in starts]
        if shift := self.part("weeks"):
            return periods[2 + _SHIFTS[shift]]
        # "I have an exam on Tuesday" looks ahead, though no verb says so.
        return self.choose(periods, unmarked=Tense.FUTURE)


def _calendar_day(found: _Found) -> Period:
    month = _MONTHS.get(found.part("month")) or int(found.part("month"))
    day = int(found.part("day"))
    if month > 12:  # written with slashes, and with the day first
        month, day = day, month
    return found.yearly(lambda year: found.day(year, month, day))


def _holiday(found: _Found) -> Period:
    return found.yearly(lambda year: found.day(year, *_HOLIDAYS[found.part("holiday")]))


def _months(found: _Found) -> Period:
    name = found.part("name")
    first, length = (_SEASONS[name], 3) if name in _SEASONS else (_MONTHS[name], 1)

    def in_year(year: int) -> Period:
        start = found.day(year, first, 1).start
        return Period(start, start + relativedelta(months=length), Precision.MONTH)

    return found.yearly(in_year)


def _year(found: _Found) -> Period:
    return Period.around(found.day(int(found.part("year")), 1, 1).start, Precision.YEAR)


def _near_day(found: _Found) -> Period:
    return Period.around(found.now, Precision.DAY, _NEAR_DAYS[found.part("near")])


def _weekday(found: _Found) -> Period:
    return found.weekly(_WEEKDAYS[found.part("weekday")], days=1)


def _weekend(found: _Found) -> Period:
    return found.weekly(5, days=2)


def _shifted(found: _Found) -> Period:
    return Period.around(found.now, _UNITS[found.part("unit")], _SHIFTS[found.part("shift")])


def _counted(found: _Found, direction: Tense) -> Period:
    words, unit = found.part("count"), _UNITS[found.part("unit")]
    count = _COUNTS.get(words) or _ROUGH_COUNTS.get(words) or int(words)
    period = Period.around(found.now, unit, direction * count)
    if words not in _ROUGH_COUNTS:
        return period
    coarser = Precision.WEEK if unit is Precision.DAY else unit
    return Period(period.start - unit.times(1), period.end + unit.times(1), coarser)


def _ago(found: _Found) -> Period:
    return _counted(found, Tense.PAST)


def _ahead(found: _Found) -> Period:
    if found.tense is Tense.PAST:
        raise ValueError('"I finished it in two days" is a duration')
    return _counted(found, Tense.FUTURE)


_SHIFT = _any(_SHIFTS)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_WHICH_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?P<years>{_SHIFT}) (?:year|jahr|jahres)))"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>{_any(_MONTHS)})"
_NAME = rf"(?P<name>{_any(_FULL_MONTHS | _SEASONS)})"
_UNIT = rf"(?P<unit>{_any(_UNITS)})"
_SPAN = rf"(?P<count>\d{{1,3}}|{_any(_COUNTS | _ROUGH_COUNTS)}) {_UNIT}"
_WEEKDAY = rf"(?P<weekday>{_any(_WEEKDAYS)})(?:abend|morgen|nachmittag|nacht)?"
_NO_HABIT = r"(?<!every )(?<!each )(?<!jeden )(?<!jedes )"
_NO_GREETING = r"(?<!guten )(?<!am )(?<!jeden )(?<!den )(?<!der )(?<!einen )(?<!schönen )"
_NO_IDIOM = r"(?!(?-i:[Tt]his may)|(?!last|next|this|past|coming)\w+ fall)"
_WITHIN = "in|im|since|seit|during|until|bis|of|early|late|mid|anfang|mitte|ende"


class _Form(NamedTuple):
    """A way of writing a date. It is only looked for where one of its cues stands."""

    cues: frozenset[str]
    pattern: re.Pattern[str]
    resolve: Callable[[_Found], Period]


def _form(cues: Iterable[str], pattern: str, resolve: Callable[[_Found], Period]) -> _Form:
    last_words = frozenset(cue.split()[-1] for cue in cues)
    return _Form(last_words, re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE), resolve)


_DIGIT = "0"
_WEEKDAY_CUES = [d + t for d in _WEEKDAYS for t in ("", "abend", "morgen", "nachmittag", "nacht")]
_WEEKEND_CUES = ("weekend", "wochenende")
_FORMS = (
    _form(_DIGIT, rf"{_YEAR}-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?:T[\d:]+Z?)?", _calendar_day),
    _form(_DIGIT, rf"{_DAY}\.(?P<month>[01]?\d)\.{_YEAR}", _calendar_day),
    _form(_DIGIT, rf"(?:am|vom|zum) {_DAY}\.(?P<month>[01]?\d)\.(?P<year>\d\d)?", _calendar_day),
    _form(_DIGIT, rf"(?P<month>[0-3]?\d)/{_DAY}/{_YEAR}", _calendar_day),
    _form(_MONTHS, rf"{_DAY}(?:\. ?| of | ){_MONTH}{_WHICH_YEAR}?", _calendar_day),
    _form(_MONTHS, rf"{_MONTH}\.? (?:the )?{_DAY}{_WHICH_YEAR}?", _calendar_day),
    _form(_MONTHS | _SEASONS, rf"(?P<name>{_any(_MONTHS | _SEASONS)}){_WHICH_YEAR}", _months),
    _form(_MONTHS | _SEASONS, rf"{_NO_IDIOM}(?P<shift>{_SHIFT}) {_NAME}", _months),
    _form(_FULL_MONTHS, rf"(?:{_WITHIN})[ -](?P<name>{_any(_FULL_MONTHS)})", _months),
    _form(_HOLIDAYS, rf"(?:(?P<shift>{_SHIFT})|on|at|for|an|zu) (?P<holiday>{_any(_HOLIDAYS)})"
          rf"{_WHICH_YEAR}?", _holiday),
    _form(_DIGIT, rf"(?:{_WITHIN}|from|year|jahr|von|ab|before|after|around) {_YEAR}", _year),
    _form(_DIGIT, rf"(?:(?<=ich )|(?<=bin )|(?<=habe )|(?<=wir )|^){_YEAR}(?! (?:euro|€))", _year),
    _form(_NEAR_DAYS, rf"{_NO_GREETING}(?P<near>{_any(_NEAR_DAYS)})", _near_day),
    _form(_WEEKDAY_CUES, rf"{_NO_HABIT}(?:(?P<shift>{_SHIFT}) )?{_WEEKDAY}", _weekday),
    _form(_WEEKDAY_CUES, rf"{_WEEKDAY} (?P<weeks>{_SHIFT}) (?:week|woche)", _weekday),
    _form(_WEEKDAY_CUES, rf"(?P<weeks>{_SHIFT}) (?:week|woche) (?:on |am )?{_WEEKDAY}", _weekday),
    _form(_WEEKEND_CUES, rf"(?:(?P<shift>{_SHIFT})|(?:over|at|on) the|am|übers) "
          r"(?:weekend|wochenende)", _weekend),
    _form(_UNITS, rf"(?P<shift>{_SHIFT}) (?P<unit>week|woche|month|monat|year|jahr)", _shifted),
    _form(["ago", "back"], rf"{_SPAN} (?:ago|back)", _ago),
    _form(_UNITS, rf"vor (?:etwa |ca\. |knapp |gut |über )?{_SPAN}", _ago),
    _form(_UNITS, rf"in (?:about |etwa )?{_SPAN}", _ahead),
)  # fmt: skip
_CUES = frozenset().union(*(form.cues for form in _FORMS))
# Bytes are translated far faster than characters. Every digit becomes the word "0".
_PUNCTUATION = string.punctuation.encode()
_PLAIN = bytes.maketrans(_PUNCTUATION + b"123456789", b" " * len(_PUNCTUATION) + b"0" * 9)
_WIDE_PUNCTUATION = re.compile(r"[^\w\x00-\x7f]")


def _cues_in(text: str) -> frozenset[str]:
    narrow = text if text.isascii() else _WIDE_PUNCTUATION.sub(" ", text)
    plain = narrow.lower().encode().translate(_PLAIN).decode()
    return _CUES.intersection(plain.replace(_DIGIT, f" {_DIGIT} ").split())


def _mentions(form: _Form, text: str, said_at: datetime) -> Iterable[DateMention]:
    for _, match in zip(range(MAX_MENTIONS), form.pattern.finditer(text), strict=False):
        try:
            period = form.resolve(_Found(match, said_at))
        except (ValueError, KeyError, OverflowError):
            continue  # it only looks like a date: "31 February", or a letter that folds oddly
        yield DateMention(*period, match.group(), match.span())


def find_dates(text: str, said_at: datetime) -> list[DateMention]:
    """Return the dates that a text names, in its order and in the time zone of `said_at`.

    Where the words leave it open ("on Tuesday", "in May"), the sentence's tense decides.
    """
    if not (cues := _cues_in(text)):
        return []
    forms = [form for form in _FORMS if not cues.isdisjoint(form.cues)]
    found = [mention for form in forms for mention in _mentions(form, text, said_at)]
    kept: list[DateMention] = []
    # "in May" and "May 2023" overlap: the reading that reaches furthest knows the most.
    for mention in sorted(found, key=lambda mention: (-mention.span[1], mention.span[0])):
        if not kept or mention.span[1] <= kept[-1].span[0]:
            kept.append(mention)
    return kept[::-1]
