"""Telling the user of a pattern that has proved itself and does them no good."""

from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import blake2b

from pixie.adaptation.patterns.cases import FALL, LOW, PUT_OFF
from pixie.adaptation.patterns.pattern import Pattern, PatternKind, Verdict
from pixie.adaptation.patterns.wording import describe
from pixie.regulation.topics import Kind, Topic, new_topic
from pixie.text.languages import Language
from pixie.text.periods import WEEKDAYS, Period, Precision
from pixie.text.phrases import Words

SOURCE = "patterns"
SALIENCE = 0.6
_TELL = Words(
    "Mention gently, as an observation and not as a cause, what has held for weeks. {pattern}",
    "Sprich behutsam an, was seit Wochen gilt, als Beobachtung und nicht als Ursache. {pattern}",
)


def warns(pattern: Pattern) -> bool:
    return pattern.verdict is Verdict.CONFIRMED and pattern.outcome in (LOW, FALL, PUT_OFF)


def warning(pattern: Pattern, language: Language, now: datetime) -> Topic:
    """`now` is in the user's time zone."""
    topic = new_topic(
        Kind.MESSAGE,
        pattern.condition,
        _TELL.say(language, pattern=describe(pattern, language)),
        SALIENCE,
        now,
        source=SOURCE,
        due_at=_in_good_time(pattern, now),
        message_ids=map(str, pattern.message_ids),
    )
    return replace(topic, id=blake2b(":".join(pattern.key).encode(), digest_size=5).hexdigest())


def _in_good_time(pattern: Pattern, now: datetime) -> datetime:
    """A low weekday is mentioned on the day before."""
    if pattern.kind is not PatternKind.WEEKDAY_MOOD:
        return now
    days = (WEEKDAYS[Language.ENGLISH].index(pattern.condition) - 1 - now.weekday()) % 7
    return Period.around(now, Precision.DAY).start + timedelta(days=days)
