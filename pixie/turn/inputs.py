"""Checking what a host hands in, before anything is stored."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pixie.ei.given import GivenLabels, canonical_labels
from pixie.errors import InvalidInput
from pixie.store.pairs import PairKey
from pixie.text.clean import MAX_ID, clean

# Embedding takes about a second for every 25,000 characters, and a turn waits for it.
MAX_LIVE_TEXT = 250_000
CONVERSATION = "default"  # for a host that names none
MAX_HITS = 1000
_YEARS = range(1900, 2200)


def checked_text(text: object, what: str = "message", limit: int = MAX_LIVE_TEXT) -> str:
    if not isinstance(text, str):
        raise InvalidInput(f"The {what} must be a string, not {type(text).__name__}.")
    if len(text) > limit:
        raise InvalidInput(f"The {what} has {len(text):,} characters; the limit is {limit:,}.")
    if not (cleaned := clean(text)).strip():
        raise InvalidInput(f"The {what} is empty.")
    return cleaned


def checked_id(value: object, what: str, limit: int = MAX_ID) -> str:
    """An id is never cleaned: two different ones must not become the same."""
    text = str(value) if isinstance(value, int) and not isinstance(value, bool) else value
    if checked_text(text, what, limit) != text:
        raise InvalidInput(f"The {what} holds a character that cannot be stored, such as NUL.")
    return str(text)


def checked_pair(user: object, character: object) -> PairKey:
    return PairKey(checked_id(user, "user's id"), checked_id(character, "character's id"))


def checked_time(value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    except ValueError:
        moment = None
    if not isinstance(moment, datetime) or moment.year not in _YEARS:
        raise InvalidInput(
            f"A time must be a datetime or ISO 8601 text, from {_YEARS[0]} to {_YEARS[-1]}."
        )
    return moment


def checked_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InvalidInput(
            f"{name[:50]!r} is no time zone. Use a name such as Europe/Berlin."
        ) from None


def checked_count(value: object, what: str, most: int = MAX_HITS) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= most:
        raise InvalidInput(f"{what} must be a whole number from 1 to {most:,}.")
    return value


@dataclass(frozen=True, slots=True)
class Incoming:
    """A live message of either actor. A time without a zone is in the pair's."""

    id: str
    text: str
    said_at: datetime
    given: GivenLabels

    @classmethod
    def checked(cls, id: str, text: object, said_at: object, labels: object) -> Self:
        when = datetime.now(UTC) if said_at is None else checked_time(said_at)
        return cls(id, checked_text(text), when, canonical_labels(labels))
