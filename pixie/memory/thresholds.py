"""Every cosine that a rule compares against, as it fits one encoder."""

from dataclasses import dataclass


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


BUILT_IN = Thresholds(unrelated=0.08, anchor=0.38, edge=0.5, same_fact=0.8, duplicate=0.9)
