"""What goes into the index, and what comes out."""

from dataclasses import dataclass
from datetime import datetime

from pixie.ei.vocabulary import Role
from pixie.text.reading import Reading


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """A stored message. Within a conversation, keys grow in the order of speech."""

    key: int
    role: Role
    conversation: str
    said_at: datetime  # in the user's time zone
    text: str
    reading: Reading | None = None  # until it is embedded, only its words can find it


@dataclass(frozen=True, slots=True)
class Match:
    """A message that was found. Scores compare within one result only."""

    key: int
    score: float
    sentence: int | None  # the closest of `split_sentences(text)`, to quote a long message by
    answers: int | None  # the key of the question before it, if it was found through that
