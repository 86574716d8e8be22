"""The line that starts a message: a date, a time, and usually a speaker."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from pixie.errors import InvalidInput
from pixie.imports.options import DateOrder
from pixie.imports.whatsapp.dates import Digits, read_date
from pixie.text.clean import MAX_ID

DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_UNMARKED = str.maketrans("\u00a0\u202f", "  ", DIRECTION_MARKS)

# Half-day marks, without their dots and spaces, and the hours at which each half starts.
_HALVES = {
    **dict.fromkeys("am vorm fm öö ص 上午 凌晨 早上 清晨 午前 오전 morgens vormittags".split(), 0),
    **dict.fromkeys("pm nachm em ös م 下午 中午 晚上 傍晚 午後 오후 mittags abends".split(), 12),
    "nachmittags": 12,
}
_NIGHT = "nachts"  # German phones use it on both sides of midnight
_WORD = r"[^\W\d_][^\W\d]{0,11}\.?(?:\s?[^\W\d]\.?)?"
_STAMP = re.compile(
    rf"""(?P<flag>[\u200e\u200f]{{0,3}})(?P<bracket>\[)?[\u200e\u200f]?
    (?P<a>\d{{1,4}})\u200f?[./-]\s?(?P<b>\d\d?)\u200f?[./-]\s?(?P<c>\d{{1,4}})\.?[,،]?\s
    (?:(?P<before>{_WORD})\s?)?
    (?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?
    (?:\s?(?P<after>{_WORD}))?
    (?(bracket)\]\s?|\s[-–]\s)""",
    re.VERBOSE,
)
_SPEAKER = re.compile(rf"(.{{1,{MAX_ID}}}?):(?: |$)")
# Android's notices quote what was changed, and the quotation may hold a colon.
_QUOTING = re.compile(r"\s(?:to|from|group|zu|in|von|Gruppe)\s[\"“„]")


@dataclass(slots=True)
class Heading:
    stamp: re.Match[str]
    speaker: str | None
    text: str

    @property
    def bracketed(self) -> bool:
        return bool(self.stamp["bracket"])

    @property
    def flagged(self) -> bool:
        """iOS puts a direction mark before the line of an attachment."""
        return self.bracketed and "\u200e" in self.stamp["flag"]

    @property
    def date(self) -> Digits:
        return self.stamp["a"], self.stamp["b"], self.stamp["c"]

    def time(self, order: DateOrder) -> datetime:
        stamp = self.stamp
        hour = _hour(int(stamp["hour"]), stamp["after"] or stamp["before"] or "")
        try:
            clock = time(hour, int(stamp["minute"]), int(stamp["second"] or 0))
        except ValueError:
            raise InvalidInput("there is no such time of day. Correct it.") from None
        return datetime.combine(read_date(self.date, order), clock)


def heading_of(line: str) -> Heading | None:
    if not (stamp := _STAMP.match(line)):
        return None
    named = _SPEAKER.match(line, stamp.end())
    if not named or _QUOTING.search(named[1]):
        return Heading(stamp, None, line[stamp.end() :])
    return Heading(stamp, named[1].translate(_UNMARKED).strip(), line[named.end() :])


def _hour(hour: int, mark: str) -> int:
    """Other words beside a time, such as "Uhr" or "klo", leave it on the 24-hour clock."""
    mark = "".join(filter(str.isalpha, mark)).lower()
    if mark == _NIGHT:
        return hour % 12 + (12 if 6 < hour < 12 else 0)
    return hour % 12 + _HALVES[mark] if mark in _HALVES and hour <= 12 else hour
