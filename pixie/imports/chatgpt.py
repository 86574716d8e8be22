"""ChatGPT's data export."""

import re
from collections.abc import Iterator
from typing import Any

from pixie.ei.vocabulary import Role
from pixie.imports.content import Words, role_of
from pixie.imports.fields import Record, as_record, child, identifier, optional
from pixie.imports.message import Entry, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.times import time_in
from pixie.imports.tree import Node, conversations, visible_branch

_SPOKEN = "text", "multimodal_text"
_UNSPOKEN = {
    "thoughts": Skip.REASONING,
    "reasoning_recap": Skip.REASONING,
    "code": Skip.TOOL,
    "execution_output": Skip.TOOL,
}
# Markers are fenced by private-use characters. An entity's marker stands in place of its name.
_ENTITY = re.compile(
    '\ue200(?:product_)?entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201'
)
_CITATION = re.compile(" ?(?:\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】)|[\ue200-\ue206]")


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    return conversations(document, _thread)


def _thread(conversation: Record) -> Thread:
    nodes = {key: _node(key, as_record(n)) for key, n in child(conversation, "mapping").items()}
    entries = visible_branch(nodes, identifier(conversation, "current_node"))
    if conversation.get("is_do_not_remember"):
        return Thread([Skip.NOT_TO_REMEMBER] * len(entries))
    name = identifier(conversation, "id", "conversation_id")
    return Thread(entries, name, time_in(conversation, "create_time", "update_time"))


def _node(key: str, node: Record) -> Node:
    message = child(node, "message")
    entry = _entry({"id": key} | message) if message else None
    return Node(identifier(node, "parent"), time_in(message, "create_time"), entry)


def _entry(message: Record) -> Entry:
    role = role_of(child(message, "author"))
    content = child(message, "content")
    kind = optional(content, "content_type", "text")
    if isinstance(role, Skip):
        return role
    if message.get("recipient") not in ("all", None):
        return Skip.TOOL
    if kind not in _SPOKEN:
        return _UNSPOKEN.get(kind, Skip.SYSTEM)
    if child(message, "metadata").get("is_visually_hidden_from_conversation"):
        return Skip.SYSTEM
    words = _words(optional(content, "parts", list[Any]()))
    text = _without_citations(words.text) if role is Role.ASSISTANT else words.text
    said = Said(role, text, time_in(message, "create_time"), identifier(message, "id"))
    return said.unless_empty(words.otherwise)


def _words(parts: list[Any]) -> Words:
    text = "\n".join(filter(None, map(_part_text, parts)))
    return Words(text, Skip.ATTACHMENT if any(isinstance(p, dict) for p in parts) else Skip.EMPTY)


def _part_text(part: Any) -> str:
    if isinstance(part, dict) and part.get("content_type") == "audio_transcription":
        return optional(part, "text", "")
    return part if isinstance(part, str) else ""


def _without_citations(text: str) -> str:
    return _CITATION.sub("", _ENTITY.sub(r"\1", text)).strip()
