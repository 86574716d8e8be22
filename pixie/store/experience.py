"""A pair's modulations, and the observations that have not become one yet."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from typing import Self

import numpy as np

from pixie.adaptation.axes import Shift
from pixie.adaptation.learning import Observation
from pixie.adaptation.modulations import Modulation
from pixie.store.shelf import Shelf
from pixie.text.reading import Vectors


def _packed(vector: Vectors) -> str:
    return b64encode(vector.astype("<f2").tobytes()).decode()


def _unpacked(packed: str) -> Vectors:
    return np.frombuffer(b64decode(packed), "<f2").astype(np.float32)


@dataclass(frozen=True, slots=True)
class Example:
    message_id: int


@dataclass(frozen=True, slots=True)
class StoredModulation:
    id: str
    embedder: str
    trigger: str
    shift: Shift
    weight: float
    examples: tuple[Example, ...]
    message_ids: tuple[int, ...]

    @classmethod
    def of(cls, one: Modulation, embedder: str) -> Self:
        examples = tuple(map(Example, one.examples))
        cited = tuple(sorted({*one.examples, *one.message_ids}))
        return cls(one.id, embedder, _packed(one.trigger), one.shift, one.weight, examples, cited)

    @property
    def learnt(self) -> Modulation:
        trigger, examples = _unpacked(self.trigger), tuple(e.message_id for e in self.examples)
        return Modulation(self.id, trigger, self.shift, self.weight, examples, self.message_ids)


@dataclass(frozen=True, slots=True)
class StoredObservation:
    id: str
    embedder: str
    situation: str
    shift: Shift
    conversation: str
    message_id: int
    message_ids: tuple[int, ...]
    new: bool  # no reflection has taken it in

    @classmethod
    def of(cls, one: Observation, embedder: str, *, new: bool) -> Self:
        situation, cited = _packed(one.situation), one.message_ids
        return cls(
            one.id, embedder, situation, one.shift, one.conversation, one.turn_id, cited, new
        )

    @property
    def seen(self) -> Observation:
        situation = _unpacked(self.situation)
        return Observation(
            self.id, self.message_id, self.conversation, situation, self.shift, self.message_ids
        )


MODULATIONS = Shelf("modulations", StoredModulation, lambda m: m.id, lambda m: m.message_ids)
OBSERVATIONS = Shelf("observations", StoredObservation, lambda o: o.id, lambda o: o.message_ids)
