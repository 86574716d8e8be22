"""What patterns are mined from, cut into days and conversations in the user's time zone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo
from operator import attrgetter

from pixie.ei.wheel import Group, group
from pixie.memory.statement import Statement

WINDOW = timedelta(weeks=26)
PAUSE = timedelta(hours=2)

_VALENCE = {Group.POSITIVE: 1, Group.NEUTRAL: 0, Group.NEGATIVE: -1}


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """One message of the user's, with what was extracted from it."""

    message_id: int
    said_at: datetime
    emotion: str
    statements: Sequence[Statement] = ()
    strategy: str | None = None  # of the character's reply to it

    @property
    def valence(self) -> int:
        return _VALENCE[group(self.emotion)]

    @property
    def topics(self) -> frozenset[str]:
        return frozenset(topic for statement in self.statements for topic in statement.topics)


@dataclass(frozen=True, slots=True)
class HostEvent:
    """Something that the host knows was planned for a time, and whether it was done."""

    name: str
    due_at: datetime
    done: bool


class History:
    """The half year before `now`.

    A conversation ends after two hours of silence, whatever id the host gave it, and belongs to
    the day on which it began.
    """

    def __init__(
        self,
        moments: Iterable[Moment],
        events: Iterable[HostEvent] = (),
        *,
        zone: tzinfo,
        now: datetime,
    ) -> None:
        self.now = now
        recent = (each for each in moments if now - WINDOW <= each.said_at <= now)
        self.moments = [
            replace(each, said_at=each.said_at.astimezone(zone))
            for each in sorted(recent, key=attrgetter("said_at"))
        ]
        self.events = [
            replace(each, due_at=each.due_at.astimezone(zone))
            for each in sorted(events, key=attrgetter("due_at"))
            if now - WINDOW <= each.due_at <= now
        ]
        self.conversations = _conversations(self.moments)
        self.days: dict[date, list[Moment]] = {}
        for conversation in self.conversations:
            self.days.setdefault(conversation[0].said_at.date(), []).extend(conversation)


def _conversations(moments: Sequence[Moment]) -> list[list[Moment]]:
    conversations: list[list[Moment]] = []
    for moment in moments:
        if not conversations or moment.said_at - conversations[-1][-1].said_at > PAUSE:
            conversations.append([])
        conversations[-1].append(moment)
    return conversations
