"""What Pixie knows of a pair, for people and programs to read."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from pixie.ei.vocabulary import Role
from pixie.memory.node import Content, Entry, Node, State
from pixie.memory.profiles.material import Facet
from pixie.memory.statement import EventTime, Kind, Subject
from pixie.store import entries, messages, nodes
from pixie.store.profiles import PROFILES, StoredProfile
from pixie.turn.part import Part


@dataclass(frozen=True, slots=True)
class MemoryView:
    """A promoted entry and the node that it created share an id."""

    id: int
    state: State
    count: int
    message_ids: list[str]
    strength: float  # an entry's salience, or a node's weight today
    fades_at: datetime  # when an entry expires, or a node goes cold
    superseded_by: int | None
    text: str
    observer: Role
    subject: Subject
    kind: Kind
    topics: tuple[str, ...]
    entities: tuple[str, ...]
    event: EventTime | None
    emotion: str
    said_at: datetime
    written_by: str


@dataclass(frozen=True, slots=True)
class ProfileView:
    """Until there is material for a profile, its text is empty and nobody has written it."""

    text: str = ""
    written_by: str | None = None
    written_at: datetime | None = None
    message_ids: tuple[str, ...] = ()


class Views(Part):
    def memories(self) -> list[MemoryView]:
        """Return every long-term node, then every short-term entry."""
        now = datetime.now(UTC)
        with self._reading() as (db, pair):
            lasting, recent = nodes.every(db, pair), entries.live(db, pair, now)
            cited = {key for node in lasting for key in node.message_ids}
            cited.update(entry.content.statement.message_id for entry in recent)
            ids = messages.external_ids(db, pair.id, list(cited))
        return [*(_node(n, ids, now) for n in lasting), *(_entry(e, ids) for e in recent)]

    def profiles(self) -> dict[str, dict[str, ProfileView]]:
        with self._reading() as (db, pair):
            stored = {(each.observer, each.facet): each for each in PROFILES.load(db, pair.id)}
            cited = [key for each in stored.values() for key in each.message_ids]
            ids = messages.external_ids(db, pair.id, cited)
        return {
            Subject.of(role).value: {f.value: _profile(stored.get((role, f)), ids) for f in Facet}
            for role in Role
        }


def _profile(stored: StoredProfile | None, ids: Mapping[int, str]) -> ProfileView:
    if stored is None:
        return ProfileView()
    cited = tuple(ids[key] for key in stored.message_ids)
    return ProfileView(stored.text, stored.written_by, stored.written_at, cited)


_Said = tuple[
    str, Role, Subject, Kind, tuple[str, ...], tuple[str, ...], EventTime | None, str, datetime, str
]


def _said(content: Content) -> _Said:
    statement = content.statement
    return (
        statement.text,
        content.observer,
        statement.subject,
        statement.kind,
        statement.topics,
        statement.entities,
        statement.event,
        content.labels.emotion,
        content.said_at,
        content.written_by,
    )


def _node(node: Node, ids: Mapping[int, str], now: datetime) -> MemoryView:
    weight = node.weight
    faded = node.state is State.ACTIVE and not node.is_active(now)
    return MemoryView(
        node.id,
        State.COLD if faded else node.state,
        weight.count,
        [ids[key] for key in node.message_ids],
        round(weight.decayed(now), 4),
        weight.cold_at,
        node.superseded_by,
        *_said(node.content),
    )


def _entry(entry: Entry, ids: Mapping[int, str]) -> MemoryView:
    return MemoryView(
        entry.id,
        State.SHORT_TERM,
        entry.standing.count,
        [ids[entry.content.statement.message_id]],
        round(entry.salience, 4),
        entry.standing.expires_at,
        None,
        *_said(entry.content),
    )
