"""Claiming, running and settling a job: leases, attempts and parking, once for all agents."""

import logging
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from threading import Event, Thread

from pixie.agents.catalogue import AGENTS, PARK_FIRST_ITEM
from pixie.agents.run import Overtaken, Run
from pixie.errors import NotFound, Unavailable
from pixie.store import log, pairs, work
from pixie.store.database import Database, Db
from pixie.store.jobs import Job
from pixie.turn.services import Services

ATTEMPTS = 3
LOST_WORKERS = 6  # in a row; more, as a restart or a power cut is seldom the job's fault
CAREFUL_RUNS = 256  # no batch is larger
PARKED_IN_A_ROW = 2
AFTER_FAILURE = timedelta(seconds=2)
AFTER_OUTAGE = timedelta(seconds=10)
PATIENCE_SECONDS = 20

logger = logging.getLogger(__name__)


class JobFailed(Exception):
    """Names only the kind of error: its own message might quote a conversation."""


def perform(services: Services, job: Job, pair_id: int) -> dict[str, int]:
    """Do one piece of a pair's job, if it is due and nobody else has it, and return counts."""
    database, now = services.database, datetime.now(UTC)
    with database.connect() as db:
        claim = work.claim(db, pair_id, job, now)
    if claim is None:
        return {}
    if claim.attempts > LOST_WORKERS:
        _settle(database, lambda db: _give_up(db, claim, "WorkerLost"))
        return {"failed": 1}
    try:
        return _attempt(services, claim, now)
    except (Overtaken, NotFound):
        _settle(database, lambda db: _start_over(db, claim))
        return {"overtaken": 1}
    except Unavailable as outage:
        cause = str(outage)
        _settle(database, lambda db: _retry(db, claim, AFTER_OUTAGE, cause, claim.attempts - 1))
        return {"postponed": 1}
    except Exception as error:
        kind = type(error).__name__
        frames = "".join(traceback.format_tb(error.__traceback__))
        logger.error("%s failed for pair %d with %s:\n%s", job, pair_id, kind, frames)
    _settle(database, lambda db: _fail(db, claim, kind))
    raise JobFailed(kind)


def _attempt(services: Services, claim: work.Claim, now: datetime) -> dict[str, int]:
    database = services.database
    with database.connect() as db:
        run = Run(services, claim, pairs.load(db, claim.pair_id), now)
    with _renewing(database, claim):
        AGENTS[claim.job](run)
    with database.connect() as db:
        work.finish(db, claim, datetime.now(UTC), run.again and run.by_present_clock(run.again))
        work.count_run(db, claim.job, datetime.now(UTC))
    return dict(+run.counts)


@contextmanager
def _renewing(database: Database, claim: work.Claim) -> Iterator[None]:
    """Keep the lease for as long as this process lives, and no longer."""
    ended = Event()

    def renew() -> None:
        while not ended.wait(work.LEASE.total_seconds() / 4):
            with suppress(Unavailable), database.connect() as db:
                work.renew(db, claim)

    Thread(target=renew, name="pixie-lease", daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _settle(database: Database, change: Callable[[Db], None]) -> None:
    """Outlast a restart of the database. After that the lease runs out by itself."""
    for _ in range(PATIENCE_SECONDS):
        with suppress(Unavailable):
            with database.transaction() as db:
                change(db)
            return
        time.sleep(1)


def _start_over(db: Db, claim: work.Claim) -> None:
    now = datetime.now(UTC)
    work.finish(db, claim, now, again=now)


def _retry(db: Db, claim: work.Claim, delay: timedelta, error: str, attempts: int) -> None:
    until = datetime.now(UTC) + delay
    work.postpone(db, claim, until, error, attempts=attempts, careful=claim.careful)


def _fail(db: Db, claim: work.Claim, error: str) -> None:
    if claim.attempts < ATTEMPTS:
        _retry(db, claim, AFTER_FAILURE, error, claim.attempts)
    else:
        _give_up(db, claim, error)


def _give_up(db: Db, claim: work.Claim, error: str) -> None:
    """Find the item at fault and park it, so that it holds up nothing else; else park the job."""
    now = datetime.now(UTC)
    if not work.is_held(db, claim):
        return
    park_first = PARK_FIRST_ITEM.get(claim.job)
    if park_first and not claim.careful:
        work.postpone(db, claim, now, error, attempts=0, careful=CAREFUL_RUNS)
        return
    # When item after item fails, the fault is the job's, and parking them all would only hide it.
    in_a_row = max(0, -claim.careful)
    if park_first and in_a_row < PARKED_IN_A_ROW and park_first(db, claim.pair_id):
        work.postpone(db, claim, now, error, attempts=0, careful=-in_a_row - 1)
    else:
        work.park(db, claim, error)
    row = log.Row(now, "parked", claim.job, log.Kind.ERROR, log.Source.BACKGROUND, {"error": error})
    log.write(db, claim.pair_id, [row])
