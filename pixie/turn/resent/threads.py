"""A pair's stored conversations, arranged for finding a resent history in them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from weakref import WeakKeyDictionary

from pixie.ei.vocabulary import Role
from pixie.store.amendments import Amendment, fingerprint
from pixie.turn.mind import Mind, Said
from pixie.turn.resent.lines import Line, Stored


@dataclass(slots=True, eq=False)
class Thread:
    """A conversation from the user's first message on."""

    conversation: str
    messages: list[Stored] = field(default_factory=list)

    def add(self, new: Stored) -> None:
        """An edit is stored last, but bears the time of the wording that it replaces."""
        at = len(self.messages)
        while at and _said_later(self.messages[at - 1], new):
            at -= 1
        if at or new.line.by_user:
            self.messages.insert(at, new)

    def place(self, message: Stored) -> int | None:
        places = reversed(range(len(self.messages)))
        return next((at for at in places if self.messages[at] is message), None)

    def surrounds(self, message: Stored, history: Sequence[Line], at: int) -> bool:
        """Whether a place in a history has a neighbour in common with this message."""
        if (place := self.place(message)) is None:
            return False
        if not place and not any(line.by_user for line in history[:at]):
            return True
        return any(
            0 <= place + step < len(self.messages)
            and 0 <= at + step < len(history)
            and self.messages[place + step].line.digest == history[at + step].digest
            for step in (-1, 1)
        )


def _said_later(one: Stored, other: Stored) -> bool:
    both = one.relayed and other.relayed
    return bool(both and one.said_at and other.said_at and one.said_at > other.said_at)


class Threads:
    def __init__(self, amendments: Sequence[Amendment] = ()) -> None:
        self._former: defaultdict[str, list[str]] = defaultdict(list)  # fingerprints, by id
        for each in amendments:
            self._former[each.external_id].append(each.replaced)
        self._corrected: dict[tuple[Role, str], tuple[Thread, Stored]] = {}
        self.named: dict[str, Thread] = {}
        self.begun_after: defaultdict[str, list[Thread]] = defaultdict(list)
        self._saying: defaultdict[int, list[tuple[Thread, Stored]]] = defaultdict(list)
        self.count = 0

    def add(self, said: Said) -> None:
        thread = self.named.setdefault(said.conversation, Thread(said.conversation))
        message = Stored(Line(said.role, said.text), said.external_id, said.said_at)
        thread.add(message)
        if thread.messages and thread.messages[0] is message and message.context:
            self.begun_after[message.context].append(thread)
        self._saying[message.line.digest].append((thread, message))
        for former in self._former.get(message.id, ()):
            self._corrected[said.role, former] = thread, message
        self.count += 1

    def as_corrected(self, history: Sequence[Line]) -> Sequence[Line]:
        """A front end goes on sending what the user has corrected in Pixie, which is no edit."""
        if not self._corrected:
            return history
        lines = list(history)
        for at, line in enumerate(history):
            if found := self._corrected.get((line.role, fingerprint(line.text))):
                thread, message = found
                if thread.surrounds(message, lines, at):  # elsewhere it is said anew
                    lines[at] = message.line
        return lines

    def saying(self, line: Line) -> list[tuple[Thread, Stored]]:
        """Return the messages with these words, oldest first."""
        return self._saying.get(line.digest, [])


_OF_MIND: WeakKeyDictionary[Mind, tuple[int, Threads]] = WeakKeyDictionary()


def threads_of(mind: Mind | None) -> Threads:
    """Within an epoch a mind only grows, so its threads are never stale."""
    if mind is None:
        return Threads()
    if mind not in _OF_MIND or _OF_MIND[mind][0] != mind.version.epoch:
        _OF_MIND[mind] = mind.version.epoch, Threads(mind.outlook.amendments)
    threads = _OF_MIND[mind][1]
    newest = list(islice(reversed(mind.said.values()), len(mind.said) - threads.count))
    for said in reversed(newest):
        threads.add(said)
    return threads
