"""A text as an encoder has read it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


def unit(vectors: Vectors) -> Vectors:
    """Scale a vector, or each row of a matrix, to length one."""
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    """`sentences` is `split_sentences(text)`; every vector has length one."""

    text: str
    sentences: tuple[str, ...]
    vectors: Vectors  # one row for each sentence
    vector: Vectors  # the whole text

    @classmethod
    def of(cls, text: str, sentences: tuple[str, ...], vectors: Vectors) -> Self:
        """Derive the whole text's vector, so that no word is embedded twice."""
        weights = np.array([len(sentence) for sentence in sentences], dtype=np.float32)
        return cls(text, sentences, vectors, unit(weights @ vectors))
