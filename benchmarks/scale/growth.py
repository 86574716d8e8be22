"""What a message costs in an import through all jobs, by the size of the import.

The jobs run in this process, on real servers. Vectors come from a cache; embedding costs the same
for every message, so it is timed on a sample and added.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from benchmarks.scale.support import store, without_workers
from benchmarks.turn.figures import print_table, timed
from benchmarks.turn.material import Material
from pixie import Pixie
from pixie.agents.runner import perform
from pixie.language.encoder import load_encoder
from pixie.settings import Settings
from pixie.store import backlog, work
from pixie.store.jobs import Job

SAMPLE = 384
Steps = dict[str, list[float]]  # the milliseconds of each task


def measure(material: Material, sizes: Sequence[int]) -> None:
    encoder, sample = load_encoder(Settings().cache), material.real[:SAMPLE]
    embedding = timed(encoder.read, [message["content"] for message in sample]) / len(sample)
    with without_workers(material) as pixie:
        _import(pixie, material, SAMPLE)  # Else the first size would pay for loading word lists.
    costs = []
    for size in sizes:
        with without_workers(material) as pixie:
            steps = _import(pixie, material, size)
            with pixie.services.database.connect() as db:
                print(backlog.totals(db))
        rows = [
            (s, len(t), f"{sum(t) / size:.3f}", f"{max(t) / 1000:.1f}") for s, t in steps.items()
        ]
        print_table(("Step", "Tasks", "ms a message", "Longest, s"), rows)
        costs.append(sum(map(sum, steps.values())) / size)
    print_table(
        ("Messages", "ms a message without embedding", "Ratio", "With embedding", "Ratio"),
        (
            (
                f"{size:,}",
                *_beside(cost, costs[0]),
                *_beside(cost + embedding, costs[0] + embedding),
            )
            for size, cost in zip(sizes, costs, strict=True)
        ),
    )


def _beside(cost: float, first: float) -> tuple[str, str]:
    return f"{cost:.2f}", f"{cost / first:.2f}"


def _import(pixie: Pixie, material: Material, size: int) -> Steps:
    services, rows, steps = pixie.services, material.history(size), defaultdict(list)
    began = time.perf_counter()
    pair = store(pixie.pair("ana", "nova"), rows)
    steps["store"].append((time.perf_counter() - began) * 1000)
    while True:
        with services.database.connect() as db:
            if not (due := work.waiting(db, Job, datetime.now(UTC), 1)):
                return steps
        steps[due[0].job].append(timed(perform, services, due[0].job, pair))
