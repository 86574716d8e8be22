"""The two kinds of memory: short-term entries and long-term nodes."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.short_term import Standing, salience
from pixie.memory.statement import Statement
from pixie.memory.weights import Weight

RULES = "rules"  # `written_by` for whatever no language model wrote


class State(StrEnum):
    SHORT_TERM = "short_term"
    ACTIVE = "active"
    COLD = "cold"
    SUPERSEDED = "superseded"


@dataclass(frozen=True, slots=True, eq=False)
class Content:
    """What a memory says, and how its speaker felt. It is never rewritten."""

    statement: Statement
    observer: Role
    said_at: datetime
    labels: Labels
    written_by: str = RULES
    impulse: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    id: int
    content: Content
    created_at: datetime
    standing: Standing

    @property
    def salience(self) -> float:
        return salience(self.standing.rating, self.standing.count)


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A node has the id of the entry that created it, so no entry can create two."""

    id: int
    content: Content
    weight: Weight
    message_ids: tuple[int, ...]
    last_said_at: datetime
    state: State = State.ACTIVE
    superseded_by: int | None = None
    sources: tuple[int, ...] = ()  # the nodes that an inference rests on

    def is_active(self, now: datetime) -> bool:
        """Go by the weight too, so that nothing depends on when the nightly run came by."""
        return self.state is State.ACTIVE and now <= self.weight.cold_at
