"""A question that memory leaves open, and the material in which it is found."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pixie.memory.statement import Statement
from pixie.memory.thresholds import Thresholds
from pixie.regulation.surface import quotable
from pixie.text.reading import Vectors

QUOTE = 160


class GapKind(StrEnum):
    EVENT = "event"
    PERSON = "person"
    CONTRADICTION = "contradiction"


@dataclass(frozen=True, slots=True)
class Gap:
    kind: GapKind
    key: str  # the same in every run, so that nothing is asked twice
    text: str  # an instruction to the character
    salience: float
    message_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Told:
    """A statement of the user's. `said_at` and the event's time are in the user's time zone."""

    statement: Statement
    said_at: datetime
    vector: Vectors

    @property
    def quote(self) -> str:
        return quotable(self.statement.text, QUOTE)

    def shares_subject(self, other: "Told", thresholds: Thresholds) -> bool:
        """A shared word counts only if the meanings are not wholly apart."""
        cosine = float(self.vector @ other.vector)
        if cosine >= thresholds.edge:
            return True
        return thresholds.closeness(cosine) > 0.1 and not self._words.isdisjoint(other._words)

    @property
    def _words(self) -> set[str]:
        return {*self.statement.topics, *self.statement.entities}
