"""What a message is condensed to before it becomes a memory."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.text.periods import Precision as Precision
from pixie.text.reading import Reading, Vectors


class Subject(StrEnum):
    """Whom a statement is about, whoever said it."""

    USER = "user"
    CHARACTER = "character"
    OTHER = "other"

    @classmethod
    def of(cls, role: Role) -> "Subject":
        return cls.USER if role is Role.USER else cls.CHARACTER


class Kind(StrEnum):
    FACT = "fact"
    PREFERENCE = "preference"
    EVENT = "event"
    PLAN = "plan"  # announced, and no evidence that it was done
    FEELING = "feeling"
    INFERENCE = "inference"


@dataclass(frozen=True, slots=True)
class EventTime:
    at: datetime
    precision: Precision


@dataclass(frozen=True, slots=True)
class Names:
    """What the two actors are called in the conversation."""

    user: str
    character: str

    def of(self, role: Role) -> str:
        return self.user if role is Role.USER else self.character


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    """A stored message, embedded and perceived. `said_at` is in the user's time zone."""

    id: int
    role: Role
    said_at: datetime
    reading: Reading
    labels: Labels


@dataclass(frozen=True, slots=True)
class Statement:
    """One thing worth remembering. `rating` is the rater's value, from 0 to 1."""

    message_id: int
    text: str
    subject: Subject
    rating: float
    kind: Kind = Kind.FACT
    dimension: str = "context"
    topics: tuple[str, ...] = ()  # lower case and in a base form, so that equal topics are equal
    entities: tuple[str, ...] = ()
    event: EventTime | None = None
    quote: str | None = None  # the speaker's own words, where a model has reworded them
    # From the message's sentence vectors; None where the text was reworded and must be embedded.
    vector: Vectors | None = field(default=None, compare=False, repr=False)
