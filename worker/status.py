"""How an installation is doing, and what is wrong with it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime

from pixie.errors import Unavailable
from pixie.store import backlog, jobs, work
from pixie.store.backlog import Oldest
from pixie.store.database import Db
from pixie.store.jobs import Job, JobRecord, Lane, lane_of
from pixie.turn.services import Services
from pixie.worker.health import ping_lanes
from pixie.worker.stack.supervisor import Supervisor

# Background workers run at a low priority, so on a busy machine they answer late.
PING_SECONDS = 8.0
STALLED_SECONDS = 60


@dataclass(frozen=True, slots=True)
class LaneHealth:
    state: str  # up, busy or down
    round_trip_seconds: float | None


@dataclass(frozen=True, slots=True)
class ModelUse:
    """`refused` answers were not borne out by their source; `fallbacks` got the no-model form."""

    name: str | None
    by_purpose: dict[str, dict[str, int]]
    refused: int
    fallbacks: int
    skill_check: str | None  # passed or failed; only a model that passed supersedes memories


@dataclass(frozen=True, slots=True)
class Status:
    """The counts are None while the database cannot be reached."""

    healthy: bool = False
    problems: list[str] = field(default_factory=list)
    pairs: int | None = None
    messages: int | None = None
    entries: int | None = None
    nodes: int | None = None
    pending: int | None = None
    failed: int | None = None
    paused: bool = False
    oldest: Oldest | None = None
    last_sweep: datetime | None = None
    ineffective_resolutions: int | None = None
    processes: dict[str, int] = field(default_factory=dict)
    lanes: dict[str, LaneHealth] = field(default_factory=dict)
    jobs: list[JobRecord] = field(default_factory=list)
    model: ModelUse | None = None


def gather(services: Services) -> Status:
    """Look at the servers, the lanes and the backlog. What is down is reported, never raised."""
    supervisor = Supervisor(services.home)
    processes = supervisor.pids()
    problems = list(_missing(supervisor, processes))
    lanes = {lane.value: LaneHealth("down", None) for lane in Lane}
    try:
        services.markers.queued(Lane.CPU)
        lanes = _lanes(services)
        problems += _silent(lanes)
    except Unavailable as outage:
        problems.append(str(outage))
    try:
        with services.database.connect() as db:
            status = _stored(db, services.home.model)
    except Unavailable as outage:
        status = Status(problems=[str(outage)])
    problems += status.problems
    if problems and services.home.is_local and not processes and status.pairs is None:
        problems = [f"Pixie is not running in {services.home.path}. Start it: `pixie up --detach`."]
    return replace(
        status, healthy=not problems, problems=problems, processes=processes, lanes=lanes
    )


def _missing(supervisor: Supervisor, processes: dict[str, int]) -> Iterator[str]:
    for name in supervisor.configured() if processes else ():
        if name not in processes:
            log = supervisor.home.path / "logs" / f"{name}.log"
            yield f"The {name} process is not running. If it does not come back, look at {log}."


def _lanes(services: Services) -> dict[str, LaneHealth]:
    busy: set[str] = set()

    def at_work() -> set[str]:
        with_model = services.home.model is not None
        with suppress(Unavailable), services.database.connect() as db:
            busy.update(lane_of(Job(job), with_model=with_model) for job in backlog.at_work(db))
        return busy

    trips = ping_lanes(services.settings, PING_SECONDS, at_work)
    return {
        lane: LaneHealth("up" if trip is not None else "busy" if lane in busy else "down", trip)
        for lane, trip in trips.items()
    }


def _silent(lanes: dict[str, LaneHealth]) -> Iterator[str]:
    for lane, health in lanes.items():
        if health.state == "down":
            yield (
                f"No worker answers on the {lane} lane. Start the stack with `pixie up --detach`, "
                f"or a worker with `celery -A pixie.worker.app worker -Q {lane}`."
            )


def _stored(db: Db, model: str | None) -> Status:
    now, records, totals = datetime.now(UTC), jobs.records(db), backlog.totals(db)
    pending, oldest = backlog.pending(db, now), backlog.oldest(db, now)
    status = Status(
        pairs=totals["pairs"],
        messages=totals["messages"],
        entries=totals["entries"],
        nodes=totals["nodes"],
        pending=pending.count,
        failed=len(backlog.parked(db)),
        paused=any(record.paused for record in records),
        oldest=oldest,
        last_sweep=work.last_sweep(db),
        ineffective_resolutions=backlog.ineffective_resolutions(db),
        jobs=records,
        model=_model_use(db, model) if model or any(record.calls for record in records) else None,
    )
    if status.failed:
        status.problems.append(backlog.parked_notice(status.failed))
    if pending.error:
        status.problems.append(f"Work is waiting to be tried again: {pending.error}")
    if _unswept_for(status, now) > STALLED_SECONDS and not backlog.at_work(db):
        status.problems.append(
            "Nothing is looking for due work. It takes `celery -A pixie.worker.app beat` and a "
            "worker on the cpu lane; `pixie up --detach` starts both."
        )
    return status


def _unswept_for(status: Status, now: datetime) -> float:
    if status.last_sweep:
        return (now - status.last_sweep).total_seconds()
    return status.oldest.seconds if status.oldest else 0


def _model_use(db: Db, name: str | None) -> ModelUse:
    from pixie.store import gate, usage  # They load the model's client, which takes a while.

    tallies = usage.tallies(db)
    total = sum(tallies.values(), usage.Tally())
    skill = gate.skill_of(db, name) if name else None
    return ModelUse(
        name,
        {purpose.value: asdict(tally) for purpose, tally in tallies.items()},
        total.refused,
        total.fallbacks,
        None if skill is None else "passed" if skill.passed else "failed",
    )
