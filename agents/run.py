"""What an agent gets: one pair, the time, and one way to write."""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta

from pixie.store import log, pairs, work
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.pairs import Pair
from pixie.turn.services import Services

NIGHT = time(3, tzinfo=UTC)


class Overtaken(Exception):
    """Another worker has the job now, or an erasure has outdated what this run read."""


def night_after(moment: datetime) -> datetime:
    night = datetime.combine(moment.astimezone(UTC).date(), NIGHT)
    return night if night > moment else night + timedelta(days=1)


@dataclass(eq=False)
class Run:
    """One bounded piece of one job. An agent that leaves work undone sets `again`."""

    services: Services
    claim: work.Claim
    pair: Pair
    now: datetime
    again: datetime | None = None
    counts: Counter[str] = field(default_factory=Counter)
    _due: dict[Job, datetime] = field(default_factory=dict)
    _rows: list[log.Row] = field(default_factory=list)

    def batch(self, size: int) -> int:
        """After repeated failures, items go one at a time until the bad one is found."""
        return 1 if self.claim.careful else size

    def go_on_if_full(self, taken: int, size: int) -> None:
        if taken >= self.batch(size):
            self.again = self.now

    def read(self) -> AbstractContextManager[Db]:
        return self.services.database.snapshot()

    @contextmanager
    def write(self) -> Iterator[Db]:
        """Effects, their log rows and the work that follows commit together or not at all."""
        with self.services.database.transaction() as db:
            work.limit_transaction(db)
            pairs.lock_mind(db, self.pair.id)
            if not work.is_held(db, self.claim, keep=False):
                raise Overtaken  # before it writes about messages that have been erased
            yield db
            log.write(db, self.pair.id, self._rows)
            due = {job: self.by_present_clock(at) for job, at in self._due.items()}
            work.request(db, self.pair.id, due)
            if not work.is_held(db, self.claim):
                raise Overtaken
        self._rows, self._due = [], {}

    def by_present_clock(self, moment: datetime) -> datetime:
        """The clock may have been set back since the run began."""
        return moment - max(self.now - datetime.now(UTC), timedelta(0))

    def wake(self, job: Job, at: datetime | None = None) -> None:
        """Ask for another job, with the next write."""
        self._due[job] = at or self.now

    def log(self, kind: log.Kind, **content: object) -> None:
        """Explain an outcome with the next write, by ids and counts."""
        run_id = f"run-{self.claim.lease.hex[:12]}"
        self._rows.append(
            log.Row(self.now, run_id, self.claim.job, kind, log.Source.BACKGROUND, content)
        )
