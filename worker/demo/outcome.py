"""What came of a conversation, read back from the store."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from pixie.ei.vocabulary import Feeling, Role
from pixie.memory.node import State
from pixie.memory.statement import Names
from pixie.store import log, messages, pairs
from pixie.store.adaptation import RETURNS
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.turn.chat import Chat, Turn
from pixie.turn.regulating import ResolutionView
from pixie.turn.views import MemoryView, ProfileView

MESSAGES = 5000
_EVER = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True, slots=True)
class Outcome:
    names: Names
    moods: list[tuple[datetime, str]]  # the user's prevailing emotion, month by month
    lasting: list[MemoryView]
    cold: list[MemoryView]
    returned: list[tuple[MemoryView, Message]]  # each with a message that brought it back
    let_go: list[Message]  # held for some days, and never promoted
    profiles: dict[str, dict[str, ProfileView]]
    resolutions: list[ResolutionView]
    next_message: str
    turn: Turn


def outcome_of(chat: Chat, next_message: str | None) -> Outcome:
    """Without a next message, the user's last long one is said again."""
    nodes = {m.id: m for m in chat.views.memories() if m.state is not State.SHORT_TERM}
    with chat.path.services.database.snapshot() as db:
        pair = pairs.load(db, pairs.require(db, chat.key))
        said = messages.latest(db, pair, MESSAGES)
        returned = [
            (nodes[each.node_id], messages.by_ids(db, pair, each.message_ids)[0])
            for each in RETURNS.load(db, pair.id)
        ]
        cited = {key for node in nodes.values() for key in node.message_ids}
        let_go = [message for message in _faded(db, pair) if message.external_id not in cited]
    users = [message for message in said if message.role is Role.USER]
    repeated = max((users or said)[-5:], key=lambda message: len(message.text))
    text = next_message or repeated.text[:2000]
    active = [node for node in nodes.values() if node.state is State.ACTIVE]
    return Outcome(
        pair.names,
        _moods(users),
        sorted(active, key=lambda node: (-node.count, -node.strength)),
        [node for node in nodes.values() if node.state is State.COLD],
        returned,
        let_go,
        chat.views.profiles(),
        [resolution for resolution in chat.regulation.resolutions() if resolution.active],
        text,
        chat.listen(text, in_context=[] if next_message else [repeated.external_id]),
    )


def _faded(db: Db, pair: Pair) -> list[Message]:
    rows = log.read(db, pair.id, (_EVER, datetime.now(UTC)), 100, nodes=[Job.DECAY])
    return messages.by_ids(db, pair, [key for row in rows for key in row.content["faded_messages"]])


def _moods(said: Sequence[Message]) -> list[tuple[datetime, str]]:
    ordered = sorted(said, key=lambda message: message.said_at)
    months = (list(each) for _, each in groupby(ordered, key=lambda m: f"{m.said_at:%Y%m}"))
    return [(month[0].said_at, _prevailing(month)) for month in months]


def _prevailing(said: Sequence[Message]) -> str:
    weights: Counter[str] = Counter()
    for labels in (m.labels for m in said if m.labels and m.labels.emotion != Feeling.NEUTRAL):
        weights[labels.emotion] += round(100 * labels.arousal)
    return max(weights, key=weights.__getitem__, default=Feeling.NEUTRAL)
