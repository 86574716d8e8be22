"""What is due for which pair, and who is doing it.

A row is written in the transaction that makes the work necessary, so a broker's message only
wakes a worker and losing one loses nothing. Leases run on the database's clock.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from pixie.store import pairs
from pixie.store.database import Db, sql, sql_many
from pixie.store.jobs import UPSTREAM, Job

LEASE = timedelta(seconds=12)
SWEEP = "sweep"  # its row in `jobs` holds the time of the last one
CLOCK_TOLERANCE = timedelta(seconds=5)
DUE_SOON = timedelta(minutes=15)
# A lease that would last far longer than its term was given before the clock was set back.
LEASED = f"""(lease IS NOT NULL AND leased_until - clock_timestamp()
    BETWEEN interval '0' AND interval '{(LEASE + CLOCK_TOLERANCE).seconds} seconds')"""

# While a job runs, a new request is kept aside, so that the run's end cannot swallow it.
ON_REQUEST = """
    ON CONFLICT (pair_id, job) DO UPDATE SET
        due_at = least(work.due_at, CASE WHEN work.error IS NULL THEN excluded.due_at END),
        next_at = least(work.next_at, excluded.due_at)
"""
_WAITS_FOR = ", ".join(f"('{job}', '{up}')" for job, ups in UPSTREAM.items() for up in ups)
_CAN_START = f"""
    w.due_at <= :now AND NOT w.parked
    AND NOT {LEASED}
    AND NOT EXISTS (SELECT FROM jobs WHERE jobs.job = w.job AND paused)
    AND NOT EXISTS (
        SELECT FROM work up WHERE up.pair_id = w.pair_id AND (w.job, up.job) IN ({_WAITS_FOR})
            AND (up.due_at <= :now OR up.error IS NOT NULL) AND NOT up.parked)
