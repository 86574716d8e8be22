"""What the user has said lately, read again: its entries may long have expired."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from pixie.agents.run import Run
from pixie.ei.vocabulary import Role
from pixie.memory.extraction import extract
from pixie.memory.statement import Statement
from pixie.store import messages
from pixie.store.database import Db
from pixie.store.messages import Message

MESSAGES = 10_000  # a task is bounded
CONTEXT = 4


class Retold(NamedTuple):
    message: Message
    statements: list[Statement]
    reply: Message | None
    before: Message | None

    @property
    def quoted(self) -> list[Statement]:
        """The statements that hold no words of the message before, as a joined answer does."""
        return [one for one in self.statements if one.text in self.message.text]


def said_since(db: Db, run: Run, since: datetime) -> list[Message]:
    return messages.dated_since(db, run.pair, run.services.encoder.name, since, MESSAGES)


def retold(run: Run, said: Sequence[Message]) -> Iterator[Retold]:
    for at, message in enumerate(said):
        if message.role is Role.USER:
            before, after = (
                [other for other in near if other.conversation == message.conversation]
                for near in (said[max(0, at - CONTEXT) : at], said[at + 1 : at + 2])
            )
            found = extract(message.utterance, [m.utterance for m in before], run.pair.names)
            reply = next((m for m in after if m.role is Role.ASSISTANT), None)
            yield Retold(message, list(found), reply, before[-1] if before else None)
