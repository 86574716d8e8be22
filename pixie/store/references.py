"""How documents and log rows refer to messages and memories: by the names of their fields.

Erasing finds them by these names, and restoring renumbers them.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

MESSAGE_FIELDS = frozenset({"message_id", "message_ids", "faded_messages"})
TURN_FIELDS = frozenset({"turn_id", "turn_ids"})  # as strings, these are the host's own ids
MARK_FIELDS = frozenset({"newest_message", "reflected_to"})  # "up to here"; it may be gone
MEMORY_FIELDS = frozenset({"node_id", "node_ids", "memory_id", "memory_ids", "superseded_by"})
# As single numbers, these are counts.
MEMORY_COLLECTIONS = frozenset(
    "sources targets pulled_by ratings created reinforced reactivated cooled cluster".split()
)


class Numbering:
    """New ids for old ones, in the same order."""

    def __init__(self, old: Iterable[int], new: Iterable[int]) -> None:
        self._old, self._new = array("q", old), array("q", new)

    def get(self, key: int) -> int:
        """What no longer exists gets a negative number, which no row of any pair has."""
        place = bisect_right(self._old, key) - 1
        return self._new[place] if place >= 0 and self._old[place] == key else -abs(key)

    def require(self, key: int) -> int:
        if (new := self.get(key)) <= 0:
            raise LookupError(key)
        return new

    def up_to(self, key: int) -> int:
        place = bisect_right(self._old, key)
        return self._new[place - 1] if place else 0


@dataclass(frozen=True, slots=True)
class Renumbering:
    messages: Numbering
    memories: Numbering

    def within(self, value: Any) -> Any:
        """Return a JSON value with every reference in it renumbered."""
        if isinstance(value, dict):
            return {name: self._field(name, item) for name, item in value.items()}
        return [self.within(item) for item in value] if isinstance(value, list) else value

    def _field(self, name: str, value: Any) -> Any:
        if name in MESSAGE_FIELDS:
            return renumbered(value, self.messages.get)
        if name in MARK_FIELDS:
            return renumbered(value, self.messages.up_to)
        if name in TURN_FIELDS:
            return renumbered(value, self.messages.get, spelled=False)
        if name in MEMORY_FIELDS or (name in MEMORY_COLLECTIONS and not isinstance(value, int)):
            return renumbered(value, self.memories.get)
        return self.within(value)


def renumbered(value: Any, new: Callable[[int], int], *, spelled: bool = True) -> Any:
    """Renumber an id, a list of ids or an object's keys. An id in a string stays in a string."""
    if isinstance(value, list):
        return [renumbered(item, new, spelled=spelled) for item in value]
    if isinstance(value, dict):
        return {renumbered(key, new): item for key, item in value.items()}
    if spelled and isinstance(value, str) and value.isdecimal():
        return str(new(int(value)))
    return new(value) if type(value) is int else value
