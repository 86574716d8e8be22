"""A pair's messages, regrouped into replies with what came before and after each."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Cluster, Role, Signal, Strategy
from pixie.ei.wheel import sector
from pixie.regulation import surface
from pixie.text.words import words

END_READ = 3000  # characters
# A caption such as "[photo: a dog]" is the host's wording, not the speaker's.
_ATTACHMENT = re.compile(r"\[\w{1,20}: [^\[\]]*\]")


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    role: Role
    conversation: str
    text: str
    labels: Labels
    said_at: datetime
    cluster: Cluster | None = None  # of the live turn that a reply answered
    initiative: bool = False  # the character spoke unprompted
    given: Collection[str] = ("emotion", "strategy")  # the labels that are the host's own


@dataclass(frozen=True, slots=True)
class HostWarning:
    """An objection by one of the host's own steps, such as a fact check."""

    step: str
    reason: str
    at: datetime
    message_id: str | None = None  # the reply that it is about


@dataclass(eq=False)
class Speech:
    """Consecutive messages of one speaker in one conversation."""

    messages: list[Message]

    @cached_property
    def text(self) -> str:
        """What was said; of a very long text, the two ends, where habits show."""
        text = "\n".join(message.text for message in self.messages)
        if len(text) > 2 * END_READ:
            text = f"{text[:END_READ]}\n{text[-END_READ:]}"
        return _ATTACHMENT.sub("", text)

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @cached_property
    def length(self) -> int:
        return sum(len(message.text.split()) for message in self.messages)

    @cached_property
    def labels(self) -> Labels:
        """The labels of the message that says most."""
        return max(reversed(self.messages), key=lambda message: len(message.text)).labels

    @cached_property
    def signals(self) -> set[str]:
        return {signal for message in self.messages for signal in message.labels.signals}


@dataclass(eq=False)
class Reply(Speech):
    cluster: Cluster
    stimulus: Speech | None = None
    reaction: Speech | None = field(default=None, repr=False)

    @cached_property
    def strategy(self) -> Strategy | None:
        named = (message.labels.strategy for message in self.messages)
        return Strategy.lookup(self.labels.strategy or next(filter(None, named), None))

    @cached_property
    def sector(self) -> int | None:
        """The emotion's sector: 0 for none, and None where perception was unsure."""
        return (sector(self.labels.emotion) or 0) if self.labels.emotion_sure else None

    @cached_property
    def runs(self) -> set[surface.Run]:
        return set(surface.runs(self.words))

    @cached_property
    def given(self) -> set[str]:
        return {name for message in self.messages for name in message.given}

    @property
    def isolating(self) -> bool:
        return Signal.ISOLATING in self.signals

    @property
    def user(self) -> Labels | None:
        return self.stimulus.labels if self.stimulus else None

    @property
    def said_at(self) -> datetime:
        return self.messages[-1].said_at


def ids(replies: Iterable[Speech]) -> list[str]:
    return [message.id for reply in replies for message in reply.messages]


def replies_of(clustered: Iterable[tuple[Message, Cluster]]) -> list[Reply]:
    """Regroup messages, oldest first, each given with the cluster that held when it was said."""
    replies: list[Reply] = []
    latest: dict[str, Speech] = {}
    for message, cluster in clustered:
        before = latest.get(message.conversation)
        if before and before.messages[-1].role == message.role:
            before.messages.append(message)
        elif message.role == Role.ASSISTANT:
            replies.append(Reply([message], cluster, before))
            latest[message.conversation] = replies[-1]
        else:
            latest[message.conversation] = Speech([message])
            if isinstance(before, Reply):
                before.reaction = latest[message.conversation]
    return replies
