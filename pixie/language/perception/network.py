"""The emotion head, which has enough examples to learn from single words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pixie.language.perception.features import Features, Keys, with_cues
from pixie.language.perception.packing import Packable
from pixie.text.reading import Vectors


@dataclass(frozen=True, slots=True, eq=False)
class Network(Packable):
    """One hidden layer over the vector and the cues, plus a score for each known word."""

    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors
    output_bias: Vectors
    keys: Keys  # sorted
    word_scores: Vectors  # one row for each key

    def scores(self, inputs: Vectors, features: Sequence[Features]) -> Vectors:
        """Return a row of logits for each row of inputs."""
        hidden = np.maximum(with_cues(inputs, features) @ self.hidden + self.hidden_bias, 0)
        scores: Vectors = hidden @ self.output + self.output_bias
        for row, item in zip(scores, features, strict=True):
            row += self.word_scores[known_rows(self.keys, item)].sum(axis=0) * word_weight(item)
        return scores


def known_rows(keys: Keys, features: Features) -> NDArray[np.intp]:
    """Return where in `keys` the features' keys are, leaving out those that are not there."""
    wanted = np.fromiter(features.keys, np.uint32, len(features.keys))
    rows = keys[:-1].searchsorted(wanted)
    found: NDArray[np.intp] = rows[keys[rows] == wanted]
    return found


def word_weight(features: Features) -> float:
    """Return what one word counts for, so that a long text is no surer than a short one."""
    return float(len(features.keys) ** -0.5)


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return shares
