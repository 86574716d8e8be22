"""Fits a `Likeness` by kernel ridge regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, solve

from pixie.language.encoder import Encoder
from pixie.language.perception.features import Features, with_cues
from pixie.language.perception.likeness import Likeness, likeness
from pixie.text.reading import Vectors, unit

COMPONENTS = 128
CUE_GAIN = 0.27  # beside a vector of length one
RIDGE = 0.3
ROUNDS = 4
CHUNK = 4000


@dataclass(frozen=True)
class Head:
    """Each array has a row for each text."""

    targets: Vectors
    weights: Vectors  # 0 where the text is unlabelled


def fit_likeness(
    inputs: Vectors, features: Sequence[Features], heads: Sequence[Head], size: int
) -> Likeness:
    """Add landmarks in rounds, each time where the heads are still most wrong."""
    dense = with_cues(inputs, features)
    projection, offset = _projection(dense, sum(head.weights for head in heads))
    points = unit(dense @ projection + offset)
    random = np.random.default_rng(0)
    chosen = np.empty(0, int)
    errors = sum(head.weights * (0.05 + head.targets.sum(axis=1)) for head in heads)
    for _ in range(ROUNDS):
        errors[chosen] = 0
        more = random.choice(len(points), size // ROUNDS, replace=False, p=errors / errors.sum())
        chosen = np.concatenate((chosen, more))
        # The votes are fitted to the landmarks as they will be stored.
        landmarks = points[chosen].T.astype(np.float16).astype(np.float32)
        alike = likeness(points, landmarks)
        votes = [_votes(alike, alike[chosen], head) for head in heads]
        errors = sum(
            head.weights * ((alike @ part - head.targets) ** 2).sum(axis=1, dtype=float)
            for head, part in zip(heads, votes, strict=True)
        )
    return Likeness(projection, offset, landmarks, np.hstack(votes))


def _projection(dense: Vectors, weights: Vectors) -> tuple[Vectors, Vectors]:
    """Keep the vectors' principal components, and the other inputs as they are."""
    vectors = dense[:, : Encoder.width]
    mean = np.average(vectors, axis=0, weights=weights)
    spread, axes = np.linalg.eigh(np.cov(vectors.T, aweights=weights))
    # Half-way to whitening, so that the few axes of topic do not drown out the rest.
    axes = axes[:, -COMPONENTS:] / spread[-COMPONENTS:] ** 0.15
    axes /= np.linalg.norm((vectors - mean) @ axes, axis=1).mean()
    projection = block_diag(axes, CUE_GAIN * np.eye(dense.shape[1] - Encoder.width))
    return np.float32(projection), np.float32(-mean @ projection[: Encoder.width])


def _votes(alike: Vectors, among_landmarks: Vectors, head: Head) -> Vectors:
    gram = RIDGE * (among_landmarks + 0.01 * np.eye(len(among_landmarks)))
    for start in range(0, len(alike), CHUNK):
        rows = slice(start, start + CHUNK)
        weighted = alike[rows] * np.sqrt(head.weights[rows, None], dtype=float)
        gram += weighted.T @ weighted
    wanted = alike.T @ np.float32(head.targets * head.weights[:, None])
    return np.float32(solve(gram, wanted, assume_a="sym"))
