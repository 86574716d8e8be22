"""A pair's memories a page at a time, for people to look through."""

from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum

from pydantic import TypeAdapter

from pixie.memory.graph import Edges
from pixie.memory.node import Entry, Node, State
from pixie.store import entries, nodes
from pixie.store.database import Db, sql
from pixie.store.pairs import Pair

Memory = Node | Entry
_EDGES = TypeAdapter(Edges)


class Order(StrEnum):
    NEWEST = "newest"
    OLDEST = "oldest"
    MOST_REPEATED = "most_repeated"
    LONGEST_LASTING = "longest_lasting"


_SORTED = {
    Order.NEWEST: "said_at DESC, id DESC",
    Order.OLDEST: "said_at, id",
    Order.MOST_REPEATED: "count DESC, id DESC",
    Order.LONGEST_LASTING: "fades_at DESC, id DESC",
}
# A promoted entry is shown once, as its node.
_MATCHING = f"""(
    SELECT id, count, last_said_at AS said_at, cold_at AS fades_at, CASE
        WHEN state = '{State.ACTIVE}' AND cold_at < :now THEN '{State.COLD}' ELSE state END AS state
    FROM nodes WHERE pair_id = :pair AND text ~ ALL(CAST(:patterns AS text[]))
    UNION ALL
    SELECT x.id, count, m.said_at, expires_at, '{State.SHORT_TERM}'
    FROM entries x JOIN messages m ON m.id = x.message_id
    WHERE x.pair_id = :pair AND x.text ~ ALL(CAST(:patterns AS text[]))
        AND (expires_at > :now OR due_at IS NOT NULL AND NOT promoted)
        AND NOT EXISTS (SELECT FROM nodes WHERE id = x.id)
) memories"""


def _in_any_case(word: str) -> str:
    """Spell the cases out: in a database with the C locale, ILIKE knows no umlauts."""
    cases = ({c for c in (char, char.lower(), char.upper()) if len(c) == 1} for char in word)
    return "".join("[" + "".join(f"\\U{ord(c):08x}" for c in sorted(each)) + "]" for each in cases)


def _patterns(words: Sequence[str]) -> list[str]:
    return list({_in_any_case(word) for word in words})


def counts(db: Db, pair_id: int, now: datetime, words: Sequence[str] = ()) -> dict[State, int]:
    """Return how many memories in each state hold all of these words."""
    query = f"SELECT state, count(*) FROM {_MATCHING} GROUP BY state"
    rows = sql(db, query, pair=pair_id, now=now, patterns=_patterns(words))
    return dict.fromkeys(State, 0) | {State(state): count for state, count in rows}


def page(
    db: Db,
    pair: Pair,
    now: datetime,
    words: Sequence[str],
    state: State | None,
    order: Order,
    places: range,
) -> list[Memory]:
    query = f"""
        SELECT id FROM {_MATCHING} WHERE CAST(:state AS text) IS NULL OR state = :state
        ORDER BY {_SORTED[order]} OFFSET :offset LIMIT :limit
    """
    which = {"patterns": _patterns(words), "state": state and str(state)}
    rows = sql(db, query, pair=pair.id, now=now, offset=places.start, limit=len(places), **which)
    ids = list(rows.scalars())
    found = by_ids(db, pair, ids)
    return [found[key] for key in ids]


def by_ids(db: Db, pair: Pair, ids: Collection[int]) -> dict[int, Memory]:
    """Return the node with each id, or else the entry."""
    recent = entries.with_vectors(db, pair, "AND x.id = ANY(:ids)", ids=list(ids))
    found: list[Memory] = [*(entry for entry, _ in recent), *nodes.by_ids(db, pair, ids)]
    return {memory.id: memory for memory in found}


def edges_of(db: Db, pair_id: int, node_id: int) -> Edges:
    query = "SELECT CAST(targets AS text) FROM edges WHERE pair_id = :pair AND node_id = :node"
    return _EDGES.validate_json(sql(db, query, pair=pair_id, node=node_id).scalar() or "{}")
