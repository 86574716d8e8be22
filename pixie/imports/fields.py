"""Typed access to JSON from outside, with errors that say where the fault is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pixie.errors import InvalidInput
from pixie.text.clean import MAX_ID, clean

Record = dict[str, Any]
T = TypeVar("T", str, list[Any], Record)

_KINDS = {str: "a string", list: "a list", dict: "an object"}


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place in front of any complaint from inside."""
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{place}: {error}") from None


def as_record(value: Any) -> Record:
    if not isinstance(value, dict):
        raise InvalidInput("expected a JSON object, in curly braces.")
    return value


def optional(record: Record, key: str, empty: T) -> T:
    """Return a field of the same type as `empty`, which stands in when it is missing or null."""
    value = record.get(key)
    if value is None:
        return empty
    if not isinstance(value, type(empty)):
        raise InvalidInput(f'"{key}" must be {_KINDS[type(empty)]}.')
    return value


def child(record: Record, key: str) -> Record:
    return optional(record, key, Record())


def identifier(record: Record, *keys: str) -> str | None:
    """Return the first id or name that is given under one of the keys."""
    for key in keys:
        value = record.get(key)
        if isinstance(value, bool | list | dict):
            raise InvalidInput(f'"{key}" must be a string or a number.')
        if isinstance(value, float) and value.is_integer():  # a data frame writes 12 as 12.0
            value = int(value)
        if value is not None and (text := clean(str(value))).strip():
            return within_limit(text, f'"{key}"')
    return None


def within_limit(name: str, what: str) -> str:
    if len(name) > MAX_ID:
        raise InvalidInput(f"{what} is longer than {MAX_ID} characters, which is the limit.")
    return name


def shown(value: object) -> str:
    """Quote a value for an error: short, and with control characters escaped."""
    text = repr(value) if not isinstance(value, list | dict) else _KINDS[type(value)]
    return text if len(text) <= 60 else f"{text[:59]}…"
