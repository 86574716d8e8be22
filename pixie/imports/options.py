"""What the operator knows and a file may not say."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from enum import StrEnum


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"


@dataclass(frozen=True, slots=True)
class ImportOptions:
    """Each field is the command-line option of the same name."""

    user: str | None = None  # the pair's ids, tried as speakers' names before asking
    character: str | None = None
    user_is: str | None = None
    character_is: str | None = None
    timezone: tzinfo | None = None  # for times without a zone; UTC, with a note, if not given
    date: datetime | None = None  # for undated messages; may itself lack a zone
    date_order: DateOrder | None = None
    chat: str | None = None  # the name or id of one chat in a Telegram account
