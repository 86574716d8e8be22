"""A pair's latest messages, in the form in which the emotion rules read them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from pixie.ei.past import PastTurn
from pixie.ei.style import style_scores
from pixie.ei.vocabulary import Role
from pixie.store.messages import Message, Stance
from pixie.text.languages import Language, german_lead
from pixie.turn.subjects import Subjects

KEPT = 300
PAUSE = timedelta(days=2)
STYLED = 40  # enough for each actor's last five, even where one of them sends many in a row
LANGUAGE_FROM = 30
_TELLING = 400  # characters, which tell a message's language well enough


class _Kept(NamedTuple):
    message: Message
    turn: PastTurn
    german_lead: int
    said_at: float


class Recent:
    def __init__(self) -> None:
        self._kept: list[_Kept] = []
        self.subjects = Subjects()

    def take(self, batch: Sequence[Message]) -> None:
        """Add or replace messages, given in the order of their ids."""
        if not batch:
            return
        self.subjects.take(batch)
        batch = batch[-KEPT:]
        new = [_keep(m, styled=len(batch) - at <= STYLED) for at, m in enumerate(batch)]
        if self._kept and batch[0].id <= self._kept[-1].message.id:
            merged = {kept.message.id: kept for kept in (*self._kept, *new)}
            self._kept = [merged[key] for key in sorted(merged)]
        else:
            self._kept += new
        del self._kept[:-KEPT]

    def before(self, key: int) -> "Recent":
        earlier = Recent()
        earlier._kept = [kept for kept in self._kept if kept.message.id < key]
        earlier.subjects = self.subjects.before(key)
        return earlier

    def find(self, key: int) -> Message | None:
        return next((k.message for k in reversed(self._kept) if k.message.id == key), None)

    def turns(self, now: datetime) -> list[PastTurn]:
        """Return the turns since the last long pause: last month's joy is not today's mood."""
        start, later = len(self._kept), now.timestamp()
        while start and later - self._kept[start - 1].said_at < PAUSE.total_seconds():
            start -= 1
            later = self._kept[start].said_at
        return [kept.turn for kept in self._kept[start:]]

    @property
    def stance(self) -> Stance | None:
        return next((k.message.stance for k in reversed(self._kept) if k.message.stance), None)

    def last_reply(self, conversation: str) -> Message | None:
        said = (kept.message for kept in reversed(self._kept))
        return next(
            (m for m in said if m.role is Role.ASSISTANT and m.conversation == conversation), None
        )

    def language(self, text: str = "") -> Language:
        """One sentence in another language does not change the conversation's."""
        leads = [kept.german_lead for kept in self._kept[-LANGUAGE_FROM:]]
        lead = sum(leads) + _vote(text)
        return Language.GERMAN if lead > 0 else Language.ENGLISH


def _vote(text: str) -> int:
    return max(-2, min(2, german_lead(text[:_TELLING])))


def _keep(message: Message, *, styled: bool) -> _Kept:
    labels = message.labels
    turn = PastTurn(
        message.role,
        labels.emotion if labels else None,
        labels.arousal if labels else None,
        style_scores(message.text) if styled else None,
    )
    return _Kept(
        replace(message, reading=None),
        turn,
        _vote(message.text) if styled else 0,
        message.said_at.timestamp(),
    )
