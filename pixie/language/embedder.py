"""Which model a pair's memory vectors come from."""

from dataclasses import dataclass

from pixie.language.encoder import Encoder
from pixie.memory import thresholds
from pixie.memory.thresholds import Thresholds

OLLAMA = "ollama:"  # begins the name of every embedder but the built-in one


@dataclass(frozen=True, slots=True)
class Embedder:
    name: str
    width: int
    thresholds: Thresholds

    @classmethod
    def calibrated(cls, encoder: Encoder) -> "Embedder":
        if encoder.name == BUILT_IN.name:
            return BUILT_IN
        return cls(encoder.name, encoder.width, thresholds.calibrate(encoder.embed))

    @property
    def is_built_in(self) -> bool:
        return self.name == BUILT_IN.name


BUILT_IN = Embedder(Encoder.name, Encoder.width, thresholds.BUILT_IN)
