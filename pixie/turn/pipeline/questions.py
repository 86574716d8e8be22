"""What a question to the log is asking for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from pixie.errors import InvalidInput
from pixie.store.jobs import Job
from pixie.text.dates import find_dates
from pixie.text.languages import Language, language_of
from pixie.text.reading import Vectors
from pixie.text.words import stems
from pixie.turn.decisions import Step

PERIODS = {"day": 1, "week": 7, "month": 30, "year": 365, "all": 36_500}
LATELY = timedelta(days=30)
UNDERSTOOD_FROM = 0.55


class Asking(Enum):
    LATEST = auto()
    STEPS = auto()
    WHY = auto()
    FEELINGS = auto()
    WARNINGS = auto()
    RESOLUTIONS = auto()
    MEMORY = auto()
    UNKNOWN = auto()


# The encoder is multilingual, so these serve for German too.
_EXAMPLES = {
    Asking.WHY: (
        "Why did you say that?",
        "Why?",
        "How did you come up with your last answer?",
        "Explain your reply.",
        "What made you react like that?",
    ),
    Asking.FEELINGS: (
        "How have you been feeling this week?",
        "What has your mood been like lately?",
        "How were you doing yesterday?",
        "emotions",
    ),
    Asking.WARNINGS: ("Were there any warnings or errors?", "Did anything go wrong?"),
    Asking.RESOLUTIONS: (
        "What are you trying to change about yourself?",
        "Have you noticed any habits of yours?",
        "What have you resolved to do?",
    ),
    Asking.MEMORY: ("What have you remembered lately?", "Have you forgotten anything?"),
}


@dataclass(frozen=True, slots=True)
class Question:
    asking: Asking
    since: datetime
    until: datetime
    language: Language
    steps: Sequence[str] = ()  # those that it names
    reporting: Sequence[str] = ()  # all that have ever reported
    only_warnings: bool = False


_OBJECTION = re.compile(r"object|warn|complain|einw[aä]nd|beanstand|bemängel", re.IGNORECASE)


def understand(
    query: str,
    period: str | None,
    reporting: Sequence[str],
    now: datetime,
    embed: Callable[[Sequence[str]], Vectors],
) -> Question:
    since, until = _period(query, period, now)
    language = language_of(query)
    if not query:
        return Question(Asking.LATEST, since, until, language)
    # Pixie's own steps have everyday names, so they count only when asked for alone.
    own = {*Step, *Job}
    said = set(stems(query, Language.ENGLISH))
    hosts = [
        s for s in reporting if s not in own and said >= set(stems(s, Language.ENGLISH) or [s])
    ]
    named = [query.strip().lower()] if query.strip().lower() in {*own, *reporting} else hosts
    asking = Asking.STEPS if named else _closest(query, embed)
    return Question(
        asking, since, until, language, named, reporting, bool(_OBJECTION.search(query))
    )


def _closest(query: str, embed: Callable[[Sequence[str]], Vectors]) -> Asking:
    examples = [(asking, text) for asking, texts in _EXAMPLES.items() for text in texts]
    vectors = embed([query, *(text for _, text in examples)])
    cosines = vectors[1:] @ vectors[0]
    return (
        examples[int(cosines.argmax())][0] if cosines.max() >= UNDERSTOOD_FROM else Asking.UNKNOWN
    )


def _period(query: str, period: str | None, now: datetime) -> tuple[datetime, datetime]:
    if period in PERIODS:
        return now - timedelta(days=PERIODS[period]), now
    if period and (days := re.fullmatch(r"(\d{1,4}) ?d(?:ays?)?", period)):
        return now - timedelta(days=int(days[1])), now
    if mentions := find_dates(period or query, now):
        found = mentions[0]
        # On a Monday, "this week" still means the last few days.
        ongoing = found.start <= now < found.end and found.end - found.start > timedelta(days=1)
        return (now - (found.end - found.start), now) if ongoing else (found.start, found.end)
    if period:
        raise InvalidInput(f"A period is one of {', '.join(PERIODS)}, or such as 14d or yesterday.")
    return now - (LATELY if query else timedelta(days=PERIODS["all"])), now
