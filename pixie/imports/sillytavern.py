"""SillyTavern's chat files."""

from collections.abc import Iterator
from datetime import datetime

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.content import Words
from pixie.imports.fields import Record, as_record, child, identifier, located, optional, shown
from pixie.imports.json_stream import records
from pixie.imports.message import Entry, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.speakers import guess, listing, pick
from pixie.imports.times import time_in

HEADER_KEYS = {"chat_metadata", "user_name", "character_name"}
_SYSTEM_NAMES = "System", "SillyTavern System"
_ATTACHED = "image", "file", "files", "media"


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    began, named = _header(document)
    character = _character(_character_names(document), named, options)
    if character:
        report.note(f"{shown(character)} is the character.")
    yield Thread((_unless_other(entry, character) for entry in _entries(document)), began=began)


def _header(document: Document) -> tuple[datetime | None, str | None]:
    line, first = next(records(document))
    with located(f"line {line}"):
        return time_in(first, "create_date"), identifier(first, "character_name")


def _character_names(document: Document) -> dict[str, str]:
    said = (entry for entry in _entries(document) if isinstance(entry, Said))
    return {s.name: s.name for s in said if s.name and s.role is Role.ASSISTANT}


def _character(names: dict[str, str], in_header: str | None, options: ImportOptions) -> str | None:
    """Return the only character, or choose one of a group."""
    if options.character_is and names:
        return pick(names, options.character_is, "--character-is")
    if len(names) <= 1:
        return next(iter(names), None)
    if character := guess(names, options.character) or guess(names, in_header):
        return character
    raise InvalidInput(
        f"This is a group chat. Say who is the character with --character-is: {listing(names)}."
    )


def _unless_other(entry: Entry, character: str | None) -> Entry:
    if character and isinstance(entry, Said) and entry.role is Role.ASSISTANT:
        return entry if entry.name in (character, None) else Skip.OTHER_SPEAKER
    return entry


def _entries(document: Document) -> Iterator[Entry]:
    for line, value in records(document):
        with located(f"line {line}"):
            record = as_record(value)
            if "mes" in record or HEADER_KEYS.isdisjoint(record):
                yield _entry(record)


def _entry(message: Record) -> Entry:
    extra = child(message, "extra")
    name = identifier(message, "name")
    if extra.get("tool_invocations"):
        return Skip.TOOL
    if extra.get("type") or (message.get("is_system") and name in _SYSTEM_NAMES):
        return Skip.SYSTEM
    role = Role.USER if message.get("is_user") in (True, "true") else Role.ASSISTANT
    words = _words(message, extra)
    if role is Role.ASSISTANT:
        words = words.without_thought()
    said = Said(role, words.text, time_in(message, "send_date"), name=name)
    return said.unless_empty(words.otherwise)


def _words(message: Record, extra: Record) -> Words:
    from_chub = isinstance(message.get("mes"), dict)
    text = optional(message["mes"], "message", "") if from_chub else optional(message, "mes", "")
    if any(extra.get(key) for key in _ATTACHED):
        return Words(text, Skip.ATTACHMENT)
    return Words(text, Skip.REASONING if extra.get("reasoning") else Skip.EMPTY)
