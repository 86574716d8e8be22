"""A message as its file has it, and as it is handed on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pixie.ei.vocabulary import Role
from pixie.imports.report import Skip


@dataclass(frozen=True, slots=True)
class ImportedMessage:
    id: str  # unique in the export, and the same in every export that holds this message
    conversation: str
    role: Role
    name: str | None
    text: str
    said_at: datetime | None  # aware; None when neither the file nor the operator dates it
    labels: Mapping[str, Any] = field(default_factory=dict)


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


@dataclass(frozen=True, slots=True)
class Thread:
    """Messages in the order they were said, with a reason in place of each one left out."""

    entries: Iterable[Said | Skip]
    conversation: str | None = None
    began: datetime | None = None