"""
_HELD = "pair_id = :pair AND job = :job AND lease = :lease"


@dataclass(frozen=True, slots=True)
class Claim:
    pair_id: int
    job: Job
    lease: UUID
    attempts: int  # this one included
    careful: int
    forced: bool

    @property
    def held(self) -> dict[str, object]:
        return {"pair": self.pair_id, "job": self.job.value, "lease": self.lease}


class Waiting(NamedTuple):
    pair_id: int
    job: Job
    woken_at: datetime | None


def request(db: Db, pair_id: int, due: Mapping[Job, datetime]) -> None:
    """Have each job run no later than its time."""
    pairs.lock(db, pair_id)
    sql_many(
        db,
        f"INSERT INTO work (pair_id, job, due_at) VALUES (:pair, :job, :at) {ON_REQUEST}",
        [{"pair": pair_id, "job": job.value, "at": at} for job, at in due.items()],
    )


def force(db: Db, jobs: Iterable[Job], pair_id: int | None, now: datetime) -> None:
    """Have jobs run now, without waiting for a batch to fill, for one pair or for all."""
    forced = """
        INSERT INTO work (pair_id, job, due_at, forced)
        SELECT id, unnest(CAST(:jobs AS text[])), :now, true FROM (
            SELECT id FROM pairs WHERE CAST(:pair AS bigint) IS NULL OR id = :pair
            ORDER BY id FOR NO KEY UPDATE) chosen
        ON CONFLICT (pair_id, job) DO UPDATE SET due_at = least(work.due_at, :now), next_at = :now,
            forced = true, parked = false, attempts = 0, error = NULL
    """
    sql(db, forced, jobs=list(map(str, jobs)), pair=pair_id, now=now)


def waiting(db: Db, jobs: Iterable[Job], now: datetime, limit: int) -> list[Waiting]:
    """Return work that could start now, longest due first."""
    query = f"""
        SELECT pair_id, job, woken_at FROM work w WHERE job = ANY(:jobs) AND {_CAN_START}
        ORDER BY due_at LIMIT :limit
    """
    rows = sql(db, query, jobs=list(map(str, jobs)), now=now, limit=limit)
    return [Waiting(row.pair_id, Job(row.job), row.woken_at) for row in rows]


def note_woken(db: Db, items: Sequence[Waiting], now: datetime) -> list[Waiting]:
    """Return those for which this caller is the one to send the message. It waits for no lock."""
    if not items:
        return []
    noted = f"""
        UPDATE work SET woken_at = :now WHERE (pair_id, job) IN (
            SELECT pair_id, job FROM work JOIN unnest(
                CAST(:pairs AS bigint[]), CAST(:jobs AS text[]), CAST(:seen AS timestamptz[])
            ) AS item (pair_id, job, seen) USING (pair_id, job)
            WHERE woken_at IS NOT DISTINCT FROM seen AND NOT {LEASED}
            FOR UPDATE OF work SKIP LOCKED)
        RETURNING pair_id, job
    """
    ids, jobs, seen = map(list, zip(*items, strict=True))
    rows = sql(db, noted, pairs=ids, jobs=list(map(str, jobs)), seen=seen, now=now)
    mine = set(map(tuple, rows))
    return [item for item in items if (item.pair_id, item.job) in mine]


def last_sweep(db: Db) -> datetime | None:
    return sql(db, "SELECT last_run FROM jobs WHERE job = :job", job=SWEEP).scalar()


def follow_clock(db: Db, now: datetime) -> None:
    """Note the time. If it has been set back, what was due or nearly due must not wait for it."""
    last = "SELECT last_run FROM jobs WHERE job = :job FOR UPDATE"
    if (before := sql(db, last, job=SWEEP).scalar()) and before - now > CLOCK_TOLERANCE:
        hastened = """
            UPDATE work SET due_at = least(due_at, :now),
                next_at = CASE WHEN next_at <= :soon THEN :now ELSE next_at END
            WHERE NOT parked AND due_at <= :soon AND greatest(due_at, next_at) > :now
        """
        sql(db, hastened, now=now, soon=before + DUE_SOON)
    count_run(db, SWEEP, now)


def count_run(db: Db, job: str, at: datetime) -> None:
    counted = """
        INSERT INTO jobs (job, last_run, runs) VALUES (:job, :at, 1)
        ON CONFLICT (job) DO UPDATE SET last_run = :at, runs = jobs.runs + 1
    """
    sql(db, counted, job=str(job), at=at)


def set_paused(db: Db, paused: bool) -> None:
    switched = """
        INSERT INTO jobs (job, paused) SELECT unnest(CAST(:jobs AS text[])), :paused
        ON CONFLICT (job) DO UPDATE SET paused = :paused
    """
    sql(db, switched, jobs=list(map(str, Job)), paused=paused)


def claim(db: Db, pair_id: int, job: Job, now: datetime) -> Claim | None:
    """The attempt is counted before the work, so that a job that kills its worker is found out."""
    lease = uuid4()
    claimed = f"""
        UPDATE work w SET lease = :lease, leased_until = clock_timestamp() + :term,
            attempts = attempts + 1, next_at = NULL, woken_at = NULL
        WHERE pair_id = :pair AND job = :job AND {_CAN_START}
        RETURNING attempts, careful, forced
    """
    row = sql(db, claimed, pair=pair_id, job=job.value, now=now, lease=lease, term=LEASE).first()
    if row is None:
        spent = "UPDATE work SET woken_at = NULL WHERE pair_id = :pair AND job = :job"
        sql(db, spent, pair=pair_id, job=job.value)
        return None
    return Claim(pair_id, job, lease, *row)


def renew(db: Db, held: Claim) -> None:
    renewed = f"UPDATE work SET leased_until = clock_timestamp() + :term WHERE {_HELD}"
    sql(db, renewed, **held.held, term=LEASE)


def is_held(db: Db, held: Claim, *, keep: bool = True) -> bool:
    """With `keep`, nobody can take the work over until this transaction ends."""
    query = f"SELECT FROM work WHERE {_HELD}{' FOR UPDATE' * keep}"
    return bool(sql(db, query, **held.held).rowcount)


def limit_transaction(db: Db) -> None:
    """Have the server cut off a job that hangs with its locks."""
    limited = """
        SELECT set_config('idle_in_transaction_session_timeout', '5min', true),
            set_config('statement_timeout', '5min', true)
    """
    sql(db, limited)


def revoke_leases(db: Db, pair_id: int, sparing: Job | None = None) -> None:
    """Make every running job of a pair start over, instead of writing what it read before."""
    revoked = "UPDATE work SET lease = NULL, attempts = 0 WHERE pair_id = :pair AND job <> :spared"
    sql(db, revoked, pair=pair_id, spared=str(sparing or ""))


def finish(db: Db, held: Claim, now: datetime, again: datetime | None) -> None:
    """End a run that succeeded. What is left to do goes behind the other pairs' work."""
    done = f"DELETE FROM work WHERE {_HELD} AND next_at IS NULL"
    if again or not sql(db, done, **held.held).rowcount:
        continued = f"""
            UPDATE work SET due_at = greatest(least(next_at, :again), :now), lease = NULL,
                forced = forced AND least(next_at, :again) <= :now,
                attempts = 0, careful = greatest(careful - 1, 0), error = NULL
            WHERE {_HELD}
        """
        sql(db, continued, **held.held, now=now, again=again)


def postpone(
    db: Db, held: Claim, until: datetime, error: str, *, attempts: int, careful: int
) -> None:
    postponed = f"""
        UPDATE work SET due_at = :until, lease = NULL, error = :error, attempts = :attempts,
            careful = :careful
        WHERE {_HELD}
    """
    sql(db, postponed, **held.held, until=until, error=error, attempts=attempts, careful=careful)


def park(db: Db, held: Claim, error: str) -> None:
    parked = f"UPDATE work SET parked = true, lease = NULL, error = :error WHERE {_HELD}"
    sql(db, parked, **held.held, error=error)
