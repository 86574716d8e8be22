"""Fits a `Network` by Adam.

The loss is written out because the corpora label in part: a row may say "one of these
emotions", "if any emotion at all, this one", or nothing about a head.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pixie.language.perception.features import Features, Keys, with_cues
from pixie.language.perception.network import Network, known_rows, softmax, word_weight
from pixie.text.reading import Vectors

WIDTH = 384
VECTOR_GAIN = 8.0  # brings a unit vector's entries to the size of the cues


@dataclass(frozen=True)
class Head:
    """One softmax. Each array has a row for each text."""

    targets: Vectors
    weights: Vectors  # 0 where the text is unlabelled
    any_of: bool = False  # any target is right, rather than all in their shares
    ruled_out: Vectors | None = None  # 1 for classes that the labeller could not choose

    def gradient(self, scores: Vectors, rows: np.ndarray) -> Vectors:
        shares = softmax(scores if self.ruled_out is None else scores - 30 * self.ruled_out[rows])
        wanted = self.targets[rows] * (shares + 1e-3 if self.any_of else 1)
        wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), 1e-9)
        return (shares - wanted) * self.weights[rows, None]


@dataclass(frozen=True)
class Recipe:
    hidden: int
    epochs: int
    batch: int
    rate: float
    word_rate: float
    decay: float
    dropout: float
    wordless: float  # share of rows seen without their words, for the sake of other languages
    least_count: int


def fit(
    inputs: Vectors,
    features: Sequence[Features],
    heads: Sequence[Head],
    recipe: Recipe,
    repeats: np.ndarray | None = None,
) -> Network:
    """`repeats` says how often a row is seen in an epoch, on average."""
    random = np.random.default_rng(0)
    repeats = np.ones(len(inputs)) if repeats is None else repeats
    dense = with_cues(inputs, features)
    gain = np.where(np.arange(dense.shape[1]) < WIDTH, VECTOR_GAIN, 1).astype(np.float32)
    mean = dense.mean(axis=0)
    dense = (dense - mean) * gain
    keys = _vocabulary(features, repeats, recipe.least_count)
    words = _word_matrix(keys, features)
    learner = _Learner(dense.shape[1], len(keys), heads, recipe, random)
    steps = int(recipe.epochs * repeats.sum() / recipe.batch)
    order = np.concatenate([_epoch(repeats, random) for _ in range(recipe.epochs)])
    for step, rows in enumerate(np.array_split(order, steps)):
        learner.step(dense[rows], words[rows], rows, pace=1 - step / steps)
    hidden, hidden_bias, output, output_bias = learner.layers
    hidden = hidden * gain[:, None]
    return Network(hidden, hidden_bias - mean @ hidden, output, output_bias, keys, learner.words)


class _Learner:
    def __init__(
        self,
        inputs: int,
        keys: int,
        heads: Sequence[Head],
        recipe: Recipe,
        random: np.random.Generator,
    ) -> None:
        self.heads, self.recipe, self.random = heads, recipe, random
        self.bounds = np.cumsum([head.targets.shape[1] for head in heads])
        hidden, outputs = recipe.hidden, self.bounds[-1]
        self.layers = [
            random.standard_normal((inputs, hidden), np.float32) * inputs**-0.5,
            np.zeros(hidden, np.float32),
            random.standard_normal((hidden, outputs), np.float32) * 0.02,
            np.zeros(outputs, np.float32),
        ]
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in self.layers]
        self.words = np.zeros((keys, outputs), np.float32)
        self.word_squares = np.full((keys, 1), 0.1, np.float32)
        self.steps = 0

    def step(self, dense: Vectors, words: csr_array, rows: np.ndarray, pace: float) -> None:
        first, first_bias, second, second_bias = self.layers
        dense = dense * self._mask(dense.shape, self.recipe.dropout / 2)
        hidden = dense @ first + first_bias
        gate = (hidden > 0) * self._mask(hidden.shape, self.recipe.dropout)
        hidden *= gate
        worded = self.random.random((len(rows), 1)) >= self.recipe.wordless
        error = self._error(hidden @ second + second_bias + (words @ self.words) * worded, rows)
        back = (error @ second.T) * gate
        self._adam([dense.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)], pace)
        self._adagrad(words, error * worded)

    def _error(self, scores: Vectors, rows: np.ndarray) -> Vectors:
        parts = zip(self.heads, np.split(scores, self.bounds[:-1], axis=1), strict=True)
        return np.hstack([head.gradient(part, rows) for head, part in parts], dtype=np.float32)

    def _mask(self, shape: tuple[int, ...], dropped: float) -> Vectors:
        return (self.random.random(shape, np.float32) >= dropped) / np.float32(1 - dropped)

    def _adam(self, gradients: list[Vectors], pace: float) -> None:
        self.steps += 1
        rate = self.recipe.rate * pace
        unbiased = rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, (mean, square), gradient in zip(
            self.layers, self.moments, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer *= 1 - rate * self.recipe.decay
            layer -= unbiased * mean / (np.sqrt(square) + 1e-6)

    def _adagrad(self, words: csr_array, error: Vectors) -> None:
        """Update only the words that the batch holds."""
        seen, columns = np.unique(words.indices, return_inverse=True)
        gradient = csr_array((words.data, columns, words.indptr), (len(error), len(seen))).T @ error
        self.word_squares[seen] += (gradient**2).sum(axis=1, keepdims=True)
        self.words[seen] -= self.recipe.word_rate * gradient / np.sqrt(self.word_squares[seen])


def _epoch(repeats: np.ndarray, random: np.random.Generator) -> np.ndarray:
    counts = (repeats + random.random(len(repeats))).astype(int)
    return random.permutation(np.repeat(np.arange(len(repeats)), counts))


def _vocabulary(features: Sequence[Features], repeats: np.ndarray, least_count: int) -> Keys:
    counts: Counter[int] = Counter()
    for item, times in zip(features, repeats, strict=True):
        counts.update(dict.fromkeys(item.keys, times))
    return np.array(sorted(key for key, count in counts.items() if count >= least_count), np.uint32)


def _word_matrix(keys: Keys, features: Sequence[Features]) -> csr_array:
    columns = [known_rows(keys, item) for item in features]
    lengths = [len(found) for found in columns]
    values = np.repeat(np.float32([word_weight(item) for item in features]), lengths)
    starts = np.cumsum([0, *lengths])
    return csr_array((values, np.concatenate(columns), starts), (len(features), len(keys)))
