"""The columns that entries and nodes have in common."""

from collections.abc import Sequence

import numpy as np

from pixie.ei.vocabulary import Role
from pixie.memory.node import Content
from pixie.memory.statement import EventTime, Kind, Precision, Statement, Subject
from pixie.store.database import Db, Record, sql
from pixie.store.messages import LABELS
from pixie.store.pairs import Pair
from pixie.text.reading import Vectors


def select_from(table: str, columns: str) -> str:
    """Return a query for a pair's memories, each with the message it was made from."""
    return f"""
        SELECT x.id, message_id, x.text, quote, subject, kind, dimension, rating, topics, entities,
            event_at, event_precision, written_by, count, m.role, m.said_at, m.felt_at, m.impulse,
            CAST(m.labels AS text) AS labels,
            CASE WHEN :vectors THEN vector_send(vector) END AS vector, {columns}
        FROM {table} x JOIN messages m ON m.id = x.message_id WHERE x.pair_id = :pair
    """


def content(row: Record, pair: Pair) -> Content:
    event = row.event_at and EventTime(
        row.event_at.astimezone(pair.zone), Precision(row.event_precision)
    )
    statement = Statement(
        row.message_id,
        row.text,
        Subject(row.subject),
        row.rating,
        Kind(row.kind),
        row.dimension,
        tuple(row.topics),
        tuple(row.entities),
        event,
        row.quote,
    )
    said_at = row.said_at.astimezone(pair.zone)
    labels = LABELS.validate_json(row.labels)
    return Content(statement, Role(row.role), said_at, labels, row.written_by, row.impulse)


def vector(row: Record) -> Vectors:
    """pgvector's binary form is four bytes of header, then big-endian floats."""
    return np.frombuffer(row.vector, ">f4", offset=4).astype(np.float32)


def values(pair_id: int, key: int, content: Content, embedder: str) -> dict[str, object]:
    statement = content.statement
    return {
        "id": key,
        "pair_id": pair_id,
        "message_id": statement.message_id,
        "text": statement.text,
        "quote": statement.quote,
        "subject": statement.subject.value,
        "kind": statement.kind.value,
        "dimension": statement.dimension,
        "rating": statement.rating,
        "topics": list(statement.topics),
        "entities": list(statement.entities),
        "event_at": statement.event and statement.event.at,
        "event_precision": statement.event and statement.event.precision.value,
        "written_by": content.written_by,
        "embedder": embedder,
    }


def new_ids(db: Db, count: int) -> list[int]:
    drawn = "SELECT nextval('memory_ids') FROM generate_series(1, :count) ORDER BY 1"
    return list(sql(db, drawn, count=count).scalars())


def standing_words(db: Db, message_ids: Sequence[int]) -> dict[int, list[str]]:
    """Return the words of each message that are a memory already."""
    query = """
        SELECT message_id, array_agg(coalesce(quote, text)) FROM (
            SELECT message_id, quote, text FROM entries UNION ALL
            SELECT message_id, quote, text FROM nodes WHERE sources = '{}') x
        WHERE message_id = ANY(:ids) GROUP BY message_id
    """
    return {row[0]: row[1] for row in sql(db, query, ids=list(message_ids))}
