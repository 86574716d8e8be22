"""How firmly a long-term memory is anchored, and how present it is today."""

import math
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Self

CAP = 10.0
REINFORCEMENT = 0.1
HALF_LIFE = timedelta(days=90)
LONGEST_HALF_LIVES = 5
COLD_BELOW = 0.1  # of the absolute weight
REACTIVATED_AT = (1 + COLD_BELOW) / 2


def damp(value: float, cap: float) -> float:
    """Rise steeply at first and level off at `cap`."""
    return cap * math.sqrt(math.sin(min(value / cap, 1) * math.pi / 2))


@dataclass(frozen=True, slots=True)
class Weight:
    """Decay starts from `base` at `since`, never from its own last result.

    A repeated or missed run therefore cannot change how fast Pixie forgets.
    """

    raw: float
    count: int
    base: float
    since: datetime
    # Both follow from the fields above, and every turn reads them many times.
    absolute: float = field(init=False, compare=False)
    cold_at: datetime = field(init=False, compare=False)  # then it no longer comes to mind unasked

    def __post_init__(self) -> None:
        absolute = damp(self.raw, CAP)
        half_lives = math.log2(self.base / (COLD_BELOW * absolute))
        object.__setattr__(self, "absolute", absolute)
        object.__setattr__(self, "cold_at", self.since + self.half_life * half_lives)

    @classmethod
    def new(cls, salience: float, at: datetime) -> Self:
        return cls(salience, 1, damp(salience, CAP), at)

    @property
    def half_life(self) -> timedelta:
        """What comes up again fades more slowly."""
        return HALF_LIFE * min(self.count, LONGEST_HALF_LIVES)

    def decayed(self, now: datetime) -> float:
        """A clock that steps back counts as no time, so it strengthens nothing."""
        return self.base * math.pow(0.5, max(now - self.since, timedelta(0)) / self.half_life)

    def reinforced(self, at: datetime) -> "Weight":
        raw = self.raw + REINFORCEMENT
        return Weight(raw, self.count + 1, damp(raw, CAP), max(at, self.since))

    def half_reactivated(self, at: datetime) -> Self:
        return replace(self, base=REACTIVATED_AT * self.absolute, since=max(at, self.since))
