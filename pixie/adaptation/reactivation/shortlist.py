"""Choosing the cold nodes that are worth reading in context, where a pair has very many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pixie.adaptation.reactivation.keywords import Keywords
from pixie.text.reading import Vectors, unit

SHORTLIST = 1000
NEIGHBOUR = 0.5
KEYWORD_BONUS = 0.4  # in cosine


class Sketch(NamedTuple):
    vector: Vectors  # by any embedder
    keywords: Sequence[str]


def shortlist(staged: Sequence[Sketch], cold: Sequence[Sketch], most: int = SHORTLIST) -> list[int]:
    """Return the places of the nodes that stand out most for any entry. Both run oldest first."""
    if len(cold) <= most:
        return list(range(len(cold)))
    new, old = (np.stack([each.vector for each in some]) for some in (staged, cold))
    centre = old.mean(axis=0)
    # "tax return" is to meet "tax office".
    words = (dict.fromkeys(" ".join(each.keywords).split(), 1.0) for each in (*cold, *staged))
    shared = Keywords(words, len(cold)).shared(np.eye(len(staged), dtype=np.float32))
    likeness = _in_context(new - centre) @ _in_context(old - centre).T + KEYWORD_BONUS * shared
    excess = likeness - np.quantile(likeness, 0.9, axis=1, keepdims=True)
    return sorted(np.argsort(-excess.max(axis=0), kind="stable")[:most].tolist())


def _in_context(vectors: Vectors) -> Vectors:
    padded = np.pad(vectors, ((1, 1), (0, 0)))
    return unit(vectors + NEIGHBOUR * (padded[:-2] + padded[2:]))
