"""Telling the formats apart by what a file holds."""

import re

from pixie.errors import InvalidInput
from pixie.imports import sillytavern, whatsapp
from pixie.imports.fields import Record
from pixie.imports.json_stream import JsonStream, is_json_lines
from pixie.imports.report import Format
from pixie.imports.source import Document

BACKUP_KEY = "pixie_export"
_JSON_START = re.compile(r"\{|\[\s*[\[{]")  # an iOS WhatsApp line starts with a bracket too
# The first row that shares a key with a file's first object decides.
_TELLING_KEYS = (
    ({"mes"}, Format.SILLYTAVERN),
    ({"role"}, Format.PIXIE),
    ({"mapping"}, Format.CHATGPT),
    ({"chat_messages"}, Format.CLAUDE),
    ({"chats"}, Format.TELEGRAM),
    ({"chat", "history", "models"}, Format.OPEN_WEBUI),
    ({"messages"}, Format.OPENAI),
    (sillytavern.HEADER_KEYS, Format.SILLYTAVERN),
    ({"content"}, Format.PIXIE),
)


def recognise(document: Document) -> Format | None:
    head = document.head()
    if not _JSON_START.match(head):
        return Format.WHATSAPP if whatsapp.looks_like(head) else None
    try:
        keys = first_keys(document)
    except InvalidInput:
        if is_json_lines(head):
            return Format.PIXIE  # whose reader names the broken line more exactly
        raise
    if BACKUP_KEY in keys:
        raise InvalidInput("This is Pixie's own backup of a pair. Import it alone and unpacked.")
    found = next((format for telling, format in _TELLING_KEYS if telling & keys), None)
    return Format.OPENAI if found is Format.PIXIE and head.startswith("[") else found


def first_keys(document: Document) -> set[str]:
    """Return the keys of the first object."""
    with document.open() as file:
        stream = JsonStream(file)
        for _ in range(2):
            if stream.peek() == "[":
                next(stream.elements(), None)
        if stream.peek() == "{":
            return _keys(stream)
        stream.value()
        return set()


def _keys(stream: JsonStream) -> set[str]:
    """Stop early in Telegram's export, one object of any size; a single chat counts as `chats`."""
    keys = set()
    for key in stream.fields():
        keys.add(key)
        if key == "chats" and stream.peek() == "{":
            break
        if key != "messages" or stream.peek() != "[":
            stream.value()
            continue
        for _, message in stream.values():
            if isinstance(message, dict) and _from_telegram(message):
                return keys | {"chats"}
    return keys


def _from_telegram(message: Record) -> bool:
    return "role" not in message and not {"date", "date_unixtime", "from_id"}.isdisjoint(message)
