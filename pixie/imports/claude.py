"""Claude's data export."""

import re
from collections.abc import Iterator
from typing import Any

from pixie.imports.content import Words, role_of, words_in
from pixie.imports.fields import Record, as_record, identifier, optional
from pixie.imports.message import Entry, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.times import time_in
from pixie.imports.tree import Node, conversations, visible_branch

_PARENT = "parent_message_uuid"
_UNSUPPORTED = re.compile(r"```\n?This block is not supported[^`\n]*\n?```\n*")


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    return conversations(document, _thread)


def _thread(conversation: Record) -> Thread:
    messages = list(map(as_record, optional(conversation, "chat_messages", list[Any]())))
    if any(message.get(_PARENT) for message in messages):
        leaf = identifier(conversation, "current_leaf_message_uuid")
        entries = visible_branch(_nodes(messages), leaf)
    else:
        entries = list(map(_entry, messages))
    began = time_in(conversation, "created_at", "updated_at")
    return Thread(entries, identifier(conversation, "uuid"), began)


def _nodes(messages: list[Record]) -> dict[str, Node]:
    """Link the messages. One from before parents were recorded follows the one above it."""
    nodes, previous = {}, None
    for position, message in enumerate(messages):
        key = identifier(message, "uuid") or f"#{position}"
        parent = identifier(message, _PARENT) if _PARENT in message else previous
        nodes[key] = Node(parent, time_in(message, "created_at"), _entry(message))
        previous = key
    return nodes


def _entry(message: Record) -> Entry:
    role = role_of(message, "sender")
    if isinstance(role, Skip):
        return role
    words = _words(message)
    text = _UNSUPPORTED.sub("", words.text).strip()
    attached = message.get("attachments") or message.get("files")
    said = Said(role, text, time_in(message, "created_at"), identifier(message, "uuid"))
    return said.unless_empty(Skip.ATTACHMENT if attached else words.otherwise)


def _words(message: Record) -> Words:
    words = words_in(message.get("content"))
    if words.text or words.otherwise is Skip.REASONING:  # the flat text would repeat the reasoning
        return words
    return Words(optional(message, "text", ""), words.otherwise)
