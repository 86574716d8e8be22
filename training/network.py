"""Fits a `Network` by Adam.

The loss is written out because the corpora label in part: a row may say "one of these
emotions", or "if any emotion at all, this one".
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from pixie.language.perception.features import Features, Keys, with_cues
from pixie.language.perception.network import Network, known_rows, softmax, word_weight
from pixie.text.reading import Vectors

HIDDEN = 160
EPOCHS = 7
BATCH = 256
RATE, WORD_RATE, DECAY = 2e-3, 0.35, 0.1
DROPOUT = 0.3
WORDLESS = 0.25  # share of rows seen without their words, for the sake of other languages
LEAST_COUNT = 9  # of a word that gets scores of its own
EXCUSE = 4.0  # taken off the logit of an excused class
VECTOR_GAIN = 8.0  # brings a unit vector's entries to the size of the cues


@dataclass(frozen=True)
class PartialLabels:
    """Each array has a row for each text, and marks classes with 1."""

    possible: Vectors  # any one of them is right
    excused: Vectors  # the labeller could not choose them, so they are hardly wrong

    def gradient(self, scores: Vectors, rows: np.ndarray) -> Vectors:
        shares = softmax(scores - EXCUSE * self.excused[rows])
        wanted = self.possible[rows] * (shares + 1e-3)
        return np.float32(shares - wanted / wanted.sum(axis=1, keepdims=True))


def fit_network(
    vectors: Vectors, features: Sequence[Features], labels: PartialLabels, repeats: np.ndarray
) -> Network:
    """`repeats` says how often each row is seen in an epoch."""
    random = np.random.default_rng(0)
    dense = with_cues(vectors, features)
    gain = np.float32(np.where(np.arange(dense.shape[1]) < vectors.shape[1], VECTOR_GAIN, 1))
    mean = dense.mean(axis=0)
    dense = (dense - mean) * gain
    keys = _vocabulary(features, repeats)
    words = _word_matrix(keys, features)
    learner = _Learner(dense.shape[1], len(keys), labels, random)
    epoch = np.repeat(np.arange(len(repeats)), repeats)
    order = np.concatenate([random.permutation(epoch) for _ in range(EPOCHS)])
    steps = len(order) // BATCH
    for step, rows in enumerate(np.array_split(order, steps)):
        learner.step(dense[rows], words[rows], rows, pace=1 - step / steps)
    hidden, hidden_bias, output, output_bias = learner.layers
    hidden = hidden * gain[:, None]
    return Network(hidden, hidden_bias - mean @ hidden, output, output_bias, keys, learner.words)


class _Learner:
    def __init__(
        self, inputs: int, keys: int, labels: PartialLabels, random: np.random.Generator
    ) -> None:
        self.labels, self.random = labels, random
        outputs = labels.possible.shape[1]
        self.layers = [
            random.standard_normal((inputs, HIDDEN), np.float32) * inputs**-0.5,
            np.zeros(HIDDEN, np.float32),
            random.standard_normal((HIDDEN, outputs), np.float32) * 0.02,
            np.zeros(outputs, np.float32),
        ]
        self.moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in self.layers]
        self.words = np.zeros((keys, outputs), np.float32)
        self.word_squares = np.full((keys, 1), 0.1, np.float32)
        self.steps = 0

    def step(self, dense: Vectors, words: csr_array, rows: np.ndarray, pace: float) -> None:
        first, first_bias, second, second_bias = self.layers
        dense = dense * self._mask(dense.shape, DROPOUT / 2)
        hidden = dense @ first + first_bias
        gate = (hidden > 0) * self._mask(hidden.shape, DROPOUT)
        hidden *= gate
        worded = self.random.random((len(rows), 1)) >= WORDLESS
        scores = hidden @ second + second_bias + (words @ self.words) * worded
        error = self.labels.gradient(scores, rows)
        back = (error @ second.T) * gate
        self._adam([dense.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)], pace)
        self._adagrad(words, error * worded)

    def _mask(self, shape: tuple[int, ...], dropped: float) -> Vectors:
        return (self.random.random(shape, np.float32) >= dropped) / np.float32(1 - dropped)

    def _adam(self, gradients: list[Vectors], pace: float) -> None:
        self.steps += 1
        rate = RATE * pace
        unbiased = rate * (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, (mean, square), gradient in zip(
            self.layers, self.moments, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer *= 1 - rate * DECAY
            layer -= unbiased * mean / (np.sqrt(square) + 1e-6)

    def _adagrad(self, words: csr_array, error: Vectors) -> None:
        """Update only the words that the batch holds."""
        seen, columns = np.unique(words.indices, return_inverse=True)
        gradient = csr_array((words.data, columns, words.indptr), (len(error), len(seen))).T @ error
        self.word_squares[seen] += (gradient**2).sum(axis=1, keepdims=True)
        self.words[seen] -= WORD_RATE * gradient / np.sqrt(self.word_squares[seen])


def _vocabulary(features: Sequence[Features], repeats: np.ndarray) -> Keys:
    counts: Counter[int] = Counter()
    for item, times in zip(features, repeats, strict=True):
        counts.update(dict.fromkeys(item.keys, times))
    return np.array(sorted(key for key, count in counts.items() if count >= LEAST_COUNT), np.uint32)


def _word_matrix(keys: Keys, features: Sequence[Features]) -> csr_array:
    columns = [known_rows(keys, item) for item in features]
    lengths = [len(found) for found in columns]
    values = np.repeat(np.float32([word_weight(item) for item in features]), lengths)
    starts = np.cumsum([0, *lengths])
    return csr_array((values, np.concatenate(columns), starts), (len(features), len(keys)))
