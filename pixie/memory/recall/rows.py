"""An array that can be appended to."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Indices = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

_GROWTH = 1.25  # doubling would waste too much over a thousand pairs


class Rows:
    """Appending is amortised O(1). `values` is a view that holds until the next append."""

    def __init__(self, dtype: DTypeLike, *shape: int) -> None:
        self._buffer: NDArray[Any] = np.zeros((0, *shape), dtype)
        self.values = self._buffer

    def __len__(self) -> int:
        return len(self.values)

    @property
    def nbytes(self) -> int:
        return self._buffer.nbytes

    def grow(self, count: int) -> NDArray[Any]:
        """Append rows of zeros and return them."""
        start, end = len(self), len(self) + count
        if end > len(self._buffer):
            capacity = max(end + 16, int(start * _GROWTH))
            self._buffer = np.zeros((capacity, *self._buffer.shape[1:]), self._buffer.dtype)
            self._buffer[:start] = self.values
        self.values = self._buffer[:end]
        return self.values[start:]

    def extend(self, rows: NDArray[Any] | list[Any]) -> None:
        if len(rows):
            self.grow(len(rows))[:] = rows

    def drop(self, places: Indices) -> None:
        """Remove the rows at these rising places. Only those after the first are moved."""
        if len(places):
            kept = np.delete(self.values[places[0] :], places - places[0], axis=0)
            self.values[places[0] :] = 0
            self.values = self._buffer[: places[0]]
            self.extend(kept)


def best(scores: NDArray[Any], count: int) -> Indices:
    """Return the positions of the highest scores in rising position; later ones win ties."""
    if len(scores) <= count:
        return np.arange(len(scores))
    cut = np.partition(scores, -count)[-count]
    reached = np.flatnonzero(scores >= cut)
    return np.sort(reached[np.argsort(scores[reached], kind="stable")[-count:]])
