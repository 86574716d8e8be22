"""How likely a cold node is to be on a cluster's subject: the signs, weighed."""

import numpy as np

from pixie.adaptation.reactivation.comparison import Comparison
from pixie.adaptation.reactivation.views import Signs
from pixie.adaptation.reactivation.weights import BIAS, Weights
from pixie.text.reading import Vectors

RADIUS = -1.7  # log odds
SURE = 2.0
SECOND_LOOKS = 200  # nodes in one pass
PLAIN_MATCH = 0.55  # a cosine that is sure, however many other memories are on the subject too
# No sign makes up for these: else what merely stood next to a subject would come back with it,
# and one mention among unrelated remarks would count as several.
REQUIRED = ("memory", "second_entry")
LEAST = 0.05  # cosine, by either encoder


def log_odds(comparison: Comparison, weights: Weights) -> Vectors:
    """Return a row for each cluster. The likeliest nodes are read again for their subject."""
    signs = comparison.first_signs()
    odds, readable = _weighed(signs, weights.first), comparison.readable()
    required = np.stack([signs[name] for name in REQUIRED])
    best = np.where(readable, odds, -np.inf).max(axis=0)
    if nodes := [node for node in np.argsort(-best)[:SECOND_LOOKS] if best[node] > -np.inf]:
        chosen = {name: np.broadcast_to(sign, odds.shape)[:, nodes] for name, sign in signs.items()}
        chosen |= comparison.subject_signs(nodes)
        second = _weighed(chosen, weights.second)
        plain = comparison.plain_cosines(nodes) >= PLAIN_MATCH
        second[plain] = np.maximum(second[plain], SURE)
        odds[:, nodes] = np.where(readable[:, nodes], second, odds[:, nodes])
        again = np.stack([chosen[f"subject_{name}"] for name in REQUIRED]) * readable[:, nodes]
        required[..., nodes] = np.maximum(required[..., nodes], again)
    odds[required.min(axis=0) < LEAST] = -np.inf
    return odds


def _weighed(signs: Signs, weights: dict[str, float]) -> Vectors:
    terms = (weight * signs[name] for name, weight in weights.items() if name != BIAS)
    return np.asarray(sum(terms, weights[BIAS]), np.float32)
