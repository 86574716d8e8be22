"""How the character reacts, counted from the labels of what was said."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pixie.ei.vocabulary import Role
from pixie.regulation.behaviours import Behaviour, behaviour_of
from pixie.store.messages import Message


def exchanges(said: Sequence[Message]) -> Iterator[tuple[Message | None, Message]]:
    """Yield each message with the other actor's message that it directly follows, if any."""
    latest: dict[str, Message] = {}
    for message in said:
        before = latest.get(message.conversation)
        prompted = before and before.role is not message.role and not message.impulse
        yield before if prompted else None, message
        latest[message.conversation] = message


def counted_behaviours(said: Sequence[Message]) -> dict[Behaviour, list[int]]:
    """Return each behaviour with the replies that show it."""
    evidence: dict[Behaviour, list[int]] = defaultdict(list)
    for stimulus, reply in exchanges(said):
        if reply.role is not Role.ASSISTANT or not (stimulus and stimulus.labels and reply.labels):
            continue
        if behaviour := behaviour_of(stimulus.labels, reply.labels):
            evidence[behaviour].append(reply.id)
    return evidence
