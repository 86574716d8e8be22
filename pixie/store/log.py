"""The pipeline log: what each step chose, and why. Pixie's own rows hold ids, never words."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy.exc import DatabaseError, OperationalError

from pixie.store.database import Db, sql, to_json


class Kind(StrEnum):
    INPUT = "input"
    PROMPT = "prompt"
    CALCULATION = "calculation"
    SWITCH = "switch"
    DB_WRITE = "db_write"
    DB_READ = "db_read"
    OUTPUT = "output"
    ERROR = "error"
    REMARK = "remark"
    TOKEN = "token"
    SPAN_START = "span_start"
    SPAN_END = "span_end"
    RAW_TURN = "raw_turn"


class Source(StrEnum):
    USER = "user"
    CHARACTER = "character"
    BACKGROUND = "background"


@dataclass(frozen=True, slots=True)
class Row:
    at: datetime
    turn_id: str  # or the id of a background run
    node: str  # the step
    kind: str
    source: str
    content: dict[str, Any]
    span_id: str | None = None


_FIELDS = "at, turn_id, node, kind, source, content, span_id"


def insert_for(owner: str) -> str:
    """Return the statement that stores `:rows` under the `pair_id` of `owner`."""
    return f"""
        INSERT INTO pipeline_log (pair_id, {_FIELDS}) SELECT owner.pair_id, {_FIELDS}
        FROM {owner} owner, jsonb_populate_recordset(NULL::pipeline_log, CAST(:rows AS jsonb))
    """


def write(db: Db, pair_id: int, rows: Sequence[Row]) -> None:
    if rows:
        statement = insert_for("(SELECT CAST(:pair AS bigint) AS pair_id)")
        sql(db, statement, pair=pair_id, rows=to_json(rows))


def write_if_possible(db: Db, pair_id: int, rows: Sequence[Row]) -> None:
    """Within a turn's transaction. The log explains a turn and must never cost one."""
    try:
        with db.begin_nested():
            write(db, pair_id, rows)
    except OperationalError:
        raise
    except DatabaseError:
        pass


def read(
    db: Db,
    pair_id: int,
    period: tuple[datetime, datetime],
    limit: int,
    *,
    nodes: Sequence[str] | None = None,
    warnings: bool = False,
) -> list[Row]:
    """Return the newest rows that match, oldest first."""
    query = f"""
        SELECT {_FIELDS} FROM pipeline_log WHERE pair_id = :pair AND at BETWEEN :since AND :until
            AND (CAST(:nodes AS text[]) IS NULL OR node = ANY(:nodes))
            AND (NOT :warnings OR kind = '{Kind.ERROR}' OR content @> '{{"warning": true}}')
        ORDER BY at DESC, id DESC LIMIT :limit
    """
    which = {"nodes": None if nodes is None else list(map(str, nodes)), "warnings": warnings}
    rows = sql(db, query, pair=pair_id, since=period[0], until=period[1], limit=limit, **which)
    return [Row(*row) for row in rows][::-1]


def of_turn(db: Db, pair_id: int, turn_id: str) -> list[Row]:
    query = (
        f"SELECT {_FIELDS} FROM pipeline_log WHERE pair_id = :pair AND turn_id = :turn ORDER BY id"
    )
    return [Row(*row) for row in sql(db, query, pair=pair_id, turn=turn_id)]


def steps(db: Db, pair_id: int) -> list[str]:
    """Return every step that has reported for this pair."""
    query = "SELECT DISTINCT node FROM pipeline_log WHERE pair_id = :pair ORDER BY node"
    return list(sql(db, query, pair=pair_id).scalars())


def prune(db: Db, pair_id: int, before: datetime, limit: int) -> int:
    pruned = """
        DELETE FROM pipeline_log WHERE id IN (
            SELECT id FROM pipeline_log WHERE pair_id = :pair AND at < :before LIMIT :limit)
    """
    return sql(db, pruned, pair=pair_id, before=before, limit=limit).rowcount


def oldest(db: Db, pair_id: int) -> datetime | None:
    return sql(db, "SELECT min(at) FROM pipeline_log WHERE pair_id = :pair", pair=pair_id).scalar()


def last_of(db: Db, pair_id: int, node: str, kind: Kind) -> Row | None:
    query = f"""
        SELECT {_FIELDS} FROM pipeline_log
        WHERE pair_id = :pair AND node = :node AND kind = :kind AND source = '{Source.BACKGROUND}'
        ORDER BY at DESC, id DESC LIMIT 1
    """
    row = sql(db, query, pair=pair_id, node=str(node), kind=kind.value).first()
    return Row(*row) if row else None
