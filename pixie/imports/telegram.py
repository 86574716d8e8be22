"""Telegram Desktop's export, of one chat or of a whole account."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.fields import Record, as_record, identifier, located, optional, within_limit
from pixie.imports.json_stream import JsonStream
from pixie.imports.message import Entry, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.speakers import cast, guess, listing, pick
from pixie.imports.times import time_in

_MEDIA = {"photo", "file", "media_type", "poll", "location_information", "contact_information"}


@dataclass(eq=False, slots=True)
class _Chat:
    position: int
    about: Record = field(default_factory=dict)  # complete only when its messages have been read
    speakers: dict[str, str] = field(default_factory=dict)
    size: int = 0

    @property
    def key(self) -> str:
        return identifier(self.about, "id", "name") or str(self.position)

    @property
    def name(self) -> str:
        return identifier(self.about, "name", "type") or self.key


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    chats = _survey(document)
    if not chats:
        return
    chat = _choose(chats, options)
    roles = cast(chat.speakers, options, report)
    report.skip(Skip.OTHER_CHAT, sum(other.size for other in chats if other is not chat))
    yield Thread(_entries(document, chat, roles), f"telegram:{chat.key}")


def _survey(document: Document) -> list[_Chat]:
    """Return the chats that have messages, with their speakers, the longest first."""
    chats: dict[int, _Chat] = {}
    for chat, line, message in _messages(document):
        chats[chat.position] = chat
        chat.size += 1
        with located(f"line {line}"):
            if (speaker := _speaker(as_record(message))) and message.get("type") != "service":
                known = chat.speakers.get(speaker, speaker)
                chat.speakers[speaker] = identifier(message, "from") or known
    return sorted(chats.values(), key=lambda chat: -chat.size)


def _choose(chats: list[_Chat], options: ImportOptions) -> _Chat:
    by_key = {chat.key: chat for chat in chats}
    names = {key: chat.name for key, chat in by_key.items()}
    if options.chat:
        return by_key[pick(names, options.chat, "--chat")]
    if len(chats) == 1:
        return chats[0]
    if key := guess(names, options.character_is or options.character):
        return by_key[key]
    raise InvalidInput(f"This is a whole account. Choose a chat with --chat: {listing(names)}.")


def _entries(document: Document, chosen: _Chat, roles: dict[str, Role]) -> Iterator[Entry]:
    prefix = f"telegram:{chosen.key}"
    for chat, line, message in _messages(document):
        if chat.position > chosen.position:
            return
        if chat.position == chosen.position:
            with located(f"line {line}"):
                yield _entry(message, roles, prefix)


def _entry(message: Record, roles: dict[str, Role], prefix: str) -> Entry:
    if message.get("type") == "service":
        return Skip.SYSTEM
    if "forwarded_from" in message:  # null when the origin's account is gone
        return Skip.FORWARDED
    if not (role := roles.get(_speaker(message) or "")):
        return Skip.OTHER_SPEAKER
    number = identifier(message, "id")  # unique only within its chat
    return Said(
        role,
        _text(message.get("text")) or _text(message.get("text_entities")),
        time_in(message, "date_unixtime", "date"),
        id=number and within_limit(f"{prefix}:{number}", '"id"'),
        name=identifier(message, "from"),
    ).unless_empty(Skip.EMPTY if _MEDIA.isdisjoint(message) else Skip.ATTACHMENT)


def _speaker(message: Record) -> str | None:
    speaker = identifier(message, "from_id", "from")
    return f"user{speaker}" if speaker and speaker.isdecimal() else speaker


def _text(value: Any) -> str:
    pieces = value if isinstance(value, list) else [value or ""]
    return "".join(p if isinstance(p, str) else optional(as_record(p), "text", "") for p in pieces)


def _messages(document: Document) -> Iterator[tuple[_Chat, int, Any]]:
    with document.open() as file:
        stream = JsonStream(file)
        positions = count()
        yield from _in_chat(stream, positions, is_top=True)
        if stream.peek():
            raise InvalidInput(f"line {stream.line}: text follows the export's end. Remove it.")


def _in_chat(
    stream: JsonStream, positions: Iterator[int], *, is_top: bool = False
) -> Iterator[tuple[_Chat, int, Any]]:
    chat = _Chat(next(positions))
    for key in stream.fields():
        if key == "messages":
            yield from ((chat, line, message) for line, message in stream.values())
        elif key in ("id", "name", "type"):
            chat.about[key] = stream.value()
        elif key in ("chats", "left_chats") and is_top:
            yield from _in_account(stream, positions)
        else:
            stream.skip()


def _in_account(stream: JsonStream, positions: Iterator[int]) -> Iterator[tuple[_Chat, int, Any]]:
    for key in stream.fields():
        if key == "list":
            for _ in stream.elements():
                yield from _in_chat(stream, positions)
        else:
            stream.skip()
