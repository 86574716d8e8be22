"""Giving a pair's messages and memories the vectors of another embedder."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, literal, select
from sqlalchemy.dialects.postgresql import insert

from pixie.language.embedder import BUILT_IN, Embedder
from pixie.store import contents, pairs, tables, work
from pixie.store.database import Db, sql, sql_many, to_json
from pixie.store.jobs import Job
from pixie.store.readings import pack, unpack
from pixie.text.reading import Reading, Vectors

_STAGED = "s.message_id = x.message_id AND s.digest = md5(x.text) AND s.embedder = :embedder"
_OF_PAIR = "message_id IN (SELECT id FROM messages WHERE pair_id = :pair)"


class Text(NamedTuple):
    message_id: int
    text: str


def request_changes(db: Db, wanted: str, now: datetime) -> None:
    """Have every pair moved whose vectors are not from the embedder that is wanted."""
    query = "SELECT id FROM pairs WHERE coalesce(embedder ->> 'name', :built_in) <> :wanted"
    for pair_id in sql(db, query, built_in=BUILT_IN.name, wanted=wanted).scalars().all():
        work.force(db, [Job.REEMBED], pair_id, now)


def readings(db: Db, embedder: str, texts: Mapping[int, str]) -> dict[int, Reading]:
    """Return how an embedder has read these messages, as far as it has."""
    query = (
        "SELECT message_id, packed FROM readings WHERE message_id = ANY(:ids) AND embedder = :by"
    )
    rows = sql(db, query, ids=list(texts), by=embedder)
    return {key: unpack(texts[key], packed) for key, packed in rows}


def unread(db: Db, pair_id: int, embedder: str, limit: int) -> list[Text]:
    query = """
        SELECT id, text FROM messages m WHERE pair_id = :pair AND labels IS NOT NULL
            AND NOT EXISTS (SELECT FROM readings WHERE message_id = m.id AND embedder = :embedder)
        ORDER BY id LIMIT :limit
    """
    return [Text(*row) for row in sql(db, query, pair=pair_id, embedder=embedder, limit=limit)]


def save_readings(db: Db, embedder: str, read: Mapping[int, Reading]) -> None:
    stored = "INSERT INTO readings SELECT id, :embedder, :packed FROM messages WHERE id = :id"
    rows = [{"id": key, "embedder": embedder, "packed": pack(one)} for key, one in read.items()]
    sql_many(db, f"{stored} ON CONFLICT DO NOTHING", rows)


def announce(db: Db, pair_id: int, ids: Sequence[int]) -> None:
    """Have every process fetch these messages again."""
    stamped = "UPDATE messages SET revision = :revision WHERE id = ANY(:ids)"
    sql(db, stamped, ids=list(ids), revision=pairs.next_revision(db, pair_id))


def unstaged(db: Db, pair_id: int, embedder: str, limit: int) -> list[Text]:
    query = f"""
        SELECT DISTINCT message_id, text FROM (
            SELECT pair_id, message_id, text FROM entries UNION ALL
            SELECT pair_id, message_id, text FROM nodes) x
        WHERE pair_id = :pair AND NOT EXISTS (SELECT FROM staged_vectors s WHERE {_STAGED})
        LIMIT :limit
    """
    return [Text(*row) for row in sql(db, query, pair=pair_id, embedder=embedder, limit=limit)]


def stage(db: Db, embedder: str, texts: Sequence[Text], vectors: Vectors) -> None:
    staged, said = tables.staged_vectors, tables.messages
    for (message_id, text), vector in zip(texts, vectors, strict=True):
        values = literal(embedder), func.md5(text), literal(vector, staged.c.vector.type)
        row = select(said.c.id, *values).where(said.c.id == message_id)
        db.execute(insert(staged).from_select(staged.c.keys(), row).on_conflict_do_nothing())


def staged_for_nodes(db: Db, pair_id: int, embedder: str) -> dict[int, Vectors]:
    query = f"""
        SELECT x.id, vector_send(s.vector) AS vector
        FROM nodes x JOIN staged_vectors s ON {_STAGED} WHERE x.pair_id = :pair
    """
    return {row.id: contents.vector(row) for row in sql(db, query, pair=pair_id, embedder=embedder)}


def switch(db: Db, pair_id: int, embedder: Embedder, revision: int) -> None:
    """Put the staged vectors in force. The caller holds the mind, and has staged them all."""
    for table in ("entries", "nodes"):
        moved = f"""
            UPDATE {table} x SET embedder = s.embedder, vector = s.vector, revision = :revision
            FROM staged_vectors s WHERE x.pair_id = :pair AND {_STAGED}
        """
        sql(db, moved, pair=pair_id, embedder=embedder.name, revision=revision)
    drop_unused(db, pair_id, embedder)
    chosen = "UPDATE pairs SET embedder = CAST(:chosen AS jsonb), epoch = epoch + 1 WHERE id = :id"
    sql(db, chosen, id=pair_id, chosen=None if embedder.is_built_in else to_json(embedder))
    work.revoke_leases(db, pair_id, sparing=Job.REEMBED)


def drop_unused(db: Db, pair_id: int, in_force: Embedder) -> None:
    sql(db, f"DELETE FROM staged_vectors WHERE {_OF_PAIR}", pair=pair_id)
    unused = f"DELETE FROM readings WHERE {_OF_PAIR} AND embedder <> ALL(:used)"
    sql(db, unused, pair=pair_id, used=[BUILT_IN.name, in_force.name])
