"""The five profiles of each actor: their material, and their wording without a model."""

from pixie.memory.profiles.change import changed_enough, fingerprint
from pixie.memory.profiles.composition import compose

__all__ = ["changed_enough", "compose", "fingerprint"]
