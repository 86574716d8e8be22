"""Finding the cold memories whose subject has come up again."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import compress

import numpy as np

from pixie.adaptation.reactivation.comparison import Comparison, Read, once
from pixie.adaptation.reactivation.radius import RADIUS, SURE, log_odds
from pixie.adaptation.reactivation.talk import Cold, Staged
from pixie.adaptation.reactivation.weights import load_weights
from pixie.text.reading import Vectors, unit

SCAN_AT = 20  # staged entries
SCAN_AFTER = timedelta(hours=24)
COLD_DAYS = 90
PASSES = 3
MANY = 4  # nodes that are surely on one cluster's subject


@dataclass(frozen=True, slots=True)
class Return:
    node_id: int
    cluster: tuple[int, ...]  # the staged entries that called it back, closest first
    density: int
    threshold: float


def scan_is_due(staged: int, oldest: datetime, now: datetime) -> bool:
    return staged >= SCAN_AT or (staged > 0 and now - oldest >= SCAN_AFTER)


def threshold(cold_days: float) -> float:
    """Return the density to exceed: the longer a memory has been cold, the more it takes."""
    return 2 * (1 + math.log(max(cold_days, COLD_DAYS) / COLD_DAYS))


def scan(
    staged: Sequence[Staged], cold: Sequence[Cold], read: Read, earlier: Sequence[Staged] = ()
) -> list[Return]:
    """Return the cold nodes to reactivate, each once. Entries run oldest first.

    `earlier` are the last twenty entries that were scanned before, so that a subject is not
    missed because a scan fell into the middle of it. Time grows with the square of the entries.
    """
    returns: list[Return] = []
    entries, seen, read = [*earlier, *staged], len(earlier), once(read)
    for _ in range(PASSES):
        if not (entries[seen:] and cold):
            break
        # Much on one subject makes it look ordinary, until what surely belongs to it is out.
        found, entries = _pass(entries, seen, cold, read)
        returns += found
        back = {each.node_id for each in found}
        cold, seen = [node for node in cold if node.id not in back], 0
    return returns


def _pass(
    entries: Sequence[Staged], seen: int, cold: Sequence[Cold], read: Read
) -> tuple[list[Return], list[Staged]]:
    """Return what comes back, and the entries whose subject has many cold nodes."""
    weights = load_weights()
    comparison = Comparison(entries, cold, read, weights.commonplace)
    clusters = [[entries[row] for row in rows] for rows in comparison.clusters]
    if not clusters:
        return [], []
    odds = log_odds(comparison, weights)
    odds[[max(rows) < seen for rows in comparison.clusters]] = -np.inf
    densities = (odds > RADIUS).sum(axis=1) + list(map(len, clusters))
    needed = [threshold(node.cold_days) for node in cold]
    odds[densities[:, None] <= needed] = -np.inf
    found = [
        Return(node.id, _closest_first(clusters[best], node), int(densities[best]), needed[column])
        for column, (node, best) in enumerate(zip(cold, odds.argmax(axis=0), strict=True))
        if odds[best, column] > RADIUS
    ]
    large = compress(clusters, (odds >= SURE).sum(axis=1) >= MANY)
    return found, [entry for cluster in large for entry in cluster]


def fingerprint(recent: Vectors) -> Vectors:
    """Return the centroid of a pair's recent entries, given one a row."""
    return unit(recent.sum(axis=0))


def fingerprint_shift(before: Vectors, after: Vectors) -> float:
    """Return how far the context has moved, as a cosine distance."""
    return max(0.0, 1 - float(before @ after))


def _closest_first(cluster: list[Staged], node: Cold) -> tuple[int, ...]:
    vector = node.scene.remark.vector
    return tuple(e.id for e in sorted(cluster, key=lambda e: -e.scene.remark.vector @ vector))
