"""Grouping things that are about the same."""

from collections import defaultdict

import numpy as np
import scipy  # its parts load on first use, and no turn uses one

from pixie.memory.thresholds import Thresholds
from pixie.text.reading import Vectors


def closeness(cosines: Vectors, thresholds: Thresholds) -> Vectors:
    """`Thresholds.closeness` for many cosines at once."""
    return np.maximum(0, (cosines - thresholds.unrelated) / (1 - thresholds.unrelated))


def groups(likeness: Vectors, at_least: float) -> list[list[int]]:
    """Group the rows of a square matrix, joining groups whose mean likeness is high enough."""
    if len(likeness) < 2:
        return [[row] for row in range(len(likeness))]
    distances = scipy.spatial.distance.squareform(1 - np.minimum(likeness, 1), checks=False)
    hierarchy = scipy.cluster.hierarchy
    labels = hierarchy.fcluster(hierarchy.linkage(distances, "average"), 1 - at_least, "distance")
    members = defaultdict(list)
    for row, label in enumerate(labels):
        members[label].append(row)
    return list(members.values())
