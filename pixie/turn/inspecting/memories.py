"""Looking through memories: how each one fades, and what it is connected to."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from pixie.ei.vocabulary import Role
from pixie.errors import NotFound
from pixie.memory.edges import Layer
from pixie.memory.graph import Edges
from pixie.memory.node import Entry, Node, State
from pixie.memory.statement import Kind
from pixie.memory.weights import COLD_BELOW
from pixie.store import browsing
from pixie.store.browsing import Memory, Order
from pixie.store.database import Db
from pixie.store.pairs import Pair
from pixie.turn.inputs import checked_text
from pixie.turn.inspecting.paging import MessagePage, message_page, pages_for, places_on
from pixie.turn.part import Part

LONGEST_SEARCH = 200
CURVE_STEPS = 24


@dataclass(frozen=True, slots=True)
class Presence:
    at: datetime
    share: float  # of the memory's full weight


@dataclass(frozen=True, slots=True)
class MemorySummary:
    id: int
    state: State
    text: str
    observer: Role
    kind: Kind
    count: int
    said_at: datetime  # most recently
    today: Presence
    curve: list[Presence]  # from its last reinforcement until it goes cold or expires


@dataclass(frozen=True, slots=True)
class MemoryPage:
    memories: list[MemorySummary]
    counts: dict[State, int]  # of all that match the search
    total: int  # of those in the state asked for
    pages: int


@dataclass(frozen=True, slots=True)
class Connection:
    id: int
    text: str
    layers: tuple[Layer, ...]
    strength: float


@dataclass(frozen=True, slots=True)
class MemoryDetail:
    memory: MemorySummary
    emotion: str
    topics: tuple[str, ...]
    written_by: str
    cold_below: float | None  # a short-term entry does not fade; it expires
    connections: list[Connection]
    inferred_from: list[MemorySummary] | None  # None for what somebody said
    superseded_by: MemorySummary | None


class Browsing(Part):
    def search_memories(
        self,
        query: str = "",
        state: State | None = None,
        order: Order = Order.NEWEST,
        page: int = 1,
    ) -> MemoryPage:
        """Return a page of the memories that hold every word of the query, in any case."""
        words = checked_text(query, "search", LONGEST_SEARCH).split() if query.strip() else []
        now = datetime.now(UTC)
        with self._reading() as (db, pair):
            counts = browsing.counts(db, pair.id, now, words)
            found = browsing.page(db, pair, now, words, state, order, places_on(page))
        total = counts[state] if state else sum(counts.values())
        return MemoryPage([_summary(each, now) for each in found], counts, total, pages_for(total))

    def memory(self, id: int) -> MemoryDetail:
        """Return one memory with its fading curve and its connections, strongest first."""
        now = datetime.now(UTC)
        with self._reading() as (db, pair):
            found = _required(db, pair, id)
            node = found if isinstance(found, Node) else None
            edges = browsing.edges_of(db, pair.id, id)
            sources, successor = (node.sources, node.superseded_by) if node else ((), None)
            near = browsing.by_ids(db, pair, [*edges, *sources, successor or id])
        return MemoryDetail(
            _summary(found, now),
            found.content.labels.emotion,
            found.content.statement.topics,
            found.content.written_by,
            COLD_BELOW if node else None,
            _connections(node, edges, near) if node else [],
            [_summary(near[key], now) for key in sources if key in near] if sources else None,
            _summary(near[successor], now) if successor in near else None,
        )

    def memory_messages(self, id: int, page: int = 1) -> MessagePage:
        """Return the messages that said a memory."""
        with self._reading() as (db, pair):
            found = _required(db, pair, id)
            first = found.content.statement.message_id
            ids = found.message_ids if isinstance(found, Node) else [first]
            return message_page(db, pair, ids, page)


def _required(db: Db, pair: Pair, key: int) -> Memory:
    if found := browsing.by_ids(db, pair, [key]).get(key):
        return found
    raise NotFound("This pair has no memory with that id. It may have expired or been forgotten.")


def _connections(node: Node, edges: Edges, near: Mapping[int, Memory]) -> list[Connection]:
    found = [
        Connection(
            key,
            other.content.statement.text,
            link.layers,
            round(link.strength(node.weight.absolute, other.weight.absolute), 4),
        )
        for key, link in edges.items()
        if isinstance(other := near.get(key), Node)
    ]
    return sorted(found, key=lambda each: -each.strength)


def _summary(memory: Memory, now: datetime) -> MemorySummary:
    content = memory.content
    if isinstance(memory, Entry):
        state, count, said_at = State.SHORT_TERM, memory.standing.count, content.said_at
        moments = [memory.created_at, memory.standing.expires_at]
    else:
        weight, faded = memory.weight, memory.state is State.ACTIVE and not memory.is_active(now)
        state, count = State.COLD if faded else memory.state, weight.count
        said_at, step = memory.last_said_at, (weight.cold_at - weight.since) / CURVE_STEPS
        moments = [weight.since + step * n for n in range(CURVE_STEPS + 1)]
    return MemorySummary(
        memory.id,
        state,
        content.statement.text,
        content.observer,
        content.statement.kind,
        count,
        said_at,
        _presence(memory, now),
        [_presence(memory, at) for at in moments],
    )


def _presence(memory: Memory, at: datetime) -> Presence:
    if isinstance(memory, Entry):
        return Presence(at, 1.0)
    return Presence(at, round(memory.weight.decayed(at) / memory.weight.absolute, 4))
