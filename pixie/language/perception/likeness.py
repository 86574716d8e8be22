"""The heads that have few examples: they judge a text by its likeness to known ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pixie.language.perception.features import Features, with_cues
from pixie.language.perception.packing import Packable
from pixie.text.reading import Vectors, unit

SHARPNESS = 2.2  # how fast likeness falls with distance


@dataclass(frozen=True, slots=True, eq=False)
class Likeness(Packable):
    """Kernel regression on a set of landmarks. A score estimates the share of its label."""

    projection: Vectors  # from a vector and its cues to the landmarks' smaller space
    offset: Vectors
    landmarks: Vectors  # one unit column each
    votes: Vectors  # one row for each landmark

    def scores(self, inputs: Vectors, features: Sequence[Features]) -> Vectors:
        """Return a row of scores for each row of inputs."""
        points = unit(np.vecmat(with_cues(inputs, features), self.projection) + self.offset)
        return likeness(points, self.landmarks) @ self.votes


def likeness(points: Vectors, landmarks: Vectors) -> Vectors:
    alike: Vectors = np.exp(SHARPNESS * (np.vecmat(points, landmarks) - 1))
    return alike
