"""JSON too large to load, handed to the standard parser one record at a time.

An event parser would do the walking, but yajl (behind ijson) turns half a surrogate pair into a
wrong character, names no line in its errors, and needs quadratic memory for deep nesting.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from pixie.errors import InvalidInput
from pixie.imports.source import MAX_RECORD, Document

MAX_VALUES = 4_000_000  # in one record; tiny values take far more memory than their characters

_CHUNK = 1 << 18
_LOOKAHEAD = 32  # a token this near the end of the buffer may have been cut off by it
_TOKEN = re.compile("[^ \t\r\n\0\ufeff]")
# NaN is how data frames write a missing value.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


class JsonStream:
    """A cursor. After each step of `fields` or `elements`, the caller consumes one value."""

    def __init__(self, file: IO[str]) -> None:
        self.line = 1
        self._file = file
        self._text = ""
        self._at = 0

    def peek(self) -> str:
        """Move to the next token and return its first character, or nothing at the end."""
        while not (token := _TOKEN.search(self._text, self._at)):
            if not self._fill():
                return ""
        self._move(token.start())
        return token[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                if not (self._cut_off(error) and self._fill()):
                    raise self._broken(error) from None
            else:
                if end + _LOOKAHEAD < len(self._text) or not self._fill():
                    self._move(end)
                    return value

    def fields(self) -> Iterator[str]:
        for _ in self._members("{", "}"):
            if self.peek() != '"':
                raise self._expected("a key in double quotes")
            key = self.value()
            self._take(":")
            yield key

    def elements(self) -> Iterator[None]:
        return self._members("[", "]")

    def values(self) -> Iterator[tuple[int, Any]]:
        """Yield the elements of the array at the cursor, each with the line it starts on."""
        for _ in self.elements():
            yield self.line, self.value()

    def skip(self, depth: int = 4) -> None:
        """Pass over a value, in pieces, as it may be larger than any record."""
        if depth and (opening := self.peek()) in ("{", "["):
            for _ in self.fields() if opening == "{" else self.elements():
                self.skip(depth - 1)
        else:
            self.value()

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._expected(repr(character))
        self._move(self._at + 1)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        """Read on. Doubling keeps the repeated attempts at a long record linear in all."""
        pending = len(self._text) - self._at
        if pending > MAX_RECORD:
            raise InvalidInput(
                f"line {self.line}: one record is longer than {MAX_RECORD:,} characters, "
                "which is the limit. Remove or split it."
            )
        more = self._file.read(max(_CHUNK, min(pending, MAX_RECORD - pending)))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
            _check_values(self._text, self.line)
        return bool(more)

    def _cut_off(self, error: Exception) -> bool:
        return isinstance(error, json.JSONDecodeError) and (
            error.msg.startswith("Unterminated") or error.pos + _LOOKAHEAD > len(self._text)
        )

    def _broken(self, error: Exception) -> InvalidInput:
        position = error.pos if isinstance(error, json.JSONDecodeError) else self._at
        return _not_json(self.line + self._text.count("\n", self._at, position), _cause(error))

    def _expected(self, what: str) -> InvalidInput:
        return _not_json(self.line, f"expecting {what}" if self.peek() else "the file ends early")


def records(document: Document) -> Iterator[tuple[int, Any]]:
    """Yield the lines of JSON Lines, or the elements of an array, each with its line number."""
    return _line_records(document) if is_json_lines(document.head()) else _spread_records(document)


def is_json_lines(head: str) -> bool:
    """Tell one object a line from one spread over many, even if the first line is cut short."""
    first, _, rest = head.partition("\n")
    open_ends = ("[", "},") if rest.startswith("{") else ("[", "{", ",", ":")
    return head.startswith("{") and not (rest and first.rstrip().endswith(open_ends))


def _line_records(document: Document) -> Iterator[tuple[int, Any]]:
    for number, line in document.lines():
        if line.strip():
            _check_values(line, number)
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                raise _not_json(number, _cause(error)) from None


def _spread_records(document: Document) -> Iterator[tuple[int, Any]]:
    with document.open() as file:
        stream = JsonStream(file)
        while opening := stream.peek():
            yield from stream.values() if opening == "[" else [(stream.line, stream.value())]


def _check_values(text: str, line: int) -> None:
    if len(text) > MAX_VALUES and sum(map(text.count, ",[{")) > MAX_VALUES:
        raise InvalidInput(
            f"line {line}: one record holds more than about {MAX_VALUES:,} values, "
            "which is the limit. Remove or split it."
        )


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return error.msg.removesuffix(" at").removesuffix(" starting").lower()
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _not_json(line: int, cause: str) -> InvalidInput:
    return InvalidInput(f"line {line}: not valid JSON ({cause}). Repair it, or export again.")
