"""Plain lists of messages: Pixie's own JSON Lines, and OpenAI's, which have fewer fields."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pixie.ei.given import canonical_labels
from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.content import Words, stated_role, words_in
from pixie.imports.fields import Record, as_record, identifier, located, optional
from pixie.imports.json_stream import records
from pixie.imports.message import Entry, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.times import time_in
from pixie.text.clean import clean_json


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    for whole, group in groupby(records(document), lambda item: _is_conversation(item[1])):
        if whole:
            yield from (_conversation(line, record) for line, record in group)
        else:
            yield Thread(_entry(record, line, f"line {line}") for line, record in group)


def _is_conversation(record: Any) -> bool:
    if isinstance(record, dict):
        return "messages" in record and "role" not in record
    return isinstance(record, list)


def _conversation(line: int, record: Record | list[Any]) -> Thread:
    with located(f"line {line}"):
        messages = record if isinstance(record, list) else optional(record, "messages", list[Any]())
    return Thread(_entry(m, line, f"line {line}, message {n}") for n, m in enumerate(messages, 1))


def _entry(value: Any, line: int, place: str) -> Entry:
    with located(place):
        record = as_record(value)
        role = stated_role(record)
        if isinstance(role, Skip):
            return role
        words = _words(record, role)
        return Said(
            role,
            words.text,
            time_in(record, "created_at"),
            id=identifier(record, "id"),
            name=identifier(record, "name"),
            conversation=identifier(record, "conversation"),
            labels=canonical_labels(clean_json(record.get("labels"))),
            line=line,
        ).unless_empty(words.otherwise)


def _words(record: Record, role: Role) -> Words:
    if not record.get("content"):
        if record.get("tool_calls") or record.get("function_call"):
            return Words("", Skip.TOOL)
        if record.get("reasoning_content"):
            return Words("", Skip.REASONING)
    if "content" not in record:
        raise InvalidInput('"content" is missing. It holds the text of the message.')
    words = words_in(record["content"])
    return words.without_thought() if role is Role.ASSISTANT else words
