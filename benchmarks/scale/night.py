"""The nightly run and the idle sweep, by the number of pairs.

The store is filled by SQL, with copies of one imported pair. It is a hard night: in every pair
nodes go cold, entries expire and log rows are pruned, and the share that has talked reflects. The
profiles of changed pairs follow ten minutes later; they are timed on a sample of that share.
"""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

from benchmarks.scale import crowd
from benchmarks.scale.support import without_workers
from benchmarks.turn.figures import p50, print_table, timed
from benchmarks.turn.home import start_command, whole_stack
from benchmarks.turn.material import Material
from pixie.store import backlog
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.turn.services import Services
from pixie.worker.config import celery_app
from pixie.worker.dispatch import sweep
from pixie.worker.waiting import wait_for

SWEEPS = 200
PROFILED = 100


def measure(
    material: Material, pairs: Sequence[int], memories: int, talked: float, processes: int
) -> None:
    found = [_one(material, size, memories, round(size * talked), processes) for size in pairs]
    print_table(
        ("", *(f"{size:,} pairs" for size in pairs), "Ratio"),
        (
            (name, *(f"{each[name]:,.1f}" for each in found), f"{found[-1][name] / first:.1f}")
            for name, first in found[0].items()
        ),
    )


def _one(
    material: Material, pairs: int, memories: int, talked: int, processes: int
) -> dict[str, float]:
    with without_workers(material, cpu_workers=processes) as pixie:
        services = pixie.services
        crowd.fill(pixie, material, pairs, memories, talked)
        with services.database.connect() as db:
            print(backlog.totals(db), flush=True)
            size = sql(db, "SELECT pg_database_size(current_database())").scalar_one()
        with whole_stack(services.settings):
            night = {Job.DECAY: pairs, Job.RETENTION: pairs, Job.REFLECT: talked}
            found = {"Database, MB": size / 1e6, "Nightly run, s": _run(services, night)}
            found["Idle sweep, ms"] = _idle_sweep(services)
            found["`pixie status`, ms"] = timed(start_command(services.settings, "status").wait)
            sample = min(talked, PROFILED)
            found["Profiles, ms a pair"] = _run(services, {Job.DISTILL: sample}) * 1000 / sample
    return found


def _run(services: Services, jobs: dict[Job, int]) -> float:
    """Let each job fall due for its number of pairs, and return the seconds until all are done."""
    due = """
        INSERT INTO work (pair_id, job, due_at) SELECT id, :job, :now FROM pairs WHERE id <= :pairs
        ON CONFLICT (pair_id, job) DO UPDATE SET due_at = :now
    """
    with services.database.transaction() as db:
        for job, pairs in jobs.items():
            sql(db, due, job=job.value, pairs=pairs, now=datetime.now(UTC))
        sql(db, "ANALYZE work")  # On a real night these rows have been there all day.
    began = time.monotonic()
    wait_for(services, None, list(jobs))
    return time.monotonic() - began


def _idle_sweep(services: Services) -> float:
    """Every pair has work ahead of it, and none is due."""
    with services.database.connect() as db:
        sql(db, "UPDATE work SET due_at = due_at + interval '1 day'")
    with celery_app(services.settings) as app:
        return p50([timed(sweep, app, services) for _ in range(SWEEPS)])
