"""Finding, in a message's own words, what a memory says."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from pixie.language.embedder import BUILT_IN
from pixie.memory.extraction import extract
from pixie.memory.statement import Statement
from pixie.store import embedding, messages
from pixie.store.database import Db
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.text.reading import Reading, Vectors, unit


@dataclass(frozen=True, slots=True)
class Wording:
    """It needs no encoder: a message's sentences have their vectors already."""

    pair: Pair
    message: Message
    reading: Reading  # by the embedder of the pair's memories

    @classmethod
    def of(cls, db: Db, pair: Pair, message_id: int) -> Self:
        (message,) = messages.by_ids(db, pair, [message_id], BUILT_IN.name)
        read = embedding.readings(db, pair.embedder.name, {message_id: message.text})
        return cls(pair, message, read[message_id])

    def closest(self, meaning: Vectors, before: Sequence[Message] = ()) -> Statement | None:
        """Return what the message says to the same effect as a memory, if anything."""
        context = [other.utterance for other in before]
        alike = {}
        for statement in extract(self.message.utterance, context, self.pair.names):
            vector = self._vector(statement)
            alike[float(vector @ meaning)] = replace(statement, vector=vector)
        close = max(alike, default=0.0) >= self.pair.embedder.thresholds.edge
        return alike[max(alike)] if close else None

    def span(self, text: str, meaning: Vectors) -> tuple[int, int]:
        """Return where the whole sentences that a memory was made from begin and end."""
        if text not in self.message.text:
            said, nearest = self.closest(meaning), int((self.reading.vectors @ meaning).argmax())
            text = said.text if said else self.reading.sentences[nearest]
        bounds = [bound for span in self._sentences_of(text).values() for bound in span]
        return min(bounds), max(bounds)

    def _vector(self, statement: Statement) -> Vectors:
        if self.pair.embedder.is_built_in and statement.vector is not None:
            return statement.vector
        places = list(self._sentences_of(statement.text)) or [0]  # an answer opens its message
        return unit(self.reading.vectors[places].sum(axis=0))

    def _sentences_of(self, text: str) -> dict[int, tuple[int, int]]:
        first, end, found = self.message.text.find(text), 0, {}
        for place, sentence in enumerate(self.reading.sentences if first >= 0 else ()):
            start = self.message.text.index(sentence, end)
            end = start + len(sentence)
            if start < first + len(text) and end > first:
                found[place] = start, end
        return found
