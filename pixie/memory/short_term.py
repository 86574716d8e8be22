"""Short-term memory: what is kept, for how long, and what is due for promotion."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from pixie.memory.weights import damp

USER_WEIGHT = 0.9
AROUSAL_BONUS = 0.3
REINFORCEMENT = 0.03
KEEP_FROM = 0.3
PROMOTE_FROM = 0.7
LIFETIMES = (
    (PROMOTE_FROM, timedelta(days=30)),
    (0.5, timedelta(days=14)),
    (KEEP_FROM, timedelta(days=7)),
)


def character_rating(
    rated: float, *, arousal: float, user_rating: float | None, goal_pull: float = 0.0
) -> float:
    """Rate what the character said. `user_rating` is None for its own impulse."""
    own = max(rated, goal_pull) * (1 + AROUSAL_BONUS * arousal)
    return round(min(1.0, max((user_rating or 0.0) * USER_WEIGHT, own)), 4)


def level(rating: float, count: int) -> float:
    """Return salience before damping: the scale on which all gates are compared."""
    return round(rating + REINFORCEMENT * (count - 1), 9)


def salience(rating: float, count: int) -> float:
    return damp(level(rating, count), 1)


@dataclass(slots=True, eq=False)
class Standing:
    """The part of an entry that changes."""

    rating: float
    topics: Sequence[str]
    count: int
    expires_at: datetime
    due_at: datetime | None = None
    due_salience: float | None = None  # frozen, so that a late promotion gives the same weight

    @classmethod
    def new(cls, rating: float, topics: Sequence[str], at: datetime) -> Self:
        standing = cls(rating, topics, 0, at)
        standing.reinforce(at)
        return standing

    def can_grow(self, at: datetime) -> bool:
        """Full salience ends reinforcement, or a daily subject would never leave the short term."""
        return at < self.expires_at and level(self.rating, self.count) < 1

    def reinforce(self, at: datetime) -> None:
        self.count += 1
        reached = level(self.rating, self.count)
        lifetime = next(lifetime for gate, lifetime in LIFETIMES if reached >= gate)
        self.expires_at = max(self.expires_at, at + lifetime)
        if self.due_at is None and reached >= PROMOTE_FROM:
            self.due_at, self.due_salience = at, salience(self.rating, self.count)


class ShortTerm:
    """The entries that new ones may reinforce, by topic."""

    def __init__(self, standings: Iterable[Standing]) -> None:
        self._by_topic: dict[str, list[Standing]] = defaultdict(list)
        self.reinforced: set[Standing] = set()
        for standing in standings:
            self._file(standing)

    def add(self, rating: float, topics: Sequence[str], at: datetime) -> Standing | None:
        """Admit an entry and reinforce those that share a topic, unless it is rated too low."""
        if rating < KEEP_FROM:
            return None
        for other in {other for topic in topics for other in self._by_topic[topic]}:
            if other.can_grow(at):
                other.reinforce(at)
                self.reinforced.add(other)
        standing = Standing.new(rating, topics, at)
        self._file(standing)
        return standing

    def _file(self, standing: Standing) -> None:
        for topic in standing.topics:
            self._by_topic[topic].append(standing)
