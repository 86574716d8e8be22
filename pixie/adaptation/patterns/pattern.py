"""A pattern: when this is so, that follows more often than otherwise."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple


class PatternKind(StrEnum):
    """Named for the condition, then the outcome."""

    WEEKDAY_MOOD = "weekday_mood"
    HOUR_MOOD = "hour_mood"
    TOPIC_WEEKDAY = "topic_weekday"
    TOPIC_HOUR = "topic_hour"
    TOPIC_FALL = "topic_fall"  # in the same conversation
    TOPIC_FALL_NEXT_DAY = "topic_fall_next_day"
    STRATEGY_LIFT = "strategy_lift"
    PLAN_PUT_OFF = "plan_put_off"


class Verdict(StrEnum):
    OPEN = "open"  # too little has happened since it was found
    CONFIRMED = "confirmed"  # only these should be told to the user
    RETIRED = "retired"


class Tally(NamedTuple):
    """How often the outcome came with the condition, and how often it comes without."""

    hits: int
    cases: int
    base_rate: float


@dataclass(frozen=True, slots=True)
class Pattern:
    kind: PatternKind
    condition: str  # a weekday or a part of the day in English, a topic, or a strategy
    outcome: str
    evidence: Tally
    p_value: float  # already corrected for all that was tried
    message_ids: tuple[int, ...]
    days: tuple[date, ...]  # of the hits
    found_at: datetime
    companions: tuple[str, ...] = ()  # topics that come with the condition
    score: Tally | None = None  # what has happened since it was found
    verdict: Verdict = Verdict.OPEN

    @property
    def key(self) -> tuple[PatternKind, str, str]:
        return self.kind, self.condition, self.outcome
