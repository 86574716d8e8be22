"""Long-term nodes and their edges."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import insert

from pixie.memory.graph import Edges, Graph
from pixie.memory.node import Node, State
from pixie.memory.weights import Weight
from pixie.store import contents, tables
from pixie.store.database import Db, Record, sql, to_json
from pixie.store.pairs import Pair
from pixie.text.reading import Vectors

_SELECT = contents.select_from(
    "nodes", "x.state, raw, base, since, message_ids, last_said_at, superseded_by, sources"
)
_EDGES = TypeAdapter(Edges)


def _node(row: Record, pair: Pair) -> Node:
    return Node(
        row.id,
        contents.content(row, pair),
        Weight(row.raw, row._mapping["count"], row.base, row.since),
        tuple(row.message_ids),
        row.last_said_at.astimezone(pair.zone),
        State(row.state),
        row.superseded_by,
        tuple(row.sources),
    )


def catch_up(db: Db, pair: Pair, graph: Graph, since: int) -> list[Node]:
    """Bring a graph from the revision `since` to the present, and return the nodes that changed."""
    query = f"{_SELECT} AND x.revision > :since ORDER BY x.id"
    changed = []
    for row in sql(db, query, pair=pair.id, vectors=True, since=since):
        changed.append(_node(row, pair))
        graph.put(changed[-1], contents.vector(row))
    rewired = """
        SELECT node_id, CAST(targets AS text) FROM edges WHERE pair_id = :pair AND revision > :since
    """
    for key, targets in sql(db, rewired, pair=pair.id, since=since):
        graph.edges[key] = _EDGES.validate_json(targets)
    return changed


def active(db: Db, pair: Pair, now: datetime) -> list[tuple[Node, Vectors]]:
    """Inferences are left out, since nobody has said them."""
    query = f"{_SELECT} AND state = 'active' AND cold_at >= :now AND sources = '{{}}' ORDER BY x.id"
    rows = sql(db, query, pair=pair.id, vectors=True, now=now)
    return [(_node(row, pair), contents.vector(row)) for row in rows]


def every(db: Db, pair: Pair) -> list[Node]:
    rows = sql(db, f"{_SELECT} ORDER BY x.id", pair=pair.id, vectors=False)
    return [_node(row, pair) for row in rows]


def by_ids(db: Db, pair: Pair, ids: Collection[int]) -> list[Node]:
    query = f"{_SELECT} AND x.id = ANY(:ids) ORDER BY x.id"
    return [_node(row, pair) for row in sql(db, query, pair=pair.id, vectors=False, ids=list(ids))]


def told(db: Db, pair: Pair) -> list[tuple[Node, Vectors]]:
    """Return all that is remembered of the user's dated messages, faded or not."""
    query = f"{_SELECT} AND m.role = 'user' AND m.dated AND sources = '{{}}' ORDER BY x.id"
    rows = sql(db, query, pair=pair.id, vectors=True)
    return [(_node(row, pair), contents.vector(row)) for row in rows]


def unjudged(db: Db, pair_id: int) -> list[int]:
    """Return the nodes that no model has compared with the others, newest first."""
    query = "SELECT id FROM nodes WHERE pair_id = :pair AND NOT judged ORDER BY id DESC"
    return list(sql(db, query, pair=pair_id).scalars())


def set_judged(db: Db, ids: Collection[int], judged: bool) -> None:
    changed = "UPDATE nodes SET judged = :judged WHERE id = ANY(:ids)"
    sql(db, changed, ids=list(ids), judged=judged)


def resting_on(db: Db, pair: Pair, node_id: int) -> list[Node]:
    query = f"{_SELECT} AND :source = ANY(sources) ORDER BY x.id"
    return [_node(row, pair) for row in sql(db, query, pair=pair.id, vectors=False, source=node_id)]


def inferences(db: Db, pair: Pair) -> list[Node]:
    query = f"{_SELECT} AND sources <> '{{}}' ORDER BY x.id"
    return [_node(row, pair) for row in sql(db, query, pair=pair.id, vectors=False)]


