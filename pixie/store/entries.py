"""Short-term entries."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from sqlalchemy import insert

from pixie.memory.node import Entry
from pixie.memory.short_term import REINFORCEMENT, Standing
from pixie.memory.statement import EventTime, Precision
from pixie.store import contents, tables
from pixie.store.database import Db, Record, sql, to_json
from pixie.store.pairs import Pair
from pixie.text.reading import Vectors

_SELECT = contents.select_from("entries", "expires_at, due_at, due_salience")
_AWAITS_PROMOTION = "due_at IS NOT NULL AND NOT promoted"


def _standing(row: Record) -> Standing:
    fields = row._mapping
    return Standing(
        row.rating, row.topics, fields["count"], row.expires_at, row.due_at, row.due_salience
    )


def _entry(row: Record, pair: Pair) -> Entry:
    return Entry(row.id, contents.content(row, pair), row.felt_at, _standing(row))


def with_vectors(db: Db, pair: Pair, which: str, **values: object) -> list[tuple[Entry, Vectors]]:
    rows = sql(db, f"{_SELECT} {which}", pair=pair.id, vectors=True, **values)
    return [(_entry(row, pair), contents.vector(row)) for row in rows]


def changed(db: Db, pair: Pair, since: int) -> list[tuple[Entry, Vectors]]:
    return with_vectors(db, pair, "AND x.revision > :since ORDER BY x.id", since=since)


def due(db: Db, pair: Pair, limit: int) -> list[tuple[Entry, Vectors]]:
    which = f"AND {_AWAITS_PROMOTION} AND NOT x.parked ORDER BY due_at, x.id LIMIT :limit"
    return with_vectors(db, pair, which, limit=limit)


def recent(
    db: Db, pair: Pair, now: datetime, age: timedelta, limit: int
) -> list[tuple[Entry, Vectors]]:
    which = """AND expires_at > :now AND m.felt_at >= :since
        AND NOT EXISTS (SELECT FROM nodes WHERE id = x.id AND state = 'superseded')
        ORDER BY x.id DESC LIMIT :limit"""
    return with_vectors(db, pair, which, now=now, since=now - age, limit=limit)


def live(db: Db, pair: Pair, now: datetime) -> list[Entry]:
    query = f"{_SELECT} AND (expires_at > :now OR {_AWAITS_PROMOTION}) ORDER BY x.id"
    return [_entry(row, pair) for row in sql(db, query, pair=pair.id, vectors=False, now=now)]


def growing(db: Db, pair_id: int, topics: Collection[str], at: datetime) -> dict[Standing, int]:
    """Return the entries that these topics may still reinforce, with their ids."""
    query = """
        SELECT id, rating, topics, count, expires_at, due_at, due_salience FROM entries
        WHERE pair_id = :pair AND expires_at > :at AND topics && CAST(:topics AS text[])
            AND rating + :step * (count - 1) < 1
    """
    rows = sql(db, query, pair=pair_id, topics=list(topics), at=at, step=REINFORCEMENT)
    return {_standing(row): row.id for row in rows}


def _changing(standing: Standing) -> dict[str, object]:
    return {
        name: getattr(standing, name) for name in ("count", "expires_at", "due_at", "due_salience")
    }


def add(
    db: Db, pair_id: int, new: Sequence[tuple[Entry, Vectors]], embedder: str, revision: int
) -> None:
    rows = [
        contents.values(pair_id, entry.id, entry.content, embedder)
        | _changing(entry.standing)
        | {"vector": vector, "revision": revision}
        for entry, vector in new
    ]
    db.execute(insert(tables.entries), rows)


def save_standings(db: Db, standings: Mapping[int, Standing], revision: int) -> None:
    saved = """
        UPDATE entries SET count = new.count, expires_at = new.expires_at, due_at = new.due_at,
            due_salience = new.due_salience, revision = :revision
        FROM jsonb_populate_recordset(NULL::entries, CAST(:rows AS jsonb)) new
        WHERE entries.id = new.id
    """
    rows = [{"id": key} | _changing(standing) for key, standing in standings.items()]
    sql(db, saved, rows=to_json(rows), revision=revision)


def mark_promoted(db: Db, ids: Sequence[int]) -> None:
    sql(db, "UPDATE entries SET promoted = true WHERE id = ANY(:ids)", ids=list(ids))


def park_first(db: Db, pair_id: int) -> bool:
    parked = f"""
        UPDATE entries SET parked = true WHERE id = (
            SELECT id FROM entries WHERE pair_id = :pair AND {_AWAITS_PROMOTION} AND NOT parked
            ORDER BY due_at, id LIMIT 1)
    """
    return bool(sql(db, parked, pair=pair_id).rowcount)


def expire(db: Db, pair_id: int, now: datetime, limit: int) -> list[tuple[int, bool]]:
    """Delete entries past their time; return each one's message, and whether it was promoted."""
    expired = f"""
        DELETE FROM entries WHERE id IN (
            SELECT id FROM entries WHERE pair_id = :pair AND expires_at <= :now
                AND NOT ({_AWAITS_PROMOTION}) LIMIT :limit)
        RETURNING message_id, promoted
    """
    return [(row[0], row[1]) for row in sql(db, expired, pair=pair_id, now=now, limit=limit)]


def next_expiry(db: Db, pair_id: int) -> datetime | None:
    query = "SELECT min(expires_at) FROM entries WHERE pair_id = :pair"
    return sql(db, query, pair=pair_id).scalar()


def staged(db: Db, pair: Pair, now: datetime, limit: int) -> list[tuple[Entry, Vectors]]:
    """Return the oldest live entries that no scan has seen."""
    which = "AND NOT scanned AND expires_at > :now ORDER BY x.id LIMIT :limit"
    return with_vectors(db, pair, which, now=now, limit=limit)


def last_scanned(db: Db, pair: Pair, now: datetime, limit: int) -> list[tuple[Entry, Vectors]]:
    which = "AND scanned AND expires_at > :now ORDER BY x.id DESC LIMIT :limit"
    return with_vectors(db, pair, which, now=now, limit=limit)[::-1]


def staged_live(db: Db, pair_id: int, at_most: int) -> int:
    """Count the staged entries that were not imported."""
    query = """
        SELECT count(*) FROM (
            SELECT FROM entries x JOIN messages m ON m.id = x.message_id
            WHERE x.pair_id = :pair AND NOT scanned AND m.stance IS NOT NULL LIMIT :limit) found
    """
    return int(sql(db, query, pair=pair_id, limit=at_most).scalar_one())


def announced(db: Db, pair: Pair) -> list[EventTime]:
    """Return the dates of the plans that the user has lately told of in live talk."""
    query = """
        SELECT DISTINCT event_at, event_precision
        FROM entries x JOIN messages m ON m.id = x.message_id
        WHERE x.pair_id = :pair AND NOT scanned AND kind = 'plan' AND event_at IS NOT NULL
            AND m.role = 'user' AND m.stance IS NOT NULL
    """
    rows = sql(db, query, pair=pair.id)
    return [EventTime(pair.local(at), Precision(precision)) for at, precision in rows]


def mark_scanned(db: Db, ids: Sequence[int]) -> None:
    sql(db, "UPDATE entries SET scanned = true WHERE id = ANY(:ids)", ids=list(ids))
