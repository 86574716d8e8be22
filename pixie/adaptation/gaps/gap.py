"""A question that memory leaves open, and the material in which it is found."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from hashlib import blake2b

from pixie.memory.statement import Statement
from pixie.memory.thresholds import Thresholds
from pixie.regulation.surface import quotable
from pixie.text.reading import Vectors

QUOTE = 160


class GapKind(StrEnum):
    EVENT = "event"
    PERSON = "person"
    PLAN = "plan"
    CONTRADICTION = "contradiction"

    @property
    def source(self) -> str:
        """What the topics that stand for such gaps give as their source."""
        return f"gap:{self}"


SOURCES = {kind.source: kind for kind in GapKind}


@dataclass(frozen=True, slots=True)
class Gap:
    kind: GapKind
    key: str  # the same in every run, so that nothing is asked twice
    text: str  # an instruction to the character
    salience: float
    message_ids: tuple[int, ...]
    subject: str  # the words by which the matter is known when it comes up again
    open_since: datetime

    @property
    def id(self) -> str:
        """The key without its words, for the log."""
        return blake2b(self.key.encode(errors="surrogatepass"), digest_size=5).hexdigest()


@dataclass(frozen=True, slots=True, eq=False)
class Told:
    """A statement of the user's. `said_at` and the event's time are in the user's time zone."""

    statement: Statement
    said_at: datetime
    vector: Vectors

    @property
    def quote(self) -> str:
        return quotable(self.statement.text, QUOTE)

    @property
    def subject(self) -> str:
        return " ".join(sorted(self._words))[:QUOTE] or self.quote

    def shares_subject(self, other: "Told", thresholds: Thresholds) -> bool:
        """A shared word counts only if the meanings are not wholly apart."""
        cosine = float(self.vector @ other.vector)
        if cosine >= thresholds.edge:
            return True
        return thresholds.closeness(cosine) > 0.1 and not self._words.isdisjoint(other._words)

    @property
    def _words(self) -> set[str]:
        return {*self.statement.topics, *self.statement.entities}
