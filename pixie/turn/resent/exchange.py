"""One request of a front end: from its history to the prompt, and from the reply to the store."""

from collections.abc import Sequence
from datetime import UTC, datetime
from threading import Lock

from pixie.ei.vocabulary import Role
from pixie.turn.chat import Chat, Turn
from pixie.turn.resent.changes import Addition, Changes, changes, replies_in
from pixie.turn.resent.lines import Line, Stored, context_at, new_id
from pixie.turn.resent.threads import Threads, threads_of

# A retry can overtake the request that it repeats, and must see what that one stored.
_LOCKS = [Lock() for _ in range(256)]


class Exchange:
    """Call `listen`, then `replied` if a whole reply came, and `close` in any case."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._lock = _LOCKS[hash(chat.key) % len(_LOCKS)]
        self._stale: list[Stored] = []
        self._erased = False

    def listen(self, history: Sequence[Line]) -> Turn:
        """`history` ends with the user's message."""
        with self._lock:
            threads = self._threads()
            history = threads.as_corrected(history)
            found = changes(history, threads, datetime.now(UTC))
            self._stale = found.stale
            # A replaced reply stays until the new one has been written, which may fail. The
            # user's old words must not shape this prompt.
            if any(message.line.by_user for message in found.stale):
                self._erase()
            distinct = {line.digest: line for line in history}.values()
            shown = [message.id for line in distinct for _, message in threads.saying(line)]
            return self._store(history, found, shown + [message.id for message in self._stale])

    def earlier_replies(self, turn: Turn) -> list[Line]:
        with self._lock:
            return [message.line for message in self._replies(turn) or ()]

    def replied(self, turn: Turn, text: str) -> None:
        """Store a reply in place of the turn's earlier ones."""
        with self._lock:
            # Amid a conversation it may begin a branch. The next request shows whether it stood.
            if (earlier := self._replies(turn)) is None:
                return
            digest = Line(Role.ASSISTANT, text).digest
            if not any(message.line.digest == digest for message in earlier):
                self._chat.replied(turn.id, text, id=new_id())
            self._stale += [old for old in earlier if old.relayed and old.line.digest != digest]
            self._erase()

    def close(self) -> None:
        self._chat.path.services.markers.turn_ended(self._chat.key)
        with self._lock:
            self._erase()
            if self._erased:
                self._threads()  # Catch up now, while the user reads.

    def _threads(self) -> Threads:
        with self._chat.path.minds.open(self._chat.key) as mind:
            return threads_of(mind)

    def _replies(self, turn: Turn) -> list[Stored] | None:
        """None if the turn is no longer its conversation's last."""
        if (thread := self._threads().named.get(turn.conversation)) is None:
            return None
        latest = thread.messages[::-1]
        replies = replies_in(latest)
        return replies[::-1] if latest and latest[len(replies)].id == turn.id else None

    def _store(self, history: Sequence[Line], found: Changes, shown: list[str]) -> Turn:
        turns: list[Turn] = []
        for new in found.added:
            if not history[new.at].by_user:
                self._store_reply(history[new.at], new, turns, found.conversation)
                continue
            turn = self._chat.listen(
                history[new.at].text,
                id=new_id(context_at(history, new.at)),
                conversation=found.conversation,
                said_at=new.said_at,
                in_context=shown + [earlier.id for earlier in turns],
            )
            turns.append(turn)
        if known := found.repeated:
            return self._chat.listen(known.line.text, id=known.id, in_context=shown)
        return turns[-1]

    def _store_reply(
        self, line: Line, new: Addition, turns: Sequence[Turn], conversation: str
    ) -> None:
        with self._chat.path.minds.open(self._chat.key) as mind:
            still_stored = mind is not None and new.answers in mind.keys
        if asked := new.answers if still_stored else turns and turns[-1].id:
            self._chat.replied(asked, line.text, id=new_id(), said_at=new.said_at)
        else:
            self._chat.spoke(line.text, id=new_id(), conversation=conversation, said_at=new.said_at)

    def _erase(self) -> None:
        stale, self._stale = self._stale, []
        if stale:
            self._chat.data.forget_messages([message.id for message in stale])
            self._erased = True
