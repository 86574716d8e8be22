"""A resolution (Vorsatz): what it measures, how strong it is, and what happened to it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

WEAKEST = 0.05
STRONGEST = 0.95
ACTING_PLACES = 5
CHANGES_IN_FULL = 30


class Force(StrEnum):
    MONOTONY = "monotony"
    FEEDBACK = "feedback"
    GRAVITATION = "gravitation"
    HEALTH = "health"


class Dimension(StrEnum):
    STRATEGY = "strategy"
    EMOTION = "emotion"
    CLUSTER = "cluster"
    CLOSING_QUESTION = "closing_question"
    OPENING = "opening"
    PHRASE = "phrase"
    LENGTH = "length"
    COVERAGE = "coverage"
    QUALITY = "quality"
    CORE = "core"
    ISOLATION = "isolation"


class Category(StrEnum):
    EMOTION = "emotion"
    STRATEGY = "strategy"
    STYLE = "style"
    QUALITY = "quality"
    RELATIONSHIP = "relationship"


CATEGORIES = {
    Dimension.STRATEGY: Category.STRATEGY,
    Dimension.COVERAGE: Category.STRATEGY,
    Dimension.EMOTION: Category.EMOTION,
    Dimension.CLUSTER: Category.RELATIONSHIP,
    Dimension.ISOLATION: Category.RELATIONSHIP,
    Dimension.CLOSING_QUESTION: Category.STYLE,
    Dimension.OPENING: Category.STYLE,
    Dimension.PHRASE: Category.STYLE,
    Dimension.LENGTH: Category.STYLE,
    Dimension.CORE: Category.STYLE,
    Dimension.QUALITY: Category.QUALITY,
}


class Step(StrEnum):
    """What a change did. Every step after `OBJECTED` ends a resolution."""

    FORMED = "formed"
    STRENGTHENED = "strengthened"
    KEPT = "kept"
    WEAKENED = "weakened"
    ENCOURAGED = "encouraged"
    OBJECTED = "objected"
    RESOLVED = "resolved"
    REVERSED = "reversed"
    FADED = "faded"
    INEFFECTIVE = "ineffective"
    REJECTED = "rejected"  # by the user
    WITHDRAWN = "withdrawn"  # its force was switched off, or the core that it served changed
    ENDED = "ended"  # by the operator


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    """One thing that can be counted in replies."""

    force: Force
    dimension: Dimension
    value: str = ""  # the strategy, the sector, the words of an opening, a warning's reason...
    scope: str = ""  # feedback: the cluster; quality: the host's step
    quote: str = ""  # an opening or phrase as the character spelled it

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.force, self.dimension, self.value, self.scope


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding(Measure):
    """A measure, taken. `level` is a share of replies, or for feedback a lead in rating."""

    count: int
    total: int
    level: float
    alarm: bool
    message_ids: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, measure: Measure, ids: Iterable[str], count: int, total: int, level: float, alarm: bool
    ) -> Self:
        return cls(
            force=measure.force,
            dimension=measure.dimension,
            value=measure.value,
            scope=measure.scope,
            quote=measure.quote,
            count=count,
            total=total,
            level=round(level, 4),
            alarm=alarm,
            message_ids=tuple(ids),
        )


@dataclass(frozen=True, slots=True)
class Change:
    """A line of a resolution's history. It quotes nobody."""

    at: datetime
    step: Step
    strength: float
    level: float | None = None  # what an evaluation measured
    moved: bool = False  # whether the replies had changed in the intended direction
    message_id: str | None = None  # the user's message, for a correction

    @property
    def week(self) -> tuple[int, int]:
        return self.at.isocalendar()[:2]


@dataclass(frozen=True, slots=True, kw_only=True)
class Resolution(Measure):
    """`strength` is as of the last change; `strength_at` gives what is left of it."""

    id: str
    category: Category
    text: str
    reason: str
    strength: float
    active: bool = True
    baseline: Finding  # frozen at creation
    turns_analysed: int
    half_life_days: float = 14.0
    created_at: datetime
    evaluated_at: datetime | None = None
    reply_count: int  # the pair's replies when it was formed, last evaluated or ended
    history: tuple[Change, ...]
    relapses: int = 0  # how often its habit had been cured before, and came back
    in_core: bool = False  # it belongs to the material of the core profile
    message_ids: tuple[str, ...] = ()

    @property
    def ending(self) -> Step | None:
        """Why it is no longer active."""
        return None if self.active else self.history[-1].step

    @property
    def on_watch(self) -> bool:
        """Whether its alarm is gone, and it stays only because the habit came back before."""
        return bool(self.relapses) and self.history[-1].step is Step.WEAKENED

    def strength_at(self, now: datetime) -> float:
        """Fade from the last change, so that extra or missed runs make no difference."""
        if not self.active:
            return self.strength
        idle = max(now - self.history[-1].at, timedelta(0))
        left = round(self.strength * 0.5 ** (idle / timedelta(days=self.half_life_days)), 4)
        return max(float(left), WEAKEST) if self.force is Force.HEALTH else float(left)

    def changed(self, change: Change) -> Self:
        return replace(self, strength=change.strength, history=_thinned((*self.history, change)))

    def ended(self, change: Change, reply_count: int) -> Self:
        return replace(self.changed(change), active=False, reply_count=reply_count)


def _thinned(history: tuple[Change, ...]) -> tuple[Change, ...]:
    """Of older changes keep the first, objections and one a week, as every turn loads them."""
    older, recent = history[:-CHANGES_IN_FULL], history[-CHANGES_IN_FULL:]
    weekly = {change.week: change for change in older}
    notable = (Step.FORMED, Step.OBJECTED)
    return (*(c for c in older if c.step in notable or weekly[c.week] is c), *recent)


def acting(
    resolutions: Iterable[Resolution], now: datetime, cluster: str
) -> list[tuple[Resolution, float]]:
    """Return those that act in this cluster, with their strengths: health, then the strongest."""
    candidates = [
        (resolution, strength)
        for resolution in resolutions
        if resolution.active
        and (resolution.force is not Force.FEEDBACK or resolution.scope == cluster)
        and (strength := resolution.strength_at(now)) >= WEAKEST
    ]
    candidates.sort(key=lambda pair: (pair[0].force is not Force.HEALTH, -pair[1], pair[0].id))
    return candidates[:ACTING_PLACES]
