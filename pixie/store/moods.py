"""The emotions in a pair's messages, counted by period, so that years of talk make a few rows."""

from datetime import datetime
from typing import NamedTuple

from pixie.store.database import Db, sql
from pixie.store.pairs import Pair

_FELT = "FROM messages WHERE pair_id = :pair AND dated AND labels IS NOT NULL AND said_at >= :since"


class Tally(NamedTuple):
    start: datetime
    role: str
    emotion: str
    messages: int
    arousal: float  # summed


def span(db: Db, pair_id: int, since: datetime) -> tuple[datetime, datetime] | None:
    query = f"SELECT min(said_at), max(said_at) {_FELT}"
    first, last = sql(db, query, pair=pair_id, since=since).one()
    return (first, last) if first else None


def tallies(db: Db, pair: Pair, since: datetime, unit: str) -> list[Tally]:
    """A unit is one of PostgreSQL's, such as `week`. Periods begin by the pair's own clock."""
    query = f"""
        SELECT date_trunc(:unit, said_at, :zone) AS start, role, labels ->> 'emotion',
            count(*), sum(CAST(labels -> 'arousal' AS float))
        {_FELT} GROUP BY 1, 2, 3
    """
    rows = sql(db, query, pair=pair.id, since=since, unit=unit, zone=pair.zone.key)
    return sorted(Tally(*row) for row in rows)
