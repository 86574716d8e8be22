"""Every cosine that a rule compares against, as it fits one encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pixie.errors import InvalidInput
from pixie.memory.calibration_texts import FAMILIES
from pixie.text.reading import Vectors


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Cosine similarities between unit vectors, never distances."""

    unrelated: float  # what two texts with nothing in common typically reach
    anchor: float  # a memory bears on a message
    edge: float  # two memories share a subject
    same_fact: float  # two statements say the same
    duplicate: float  # two texts differ in little but wording

    def closeness(self, cosine: float) -> float:
        """Put a cosine on a scale that holds for any encoder: 0 is unrelated, 1 identical."""
        return max(0.0, (cosine - self.unrelated) / (1 - self.unrelated))

    def gravitation(self, cosine: float) -> float:
        """Put a cosine on the scale for which emotional gravitation's constants are made."""
        ours = (self.unrelated, self.anchor, self.edge, self.same_fact, 1)
        return float(np.interp(cosine, ours, (0, 0.40, 0.55, 0.82, 1)))


# What `calibrate` gives for the built-in encoder.
BUILT_IN = Thresholds(unrelated=0.09, anchor=0.40, edge=0.50, same_fact=0.83, duplicate=0.91)


def calibrate(embed: Callable[[Sequence[str]], Vectors]) -> Thresholds:
    """Derive the thresholds for an encoder that returns unit vectors."""
    statements, paraphrases, rivals, related, cues = map(embed, zip(*FAMILIES, strict=True))
    others = ~np.eye(len(FAMILIES), dtype=np.bool_)
    strangers = np.concatenate([(statements @ kind.T)[others] for kind in (related, cues)])
    same, similar = np.vecdot(statements, paraphrases), np.vecdot(statements, rivals)
    anchor = np.quantile(strangers, 0.99)  # one unrelated memory in a hundred gets through
    # Taking two facts for one loses a memory, so the cut lies above most look-alikes.
    same_fact = (np.quantile(similar, 0.8) + np.quantile(same, 0.2)) / 2
    if not anchor < same_fact < np.median(same):
        raise InvalidInput(
            "This embedding model does not rank paraphrases above other texts. Choose another."
        )
    found = (
        np.median(strangers),
        anchor,
        # Edges are drawn among all memories, so chance must pass far more seldom.
        anchor + (same_fact - anchor) / 4,
        same_fact,
        (same_fact + 1) / 2,
    )
    return Thresholds(*(round(float(cosine), 3) for cosine in found))
