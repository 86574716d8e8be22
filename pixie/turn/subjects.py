"""What a pair's conversations have lately been about."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pixie.adaptation.drift import Drift
from pixie.adaptation.gist import Gist
from pixie.adaptation.modulations import MESSAGES
from pixie.adaptation.patterns.history import PAUSE
from pixie.ei.vocabulary import Role
from pixie.memory.thresholds import Thresholds
from pixie.store.messages import Message
from pixie.text.reading import Vectors

KEPT = 64
_PAUSE = PAUSE.total_seconds()


class Heard(NamedTuple):
    id: int
    conversation: str
    role: Role
    said_at: float
    gist: Gist

    @classmethod
    def of(cls, message: Message) -> "Heard":
        said = message.utterance
        gist = Gist.of(message.text, said.reading.vector, said.labels.signals)
        return cls(message.id, message.conversation, message.role, said.said_at.timestamp(), gist)


class Subjects:
    def __init__(self, heard: Sequence[Heard] = ()) -> None:
        self._heard = list(heard)
        # A message has no id until it is stored, so the last one is known by its vector.
        self._drift: tuple[Vectors, Drift] | None = None

    @property
    def nbytes(self) -> int:
        return sum(each.gist.vector.nbytes for each in self._heard)

    def take(self, batch: Sequence[Message]) -> None:
        """Add or replace messages, given in the order of their ids."""
        new = [Heard.of(m) for m in batch[-KEPT:] if m.reading and m.labels]
        if new and self._heard and new[0].id <= self._heard[-1].id:
            merged = {each.id: each for each in (*self._heard, *new)}
            self._heard, self._drift = [merged[key] for key in sorted(merged)], None
        else:
            self._heard += new
        del self._heard[:-KEPT]

    def before(self, key: int) -> "Subjects":
        return Subjects([each for each in self._heard if each.id < key])

    def situation(self, now: Heard) -> list[Heard]:
        """Return the user's messages that make up the situation, ending with this one."""
        users = (each for each in self._sitting(now) if each.role is Role.USER)
        return [*reversed(list(islice(users, MESSAGES - 1))), now]

    def drift(self, now: Heard, thresholds: Thresholds) -> Drift:
        """Go on from where the last call stopped, if that was in the same sitting."""
        drift, unseen = Drift(), []
        for each in self._sitting(now):
            if self._drift and each.gist.vector is self._drift[0]:
                drift = self._drift[1]
                break
            unseen.append(each)
        for each in (*reversed(unseen), now):
            drift = drift.after(each.role, each.gist, thresholds)
        self._drift = now.gist.vector, drift
        return drift

    def _sitting(self, now: Heard) -> Iterator[Heard]:
        """Yield the conversation backwards, up to its last long pause."""
        later = now.said_at
        for each in reversed(self._heard):
            if each.conversation == now.conversation:
                if abs(later - each.said_at) > _PAUSE:
                    return
                later = each.said_at
                yield each
