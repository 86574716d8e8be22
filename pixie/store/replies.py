"""How many replies a pair has had, and how far reflection has read."""

from typing import NamedTuple

from pixie.store.database import Db, sql


class Replies(NamedTuple):
    """Consecutive messages of the character are one reply."""

    total: int
    unreflected: int
    newest_message: int


def count(db: Db, pair_id: int, *, reading_at_most: int | None = None) -> Replies:
    query = """
        SELECT replies + new, new, coalesce(newest, reflected_to) FROM minds, LATERAL (
            SELECT max(id) AS newest,
                count(*) FILTER (WHERE role = 'assistant' AND before IS DISTINCT FROM role) AS new
            FROM (
                SELECT id, role, lag(role) OVER (PARTITION BY conversation ORDER BY id) AS before
                FROM (
                    SELECT id, role, conversation FROM messages
                    WHERE pair_id = :pair AND id > reflected_to AND labels IS NOT NULL
                    ORDER BY id LIMIT :limit) fresh) paired) counted
        WHERE pair_id = :pair
    """
    return Replies(*sql(db, query, pair=pair_id, limit=reading_at_most).one())


def beginnings(db: Db, pair_id: int, limit: int) -> list[str]:
    """Return how the latest replies begin."""
    query = """
        SELECT beginning FROM (
            SELECT id, role, beginning,
                lag(role) OVER (PARTITION BY conversation ORDER BY id) AS before
            FROM (
                SELECT id, role, conversation, left(text, 100) AS beginning FROM messages
                WHERE pair_id = :pair ORDER BY id DESC LIMIT 3 * :limit) latest) paired
        WHERE role = 'assistant' AND before IS DISTINCT FROM role ORDER BY id DESC LIMIT :limit
    """
    return list(sql(db, query, pair=pair_id, limit=limit).scalars())


def record_reflected(db: Db, pair_id: int, seen: Replies) -> None:
    recorded = "UPDATE minds SET replies = :total, reflected_to = :newest WHERE pair_id = :pair"
    sql(db, recorded, pair=pair_id, total=seen.total, newest=seen.newest_message)


def reflected_to(db: Db, pair_id: int) -> int:
    query = "SELECT reflected_to FROM minds WHERE pair_id = :pair"
    return int(sql(db, query, pair=pair_id).scalar_one())
