"""How memories that resemble the moment colour the character's emotion."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest
from operator import attrgetter

from pixie.ei.history import UNFELT, Felt
from pixie.ei.vocabulary import Feeling
from pixie.ei.wheel import clamp

MINIMUM_PULL = 0.40
STRONGEST = 2
NEAREST_LONG_TERM = 10
HALF_LIFE_DAYS = 180
SHORT_TERM_SOURCE = 0.8
LONG_TERM_SOURCE = 0.5


@dataclass(frozen=True, slots=True)
class EmotionalMemory:
    """A candidate. One with a cosine below 0.5 cannot pull at a weight of 1 or less.

    A short-term entry's weight is its salience, and its age runs from its creation. A long-term
    node's weight is the decayed one, and its age runs from its last reinforcement.
    """

    id: int
    emotion: str
    cosine: float  # with the turn's message
    age_days: float
    long_term: bool = False
    weight: float = 0.5
    arousal: float | None = None

    @property
    def pull(self) -> float:
        source = LONG_TERM_SOURCE if self.long_term else SHORT_TERM_SOURCE
        freshness: float = 0.5 ** (max(self.age_days, 0) / HALF_LIFE_DAYS)
        return self.cosine * self.weight * freshness * source


@dataclass(frozen=True, slots=True)
class Pull:
    memory: EmotionalMemory
    strength: float

    @property
    def felt(self) -> Felt:
        arousal = 0.5 if self.memory.arousal is None else clamp(self.memory.arousal)
        return Felt(
            Feeling.canonical(self.memory.emotion),
            min(0.5, self.strength * 0.6),
            min(1.0, arousal * self.strength),
        )


def strongest_pulls(memories: Iterable[EmotionalMemory]) -> tuple[Pull, ...]:
    """Return the two memories that pull hardest, if they pull hard enough."""
    felt = [memory for memory in memories if memory.emotion not in UNFELT]
    short_term = [memory for memory in felt if not memory.long_term]
    long_term = [memory for memory in felt if memory.long_term]
    pulls = [
        Pull(memory, round(pull, 3))
        for memory in short_term + nlargest(NEAREST_LONG_TERM, long_term, attrgetter("cosine"))
        if (pull := memory.pull) >= MINIMUM_PULL
    ]
    return tuple(nlargest(STRONGEST, pulls, attrgetter("strength")))
