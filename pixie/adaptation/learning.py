"""How observed shifts become modulations, and how those grow, fuse and fade."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from pixie.adaptation.axes import Shift
from pixie.adaptation.grouping import closeness, groups
from pixie.adaptation.modulations import Experience, Modulation
from pixie.errors import InvalidInput
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.reading import Vectors, unit

OBSERVATIONS = 5
CONVERSATIONS = 2
FIRST_WEIGHT = 0.5
CONFIRMATION = 0.1
CONTRADICTION = 0.2
FADE = 0.98
FLOOR = 0.05
MOST_MODULATIONS = 150
MOST_WAITING = 300
EXAMPLES = 5
SOURCES = 100  # by then, next to nothing of an older message is left in a trigger

SIMILAR_SITUATIONS = 0.09  # mean closeness among observations
SIMILAR_TRIGGERS = 0.65  # closeness
SIMILAR_SHIFTS = 0.7  # cosine; as far below zero, two shifts contradict each other


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """A shift that was asked for, supplied by the host or favoured by feedback."""

    id: str
    turn_id: int
    conversation: str
    situation: Vectors
    shift: Shift
    message_ids: tuple[int, ...] = ()  # those that make up the situation

    def __post_init__(self) -> None:
        if not all(-1 <= move <= 1 for move in self.shift) or max(map(abs, self.shift)) < 1e-6:
            raise InvalidInput("A shift must move at least one axis, and each by at most 1.")


class Step(StrEnum):
    CONFIRMED = "confirmed"
    CONTRADICTED = "contradicted"
    CRYSTALLISED = "crystallised"
    FUSED = "fused"  # into another modulation
    DROPPED = "dropped"  # for lack of room


class Learnt(NamedTuple):
    """`modulations` and `waiting` replace the stored ones; `steps` is for the log."""

    modulations: list[Modulation]
    waiting: list[Observation]
    steps: list[tuple[Step, str]]


def learn(
    modulations: Sequence[Modulation],
    waiting: Sequence[Observation],
    new: Iterable[Observation],
    thresholds: Thresholds = BUILT_IN,
) -> Learnt:
    """Take in new observations, oldest first. Each must be passed as new only once."""
    run = _Run(modulations, waiting, thresholds)
    for observation in new:
        run.observe(observation)
    run.fuse()
    run.make_room()
    return Learnt(list(run.modulations.values()), run.waiting, run.steps)


def fade(modulations: Iterable[Modulation], used: Collection[str]) -> list[Modulation]:
    """Weaken, once in each reflection run, those that have not fired since the last one."""
    return [
        each if each.id in used else _weighing(each, each.weight * FADE) for each in modulations
    ]


class _Run:
    def __init__(
        self,
        modulations: Sequence[Modulation],
        waiting: Sequence[Observation],
        thresholds: Thresholds,
    ) -> None:
        self.modulations = {each.id: each for each in modulations}
        self.waiting = list(waiting)
        self.steps: list[tuple[Step, str]] = []
        self._thresholds = thresholds

    def observe(self, seen: Observation) -> None:
        explained = False
        experience = Experience(self.modulations.values(), self._thresholds)
        for each in experience.triggered(seen.situation):
            agreement = _agreement([each.shift, seen.shift])[0, 1]
            if agreement >= SIMILAR_SHIFTS:
                self._keep(Step.CONFIRMED, _confirmed(each, seen))
                explained = True
            elif agreement <= -SIMILAR_SHIFTS:
                self._keep(Step.CONTRADICTED, _weighing(each, each.weight - CONTRADICTION))
        if not explained:
            self.waiting = [*self.waiting, seen][-MOST_WAITING:]
            self._crystallise()

    def fuse(self) -> None:
        all_ = list(self.modulations.values())
        for rows in self._alike([(each.trigger, each.shift) for each in all_], SIMILAR_TRIGGERS):
            first, *others = parts = [all_[row] for row in rows]
            if others:
                self.modulations[first.id] = _mean(parts)
                self._remove(Step.FUSED, others)

    def make_room(self) -> None:
        all_ = list(self.modulations.values())
        kept = set(nlargest(MOST_MODULATIONS, reversed(all_), attrgetter("weight")))
        self._remove(Step.DROPPED, [each for each in all_ if each not in kept])

    def _crystallise(self) -> None:
        waiting = self.waiting
        pairs = [(each.situation, each.shift) for each in waiting]
        for rows in self._alike(pairs, SIMILAR_SITUATIONS):
            seen = [waiting[row] for row in rows]
            conversations = {each.conversation for each in seen}
            if len(seen) >= OBSERVATIONS and len(conversations) >= CONVERSATIONS:
                self._keep(Step.CRYSTALLISED, _mean([_alone(each) for each in seen]))
                self.waiting = [each for each in self.waiting if each not in seen]

    def _alike(self, pairs: list[tuple[Vectors, Shift]], at_least: float) -> Iterator[list[int]]:
        """Group by the direction of the shift, and within that by situation."""
        if not pairs:
            return
        for rows in groups(_agreement([shift for _, shift in pairs]), SIMILAR_SHIFTS):
            vectors = np.stack([pairs[row][0] for row in rows])
            for group in groups(closeness(vectors @ vectors.T, self._thresholds), at_least):
                yield [rows[member] for member in group]

    def _keep(self, step: Step, modulation: Modulation) -> None:
        self.modulations[modulation.id] = modulation
        self.steps.append((step, modulation.id))

    def _remove(self, step: Step, modulations: Iterable[Modulation]) -> None:
        for each in modulations:
            del self.modulations[each.id]
            self.steps.append((step, each.id))


def _agreement(shifts: Sequence[Shift]) -> Vectors:
    directions = unit(np.array(shifts, dtype=np.float32))
    return directions @ directions.T


def _weighing(modulation: Modulation, weight: float) -> Modulation:
    return replace(modulation, weight=min(1.0, max(FLOOR, weight)))


def _alone(seen: Observation) -> Modulation:
    return Modulation(
        seen.id, seen.situation, seen.shift, FIRST_WEIGHT, (seen.turn_id,), seen.message_ids
    )


def _confirmed(modulation: Modulation, seen: Observation) -> Modulation:
    """Move the trigger a little too, so that it comes to cover the whole subject."""
    return replace(
        _weighing(modulation, modulation.weight + CONFIRMATION),
        trigger=unit(OBSERVATIONS * modulation.trigger + seen.situation),
        examples=(*modulation.examples, seen.turn_id)[-EXAMPLES:],
        message_ids=_latest((modulation.message_ids, seen.message_ids), SOURCES),
    )


def _mean(parts: Sequence[Modulation]) -> Modulation:
    weights = np.array([each.weight for each in parts])
    shares = weights / weights.sum()
    return Modulation(
        parts[0].id,
        unit((shares @ np.stack([each.trigger for each in parts])).astype(np.float32)),
        Shift(*(shares @ np.array([each.shift for each in parts])).tolist()),
        float(shares @ weights),
        _latest((each.examples for each in parts), EXAMPLES),
        _latest((each.message_ids for each in parts), SOURCES),
    )


def _latest(ids: Iterable[Iterable[int]], count: int) -> tuple[int, ...]:
    return tuple(sorted({key for some in ids for key in some})[-count:])
