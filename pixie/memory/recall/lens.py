"""Comparing vectors after taking away what all of a pair's talk shares."""

import math

import numpy as np

from pixie.memory.recall.rows import Scores
from pixie.text.reading import Vectors, unit

_FEW = 30  # sentences, whose mean says more about them than about the pair
_MOST_IN_COMMON = 0.1  # closeness; what a pair's sentences share beyond this is their subject


class Lens:
    """Language, register and typos pull vectors together, and would pass for a common subject.

    The centre moves with every message, so stored vectors stay as they are and are centred
    through their product with it, the last of `axes`.
    """

    def __init__(self, probes: Vectors, total: Vectors, count: int, unrelated: float) -> None:
        mean, centre = total / max(count, 1), total / (count + _FEW)
        limit = unrelated + _MOST_IN_COMMON * (1 - unrelated)
        centre *= math.sqrt(limit / max(float(centre @ centre), limit))
        self._square = float(centre @ centre)
        # Whatever of the encoder's own floor the centre has not removed is still there.
        removed = min(2 * float(centre @ mean) - self._square, unrelated)
        self._floor = (unrelated - removed) / (1 - removed)
        self.axes = np.vstack(
            [unit(np.subtract(probes, centre, dtype=np.float32)), centre], dtype=np.float32
        )
        self._offsets = self.axes[:-1] @ centre[:, None]

    def closeness(self, products: Scores) -> Scores:
        """Turn unit vectors' products with the axes, a row an axis, into a row for each probe."""
        lengths = np.sqrt(1 + self._square - 2 * products[-1])
        cosines = (products[:-1] - self._offsets) / lengths
        scaled: Scores = np.maximum(cosines - self._floor, 0) / (1 - self._floor)
        return scaled