def superseded(db: Db, pair: Pair) -> list[Node]:
    query = f"{_SELECT} AND state = 'superseded' AND sources = '{{}}' ORDER BY x.id"
    return [_node(row, pair) for row in sql(db, query, pair=pair.id, vectors=False)]


class Dormant(NamedTuple):
    """What a scan reads of a cold node; there may be tens of thousands."""

    id: int
    vector: Vectors
    topics: list[str]
    entities: list[str]
    message_id: int
    text: str
    quote: str | None
    cold_at: datetime


def cold(db: Db, pair_id: int, at: datetime) -> list[Dormant]:
    query = """
        SELECT id, vector_send(vector) AS vector, topics, entities, message_id, text, quote, cold_at
        FROM nodes
        WHERE pair_id = :pair AND state <> 'superseded' AND cold_at < :at AND sources = '{}'
    """
    rows = sql(db, query, pair=pair_id, at=at)
    found = (Dormant(row.id, contents.vector(row), *row[2:]) for row in rows)
    return sorted(found, key=lambda node: (node.message_id, node.id))


def _changing(node: Node, revision: int) -> dict[str, object]:
    weight = node.weight
    return {
        "id": node.id,
        "state": node.state.value,
        "raw": weight.raw,
        "count": weight.count,
        "base": weight.base,
        "since": weight.since,
        "cold_at": weight.cold_at,
        "message_ids": list(node.message_ids),
        "last_said_at": node.last_said_at,
        "superseded_by": node.superseded_by,
        "revision": revision,
    }


def add(
    db: Db, pair_id: int, graph: Graph, ids: Collection[int], embedder: str, revision: int
) -> None:
    rows = [
        contents.values(pair_id, key, graph.nodes[key].content, embedder)
        | _changing(graph.nodes[key], revision)
        | {"vector": graph.vectors[key], "sources": list(graph.nodes[key].sources)}
        for key in ids
    ]
    if rows:
        db.execute(insert(tables.nodes), rows)


def save(db: Db, changed: Collection[Node], revision: int) -> None:
    fields = "state, raw, count, base, since, cold_at, message_ids, last_said_at, superseded_by"
    saved = f"""
        UPDATE nodes SET ({fields}, revision) = (SELECT {fields}, revision FROM (SELECT new.*) row)
        FROM jsonb_populate_recordset(NULL::nodes, CAST(:rows AS jsonb)) new
        WHERE nodes.id = new.id
    """
    if changed:
        sql(db, saved, rows=to_json([_changing(node, revision) for node in changed]))


def save_edges(db: Db, pair_id: int, graph: Graph, ids: Collection[int], revision: int) -> None:
    saved = """
        INSERT INTO edges (node_id, pair_id, targets, revision)
        SELECT CAST(key AS bigint), :pair, value, :revision FROM jsonb_each(CAST(:rows AS jsonb))
        ON CONFLICT (node_id) DO UPDATE SET targets = excluded.targets, revision = :revision
    """
    rows = to_json({key: graph.edges[key] for key in ids})
    sql(db, saved, pair=pair_id, rows=rows, revision=revision)


def cooling(db: Db, pair_id: int, now: datetime, limit: int) -> list[int]:
    query = """
        SELECT id FROM nodes WHERE pair_id = :pair AND state = 'active' AND cold_at < :now
        LIMIT :limit
    """
    return list(sql(db, query, pair=pair_id, now=now, limit=limit).scalars())


def make_cold(db: Db, ids: Collection[int], revision: int) -> None:
    cooled = "UPDATE nodes SET state = 'cold', revision = :revision WHERE id = ANY(:ids)"
    sql(db, cooled, ids=list(ids), revision=revision)


def next_cooling(db: Db, pair_id: int) -> datetime | None:
    query = "SELECT min(cold_at) FROM nodes WHERE pair_id = :pair AND state = 'active'"
    return sql(db, query, pair=pair_id).scalar()
