"""What a resent history changes in what is stored. When in doubt, nothing is erased.

Earlier messages that Pixie lacks are not taken in: the user may have had them forgotten.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise, takewhile
from typing import NamedTuple
from uuid import uuid4

from pixie.turn.resent.alignment import Alignment, align
from pixie.turn.resent.lines import DISTINCTIVE, OPENING, Line, Stored
from pixie.turn.resent.threads import Threads

# Within this time the same first message is a regeneration; later it opens another chat.
SAME_SITTING = timedelta(hours=1)
_LONGEST_HELLO = 20  # characters
_MOST_IN_A_ROW = 5  # of the user's messages that one request can add


class Addition(NamedTuple):
    at: int  # its place in the history
    answers: str | None = None  # a stored message's id, unless it answers an earlier addition
    said_at: datetime | None = None


@dataclass(slots=True)
class Changes:
    conversation: str = field(default_factory=lambda: f"chat-{uuid4().hex[:12]}")
    stale: list[Stored] = field(default_factory=list)
    added: list[Addition] = field(default_factory=list)
    repeated: Stored | None = None  # the last message, if it is stored already


def changes(history: Sequence[Line], threads: Threads, now: datetime) -> Changes:
    """`history` ends with a message of the user."""
    found = align(history, threads)
    if found is None or _opens_another_chat(found, history, now):
        return Changes(added=_unanswered(history, 0, threads))
    sure = _is_sure(found, threads)
    result = _at_the_end(found, history, threads, sure=sure)
    for old, new in _edits(found, history) if sure else ():
        # An edit stays in its own conversation, which a branch has left.
        if result.conversation == found.thread.conversation and old.relayed:
            result.stale.append(old)
            result.added.insert(0, new)
    result.stale = [message for message in result.stale if message.relayed]
    return result


def replies_in(messages: Sequence[Stored]) -> list[Stored]:
    """Return those before the user's next message."""
    return list(takewhile(lambda message: not message.line.by_user, messages))


def _opens_another_chat(found: Alignment, history: Sequence[Line], now: datetime) -> bool:
    first = found.thread.messages[0]
    if (found.kept, found.sent, first.context) != (1, len(history), OPENING):
        return False
    went_on = len(replies_in(found.rest)) < len(found.rest)
    return went_on or first.said_at is None or now - first.said_at > SAME_SITTING


def _is_sure(found: Alignment, threads: Threads) -> bool:
    """Whether more is shared than two chats have in common by chance, as "Hi" and "Hello!"."""
    shared = {line.digest: line for line in found.shared}.values()
    if typed := sum(len(line.text) for line in shared if line.by_user):
        length = sum(len(line.text) for line in shared)
        return len(shared) > 2 or typed > _LONGEST_HELLO or length >= DISTINCTIVE
    return any(len(line.text) >= DISTINCTIVE and len(threads.saying(line)) == 1 for line in shared)


def _at_the_end(
    found: Alignment, history: Sequence[Line], threads: Threads, *, sure: bool
) -> Changes:
    conversation, rest = found.thread.conversation, found.rest
    if found.sent == len(history):
        return Changes(conversation, repeated=found.thread.messages[found.kept - 1])
    new = _unanswered(history, found.sent, threads)
    asked = _last_asked(found.thread.messages, found.kept)
    other = range(found.sent, min(_exchange_end(history, found.sent), new[0].at))
    if replies_in(rest) == rest:
        # Another reply stood, or none, or what the user saw of an aborted one.
        swiped = (rest or found.shared[0].by_user) and not history[found.sent].by_user
        stood = [Addition(at, asked) for at in other] if swiped else []
        return Changes(conversation, rest, stood + new)
    rewritten = _rewritten(rest, history[found.sent :], sure=sure)
    if rewritten == rest:
        return Changes(conversation, rest, [*map(Addition, other), *new])
    unknown = [Addition(at) for at in other if not threads.saying(history[at])]
    return Changes(stale=rewritten, added=unknown + new)


def _rewritten(rest: Sequence[Stored], sent: Sequence[Line], *, sure: bool) -> list[Stored]:
    """Return an edited message with its replies. What was said after them stays, as a branch."""
    if not (rest[0].line.by_user and sent[0].by_user):
        return []
    exchange = [rest[0], *replies_in(rest[1:])]
    was_the_last = len(exchange) == len(rest) and sum(line.by_user for line in sent) <= 2
    return exchange if (sure and was_the_last) or rest[0].line.resembles(sent[0]) else []


def _edits(found: Alignment, history: Sequence[Line]) -> Iterator[tuple[Stored, Addition]]:
    """Yield the messages that were reworded amid others that were not, latest first."""
    messages = found.thread.messages

    def edit(sent: int, kept: int) -> tuple[Stored, Addition]:
        return messages[kept], Addition(sent, _last_asked(messages, kept), messages[kept].said_at)

    for (sent, kept), (sent_before, kept_before) in pairwise(found.matches):
        if sent - sent_before == kept - kept_before:
            for back in range(1, sent - sent_before):
                if history[sent - back].role is messages[kept - back].line.role:
                    yield edit(sent - back, kept - back)
    sent, kept = found.matches[-1]
    if sent and kept:
        old, new = messages[kept - 1].line, history[sent - 1]
        if old.digest != new.digest and old.resembles(new):
            yield edit(sent - 1, kept - 1)


def _last_asked(messages: Sequence[Stored], before: int) -> str | None:
    earlier = (messages[at] for at in reversed(range(before)))
    return next((message.id for message in earlier if message.line.by_user), None)


def _exchange_end(history: Sequence[Line], start: int) -> int:
    return next((at for at in range(start + 1, len(history)) if history[at].by_user), len(history))


def _unanswered(history: Sequence[Line], start: int, threads: Threads) -> list[Addition]:
    """Among several, a long one that is known is a note that the front end adds every time."""
    latest = reversed(range(max(start, len(history) - _MOST_IN_A_ROW), len(history)))
    run = sorted(takewhile(lambda at: history[at].by_user, latest))
    fresh = [
        at for at in run if len(history[at].text) < DISTINCTIVE or not threads.saying(history[at])
    ]
    return [Addition(at) for at in fresh or run[-1:]]
