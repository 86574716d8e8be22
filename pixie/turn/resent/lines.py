"""Messages as they are compared: by who said which words."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b
from uuid import uuid4

from rapidfuzz.fuzz import ratio

from pixie.ei.vocabulary import Role

OPENING = "opening"
DISTINCTIVE = 50  # characters, from which two chats hardly share a text by chance
_PREFIX = "relayed:"
_ALIKE = 70  # per cent
_COMPARED = 2000  # characters; the comparison is quadratic


class Line:
    __slots__ = ("digest", "role", "text")

    def __init__(self, role: Role, text: str) -> None:
        self.role = role
        self.text = text
        # Front ends tidy white space, which is no edit.
        self.digest = hash((role, text.encode().translate(None, b" \t\r\n")))

    @property
    def by_user(self) -> bool:
        return self.role is Role.USER

    def resembles(self, other: "Line") -> bool:
        return self.role is other.role and (
            ratio(self.text[:_COMPARED], other.text[:_COMPARED]) >= _ALIKE
        )


@dataclass(frozen=True, slots=True, eq=False)
class Stored:
    line: Line
    id: str
    said_at: datetime | None

    @property
    def relayed(self) -> bool:
        """Only these are ever erased: what was imported, or told by a host, stays."""
        return self.id.startswith(_PREFIX)

    @property
    def context(self) -> str | None:
        return self.id.split(":")[1] if self.relayed else None


def context_at(history: Sequence[Line], at: int) -> str:
    """Name what precedes a message. A character's greeting is the same in every chat."""
    before = history[max(at - 2, 0) : at]
    if not any(history[earlier].by_user for earlier in range(at)):
        return OPENING
    words = "".join("".join(line.text.split()) for line in before)
    return blake2b(words.encode(), digest_size=4).hexdigest()


def new_id(context: str = "") -> str:
    """The id keeps the context, by which a chat that Pixie joined midway is known again."""
    return f"{_PREFIX}{context}:{uuid4().hex[:16]}"
