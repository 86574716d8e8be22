"""One stack under load, hit by bursts of faults with a check of its recovery after each."""

import json
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks.faults import audit
from benchmarks.faults.load import CHARACTER, Load, persist
from benchmarks.faults.saboteur import Saboteur
from pixie import Pixie
from pixie.imports import ImportOptions
from pixie.store import backlog, work
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.store.pairs import PairKey
from pixie.turn.history import import_history
from pixie.turn.services import Services
from pixie.worker.health import ping_lanes
from tests.servers import running_stack
from tests.stand_in import MODEL, StandIn

BURST_SECONDS = 4  # what has found nothing to hit by then waits for the next burst
LONGEST_GAP_SECONDS = 0.4
PROBE = {"role": "user", "content": "I work as a nurse in Kiel."}


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    recoveries: list[float] = field(default_factory=list)  # seconds from a burst's first fault
    breaches: dict[str, int] = field(default_factory=dict)
    acknowledged: int = 0
    imports: int = 0


def trial(
    history: Path,
    *,
    faults: int,
    bursts: range,
    seed: int,
    with_model: bool,
    report: Callable[[list[str], float], None] = lambda kinds, seconds: None,
) -> Outcome:
    """`bursts` is how many faults may come together."""
    outcome, chance = Outcome(), random.Random(seed)
    with StandIn() if with_model else nullcontext() as model:
        options = {"model": MODEL, "ollama_url": model.url, "ollama_shared": False} if model else {}
        with (
            running_stack(web=False, cpu_workers=2, **options) as settings,
            Pixie(settings) as pixie,
        ):
            load, saboteur = Load(pixie, history), Saboteur(pixie.services, chance, model)
            undisturbed = None if model else load.take_in("undisturbed")
            left = list(islice(_shuffled(list(saboteur.faults), chance), faults))
            with load.running():
                while left:
                    hit, seconds = _burst(pixie.services, saboteur, left, chance, bursts)
                    outcome.faults.update(hit)
                    outcome.recoveries.append(seconds)
                    report(hit, seconds)
            _audit(pixie, load, undisturbed, outcome)
    return outcome


def _shuffled(kinds: list[str], chance: random.Random) -> Iterator[str]:
    while True:
        yield from chance.sample(kinds, len(kinds))


def _burst(
    services: Services, saboteur: Saboteur, left: list[str], chance: random.Random, sizes: range
) -> tuple[list[str], float]:
    """Inject the next few faults, and wait for the stack to recover."""
    size, hit = chance.choice(sizes), []
    try:
        hit.append(persist(partial(_inject_one, saboteur, left, size)))
        began = time.monotonic()
        while left and len(hit) < size and time.monotonic() - began < BURST_SECONDS:
            time.sleep(chance.uniform(0, LONGEST_GAP_SECONDS))
            hit += filter(None, [_inject_one(saboteur, left, size - len(hit))])
        _await_recovery(services)
        return hit, time.monotonic() - began
    finally:
        saboteur.stand_down()


def _inject_one(saboteur: Saboteur, left: list[str], among: int) -> str | None:
    kind = next(filter(saboteur.inject, left[:among]), None)
    if kind:
        left.remove(kind)
    return kind


_probes = count()


def _await_recovery(services: Services) -> None:
    """All that was cut off has gone on, a new message is digested, and every lane answers."""

    def interrupted() -> set[tuple[object, ...]]:
        query = """
            SELECT pair_id, job, lease, error IS NULL FROM work
            WHERE (lease IS NOT NULL OR error IS NOT NULL) AND NOT parked
        """
        with services.database.connect() as db:
            return set(map(tuple, sql(db, query)))

    def is_digested() -> bool:
        with services.database.connect() as db:
            return not any(backlog.undigested(db, probe.pair_id))

    file, key = services.home.path / "probe.jsonl", PairKey(f"probe-{next(_probes)}", CHARACTER)
    file.write_text(json.dumps(PROBE))
    probe = persist(partial(import_history, services.database, key, file, ImportOptions()))
    [cut_off] = persist(lambda: [interrupted()])
    persist(lambda: cut_off.isdisjoint(interrupted()))
    persist(is_digested)
    persist(lambda: None not in ping_lanes(services.settings, 2).values())


def _audit(pixie: Pixie, load: Load, undisturbed: PairKey | None, outcome: Outcome) -> None:
    database = pixie.services.database
    if not undisturbed:  # With a model, the last few messages would wait for the talk to go quiet.
        persist(partial(load.is_done, None))
        with database.transaction() as db:
            work.force(db, [Job.DIGEST], None, datetime.now(UTC))
    persist(partial(load.is_done, None))
    with database.snapshot() as db:
        outcome.breaches = audit.breaches(db, load.acknowledged)
    if undisturbed:
        expected = audit.memories(pixie.pair(*undisturbed))
        differing = [key for key in load.imported if audit.memories(pixie.pair(*key)) != expected]
        outcome.breaches["imports with other memories"] = len(differing)
    outcome.acknowledged = sum(map(len, load.acknowledged.values()))
    outcome.imports = len(load.imported)
