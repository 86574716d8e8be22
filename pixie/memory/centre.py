"""What all of a pair's talk shares."""

import math

import numpy as np

from pixie.text.reading import Vectors, unit

_FEW = 30  # sentences, whose mean says more about them than about the pair
_MOST_IN_COMMON = 0.1  # closeness; what a pair's sentences share beyond this is their subject


class Centre:
    """Language, register and typos pull vectors together, and would pass for a common subject."""

    def __init__(self, total: Vectors, count: int, unrelated: float) -> None:
        mean, vector = total / max(count, 1), total / (count + _FEW)
        limit = unrelated + _MOST_IN_COMMON * (1 - unrelated)
        self.vector = vector * math.sqrt(limit / max(float(vector @ vector), limit))
        self.square = float(self.vector @ self.vector)
        # Whatever of the encoder's own floor the centre has not removed is still there.
        removed = min(2 * float(self.vector @ mean) - self.square, unrelated)
        self.floor = (unrelated - removed) / (1 - removed)

    def removed_from(self, vectors: Vectors) -> Vectors:
        return unit(np.subtract(vectors, self.vector, dtype=np.float32))

    def closeness(self, cosines: Vectors) -> Vectors:
        """Scale the cosines of vectors without the centre: 0 is unrelated, 1 identical."""
        scaled: Vectors = np.maximum(cosines - self.floor, 0) / (1 - self.floor)
        return scaled
