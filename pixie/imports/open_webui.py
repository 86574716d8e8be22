"""Open WebUI's chat export."""

import re
from collections.abc import Iterator
from typing import Any

from pixie.ei.vocabulary import Role
from pixie.imports.content import Words, role_of, words_in
from pixie.imports.fields import Record, as_record, child, identifier, optional
from pixie.imports.message import Entry, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.times import time_in
from pixie.imports.tree import Node, conversations, visible_branch

# An aborted reply leaves its element open.
_TYPED_DETAILS = re.compile(r"<details(?=\s)[^<>]*?\stype=.*?(?:</details>\s*|\Z)", re.DOTALL)


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    return conversations(document, _thread)


def _thread(item: Record) -> Thread:
    chat = child(item, "chat") or item
    history = child(chat, "history")
    if messages := child(history, "messages"):
        nodes = {key: _node({"id": key} | as_record(m)) for key, m in messages.items()}
        entries = visible_branch(nodes, identifier(history, "currentId"))
    else:
        entries = [_entry(as_record(m)) for m in optional(chat, "messages", list[Any]())]
    began = time_in(item, "created_at") or time_in(chat, "timestamp")
    return Thread(entries, identifier(item, "id") or identifier(chat, "id"), began)


def _node(message: Record) -> Node:
    return Node(identifier(message, "parentId"), time_in(message, "timestamp"), _entry(message))


def _entry(message: Record) -> Entry:
    role = role_of(message)
    if isinstance(role, Skip):
        return role
    words = words_in(message.get("content"))
    if role is Role.ASSISTANT:
        words = _without_details(words).without_thought()
    said = Said(role, words.text, time_in(message, "timestamp"), identifier(message, "id"))
    return said.unless_empty(Skip.ATTACHMENT if message.get("files") else words.otherwise)


def _without_details(words: Words) -> Words:
    text, removed = _TYPED_DETAILS.subn("", words.text)
    return Words(text.strip(), Skip.REASONING) if removed else words
