"""The spellings of a time in JSON exports."""

import re
from datetime import UTC, datetime

from pixie.errors import InvalidInput
from pixie.imports.fields import Record, shown

_MILLISECONDS_ABOVE = 1e11
_YEARS = range(1900, 3000)
_UNIX = re.compile(r"0|\d{9,}(\.\d+)?")  # eight digits are an ISO date
_AT_SIGN = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@(\d\d?)h ?(\d\d?)m ?(\d\d?)s(?: ?(\d{1,3})ms)?")


def time_in(record: Record, *keys: str) -> datetime | None:
    """Return the first time given under one of the keys; naive if it names no zone."""
    for key in keys:
        try:
            time = _parse(record.get(key))
        except (ValueError, OverflowError, OSError):
            raise InvalidInput(
                f'"{key}" is {shown(record[key])}, which Pixie cannot read as a time. '
                "Write it like 2025-03-04T21:05:00+01:00."
            ) from None
        if time:
            return time
    return None


def instant(time: datetime) -> float:
    """Return Unix seconds for comparing times, whatever zone the operator has given."""
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def _parse(value: object) -> datetime | None:
    if value is None:
        return None
    if isinstance(value, str):
        time = _from_text(value.strip())
    elif isinstance(value, int | float) and not isinstance(value, bool):
        time = _from_unix(value)
    else:
        raise ValueError
    if time and time.year not in _YEARS:
        raise ValueError
    return time


def _from_unix(value: float) -> datetime | None:
    seconds = value / 1000 if value > _MILLISECONDS_ABOVE else value
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def _from_text(text: str) -> datetime | None:
    if not text:
        return None
    if _UNIX.fullmatch(text):
        return _from_unix(float(text))
    if match := _AT_SIGN.fullmatch(text):
        year, month, day, hour, minute, second, milli = map(int, match.groups("0"))
        return datetime(year, month, day, hour, minute, second, milli * 1000)  # noqa: DTZ001
    if text[0].isalpha():
        return datetime.strptime(re.sub(r"\s(?=[AaPp][Mm]$)", "", text), "%B %d, %Y %I:%M%p")  # noqa: DTZ007
    return datetime.fromisoformat(text.upper().replace(" UTC", "Z"))
