"""A message as its file has it, and as it is handed on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.report import Skip
from pixie.text.clean import MAX_TEXT, clean

TOO_LONG = f"a message is longer than {MAX_TEXT:,} characters, which is the limit. Shorten it."


@dataclass(frozen=True, slots=True)
class ImportedMessage:
    id: str  # unique in the export, and the same in every export that holds this message
    conversation: str
    role: Role
    name: str | None
    text: str
    said_at: datetime | None  # aware; None when neither the file nor the operator dates it
    labels: Mapping[str, Any] = field(default_factory=dict)  # checked, and spelled canonically


@dataclass(slots=True)
class Said:
    """What a reader found. Whatever the file does not give is None."""

    role: Role
    text: str
    time: datetime | None = None  # naive when the file names no zone
    id: str | None = None
    name: str | None = None
    conversation: str | None = None
    labels: Mapping[str, Any] = field(default_factory=dict)
    line: int = 0

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT:
            raise InvalidInput(TOO_LONG)
        self.text = clean(self.text)

    def unless_empty(self, reason: Skip = Skip.EMPTY) -> "Said | Skip":
        return self if self.text.strip() else reason


Entry = Said | Skip


@dataclass(frozen=True, slots=True)
class Thread:
    """Messages in the order they were said, with a reason in place of each one left out."""

    entries: Iterable[Entry]
    conversation: str | None = None
    began: datetime | None = None
