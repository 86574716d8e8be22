"""Comparing a query with stored vectors, without what all of a pair's talk shares."""

import numpy as np

from pixie.memory.centre import Centre
from pixie.memory.recall.rows import Scores
from pixie.text.reading import Vectors


class Lens:
    """The centre moves with every message, so stored vectors stay as they are.

    They are centred through their product with it, the last of `axes`.
    """

    def __init__(self, probes: Vectors, centre: Centre) -> None:
        self._centre = centre
        self.axes = np.vstack([centre.removed_from(probes), centre.vector], dtype=np.float32)
        self._offsets = self.axes[:-1] @ centre.vector[:, None]

    def closeness(self, products: Scores) -> Scores:
        """Turn unit vectors' products with the axes, a row an axis, into a row for each probe."""
        lengths = np.sqrt(1 + self._centre.square - 2 * products[-1])
        return self._centre.closeness((products[:-1] - self._offsets) / lengths)
