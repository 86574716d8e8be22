"""The rare words that memories share. An encoder makes little of those, and nothing of names."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import scipy  # its parts load on first use, and no turn uses one

from pixie.text.reading import Vectors

RARE_COUNT = 5
RARE_SHARE = 0.01  # of the cold nodes; a commoner word counts for less


class Keywords:
    """A row for each cold node, and then for each staged entry, with a weight for each word."""

    def __init__(
        self, rows: Iterable[Mapping[str, float]], cold: int, ignored: Collection[str] = ()
    ) -> None:
        columns: dict[str, int] = {}
        weights: list[float] = []
        places: list[int] = []
        bounds = [0]
        for row in rows:
            weights += row.values()
            places += (columns.setdefault(word, len(columns)) for word in row)
            bounds.append(len(places))
        shape = len(bounds) - 1, len(columns)
        table = scipy.sparse.csr_array((weights, places, bounds), shape, dtype=np.float32)
        rare = max(RARE_COUNT, RARE_SHARE * cold)
        rarity = rare / np.maximum(rare, table[:cold].sum(axis=0))
        rarity[[place for word, place in columns.items() if word in ignored]] = 0
        self._cold = table[:cold]
        self._staged: Vectors = (table[cold:].toarray() * rarity).astype(np.float32)

    def among_staged(self) -> Vectors:
        shared: Vectors = np.minimum(self._staged @ self._staged.T, 1)
        return shared

    def shared(self, members: Vectors) -> Vectors:
        """Return from 0 to 1 how much of each cluster's wording each cold node has."""
        means = members @ self._staged / members.sum(axis=1, keepdims=True)
        found: Vectors = np.minimum(np.sqrt(self._cold.power(2) @ means.T**2).T, 1)
        return found
