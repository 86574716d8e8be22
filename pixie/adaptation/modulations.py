"""Experience in a turn: the situation, and the learnt shifts that it triggers."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pixie.adaptation.axes import Axes, Shift
from pixie.adaptation.gist import Gist
from pixie.adaptation.requests import REQUESTS, combined
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.reading import Vectors

MESSAGES = 4
COVERS = 0.7  # how much of what came before is hidden by a message with a subject of its own
TRIGGERS_FROM = 0.32  # closeness


@dataclass(frozen=True, slots=True, eq=False)
class Modulation:
    id: str  # that of its first observation
    trigger: Vectors
    shift: Shift
    weight: float
    examples: tuple[int, ...] = ()  # the latest turns that taught it
    message_ids: tuple[int, ...] = ()  # the latest of all that went into its trigger


class Modulated(NamedTuple):
    axes: Axes
    fired: tuple[Modulation, ...]


def situation(recent: Sequence[Gist]) -> Vectors | None:
    """Blend the user's last messages in a conversation, given oldest first.

    "Shorter, please" has no substance, so its situation is what was being talked about.
    Without any subject there is no situation.
    """
    weights, showing = [], 1.0
    messages = recent[::-1][:MESSAGES]
    for message in messages:
        weights.append(showing * message.substance)
        showing *= 1 - COVERS * message.substance
    if not any(weights):
        return None
    blend: Vectors = np.array(weights, np.float32).dot([each.vector for each in messages])
    return blend / math.sqrt(blend.dot(blend))  # `unit` takes several times as long


class Experience:
    """A pair's modulations, ready for a turn. Build it when they change, not for every turn."""

    def __init__(
        self, modulations: Iterable[Modulation], thresholds: Thresholds = BUILT_IN
    ) -> None:
        self._modulations = tuple(modulations)
        self._triggers = np.array([each.trigger for each in self._modulations])
        self._cosine = thresholds.unrelated + TRIGGERS_FROM * (1 - thresholds.unrelated)

    def triggered(self, situation: Vectors | None) -> tuple[Modulation, ...]:
        if situation is None or not self._modulations:
            return ()
        rows = (self._triggers.dot(situation) >= self._cosine).nonzero()[0]
        return tuple(self._modulations[row] for row in rows)

    def apply(
        self, core: Axes, situation: Vectors | None, signals: Collection[str] = ()
    ) -> Modulated:
        """Return this turn's axes. What the message itself asks for outranks what was learnt."""
        fired = self.triggered(situation)
        if not fired and REQUESTS.keys().isdisjoint(signals):
            return Modulated(core, ())
        asked = combined(signals)
        learnt = _sum([[move * each.weight for move in each.shift] for each in fired])
        moves = (now or before for now, before in zip(asked, learnt, strict=True))
        return Modulated(core.shifted(Shift(*moves)), fired)


def _sum(shifts: Sequence[Sequence[float]]) -> Shift:
    return Shift(*map(sum, zip(*shifts, strict=True)))
