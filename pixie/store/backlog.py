"""How much is waiting and what has failed, for operators."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from pixie.store.database import Db, sql
from pixie.store.jobs import UPSTREAM, Job
from pixie.store.work import LEASED, SWEEP

COUNTED_UP_TO = 1_000_000  # rows
_OF_PAIR = "(CAST(:pair AS bigint) IS NULL OR pair_id = :pair)"
_PENDING = "NOT parked AND (due_at <= :now OR error IS NOT NULL)"
_PARKED = f"""
    SELECT pair_id, job, NULL AS item, error FROM work WHERE parked
    UNION ALL
    SELECT pair_id, CASE WHEN labels IS NULL THEN '{Job.PERCEIVE}' ELSE '{Job.DIGEST}' END,
        external_id, NULL FROM messages WHERE parked
    UNION ALL
    SELECT e.pair_id, '{Job.PROMOTE}', external_id, NULL
    FROM entries e JOIN messages m ON m.id = e.message_id WHERE e.parked
"""


@dataclass(frozen=True, slots=True)
class Pending:
    """Work that is due or running. `error` is why it, or what it comes after, is tried again."""

    count: int
    since: datetime | None
    error: str | None
    retrying: bool  # the next try is yet to come
    paused: bool


@dataclass(frozen=True, slots=True)
class Oldest:
    """The work that has waited longest."""

    job: str
    seconds: float
    reason: str


@dataclass(frozen=True, slots=True)
class Parked:
    user: str
    character: str
    job: str
    item: str | None  # the message's id, where one message is at fault
    error: str | None


def pending(
    db: Db, now: datetime, pair_id: int | None = None, jobs: Iterable[Job] = Job
) -> Pending:
    query = f"""
        SELECT count(*) FILTER (WHERE job = ANY(:jobs)),
            min(due_at) FILTER (WHERE job = ANY(:jobs)), max(error),
            coalesce(bool_or(error IS NOT NULL AND due_at > :now), false),
            coalesce(bool_or(job IN (SELECT job FROM jobs WHERE paused)), false)
        FROM work WHERE {_PENDING} AND {_OF_PAIR} AND job = ANY(:chain)
    """
    asked = list(jobs)
    chain = {*asked, *(earlier for job in asked for earlier in UPSTREAM.get(job, ()))}
    names = {"jobs": list(map(str, asked)), "chain": list(map(str, chain))}
    return Pending(*sql(db, query, now=now, pair=pair_id, **names).one())


def oldest(db: Db, now: datetime) -> Oldest | None:
    query = f"""
        SELECT job, due_at, error, job IN (SELECT job FROM jobs WHERE paused) AS paused,
            ARRAY(SELECT job FROM work WHERE pair_id = w.pair_id AND {_PENDING}) AS others
        FROM work w WHERE {_PENDING} AND NOT {LEASED}
        ORDER BY due_at LIMIT 1
    """
    if (row := sql(db, query, now=now).first()) is None:
        return None
    upstream = [job for job in UPSTREAM.get(Job(row.job), ()) if job in row.others]
    if row.paused:
        reason = "background work is paused"
    elif upstream:
        reason = f"it comes after {upstream[0]}"
    else:
        reason = f"it is tried again after: {row.error}" if row.error else "it waits for a worker"
    return Oldest(row.job, round(max((now - row.due_at).total_seconds(), 0), 1), reason)


def at_work(db: Db) -> set[str]:
    """Return the jobs that some worker is running, or has just run."""
    query = f"""
        SELECT job FROM work WHERE {LEASED}
        UNION SELECT job FROM jobs
        WHERE job <> '{SWEEP}' AND last_run - clock_timestamp() BETWEEN '-3 seconds' AND '3 seconds'
    """
    return set(sql(db, query).scalars())


def parked(db: Db, pair_id: int | None = None) -> list[Parked]:
    query = f"""
        SELECT user_id, character_id, job, item, error FROM ({_PARKED}) found
        JOIN pairs ON pairs.id = pair_id WHERE {_OF_PAIR} ORDER BY 1, 2, 3
    """
    return [Parked(*row) for row in sql(db, query, pair=pair_id)]


def parked_notice(count: int) -> str:
    what = "One piece of work" if count == 1 else f"{count} pieces of work"
    return f"{what} failed and got parked. See `pixie parked`, and try again with `pixie retry`."


def with_parked(db: Db, pair_id: int | None) -> dict[int, list[Job]]:
    """Return the pairs that have something parked, and the jobs that it belongs to."""
    query = f"""
        SELECT pair_id, array_agg(DISTINCT job) FROM ({_PARKED}) found WHERE {_OF_PAIR} GROUP BY 1
    """
    return {pair: list(map(Job, jobs)) for pair, jobs in sql(db, query, pair=pair_id)}


def release_items(db: Db, pair_id: int) -> None:
    for table in ("messages", "entries"):
        sql(db, f"UPDATE {table} SET parked = false WHERE pair_id = :pair AND parked", pair=pair_id)


def ineffective_resolutions(db: Db) -> int:
    """Return how many resolutions were given up because the replies did not change."""
    query = """
        SELECT count(*) FROM documents
        WHERE shelf = 'resolutions' AND document -> 'history' -> -1 ->> 'step' = 'ineffective'
    """
    return int(sql(db, query).scalar_one())


def totals(db: Db) -> dict[str, int]:
    """Counting reads every row, so for a large table PostgreSQL's own estimate is given."""
    counts = (
        f"""(SELECT CASE WHEN reltuples > {COUNTED_UP_TO} THEN CAST(reltuples AS bigint)
            ELSE (SELECT count(*) FROM {name}) END
            FROM pg_class WHERE oid = CAST('{name}' AS regclass)) AS {name}"""
        for name in ("pairs", "messages", "entries", "nodes")
    )
    return dict(sql(db, f"SELECT {', '.join(counts)}").one()._mapping)


def undigested(db: Db, pair_id: int) -> tuple[int, int]:
    """Return how many messages wait to be perceived, and how many to be digested."""
    query = """
        SELECT count(*) FILTER (WHERE labels IS NULL), count(*) FROM messages
        WHERE pair_id = :pair AND digested_by IS NULL AND NOT parked
    """
    unperceived, waiting = sql(db, query, pair=pair_id).one()
    return unperceived, waiting
