"""What a reflection learns about the self vector: modulations form, fuse and fade."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Self

import numpy as np

from pixie.adaptation.axes import Shift
from pixie.adaptation.learning import MOST_WAITING, Learnt, Observation, fade, learn
from pixie.adaptation.modulations import Modulation
from pixie.adaptation.requests import REQUESTS, combined
from pixie.agents.run import Run
from pixie.ei.vocabulary import Role
from pixie.regulation.resolution import Dimension, Force, Resolution
from pixie.store import log, messages, pairs
from pixie.store.database import Db
from pixie.store.experience import MODULATIONS, OBSERVATIONS, StoredModulation, StoredObservation
from pixie.store.messages import Message
from pixie.text.reading import unit
from pixie.turn.adapted import observed

FAVOURED = 0.4  # the shift in depth that feedback stands for; a request is plainer
FEEDBACK_CASES = 10


@dataclass(frozen=True, slots=True)
class Lesson:
    run: Run
    learnt: Learnt
    observed: int

    @classmethod
    def draw(
        cls, run: Run, fresh: range, said: Sequence[Message], formed: Sequence[Resolution]
    ) -> Self:
        """`fresh` are the ids that no reflection has seen, and `formed` this one's resolutions."""
        with run.read() as db:
            known = [_modulation(db, run, each) for each in MODULATIONS.load(db, run.pair.id)]
            stored = sorted(OBSERVATIONS.load(db, run.pair.id), key=attrgetter("message_id"))
            seen = [(one, each.new) for each in stored if (one := _observation(db, run, each))]
            waiting = [one for one, is_new in seen if not is_new]
            new = [one for one, is_new in seen if is_new]
            new += filter(None, (*_requested(db, run, fresh), *_favoured(db, run, said, formed)))
        new.sort(key=attrgetter("turn_id"))
        learnt = learn(known, waiting, new, run.services.thresholds)
        live = [m.stance for m in said if m.id in fresh and m.stance]
        # A run that only sees time pass, or an import, says nothing about what is still needed.
        if live or run.claim.forced:
            used = {key for stance in live for key in stance.modulations}
            used.update(key for _, key in learnt.steps)
            learnt = learnt._replace(modulations=fade(learnt.modulations, used))
        return cls(run, learnt, len(new))

    def save(self, db: Db) -> None:
        run, (modulations, waiting, steps) = self.run, self.learnt
        if not (modulations or waiting or self.observed):
            return
        pair_id, embedder = run.pair.id, run.services.encoder.name
        MODULATIONS.replace(db, pair_id, (StoredModulation.of(m, embedder) for m in modulations))
        OBSERVATIONS.replace(
            db, pair_id, (StoredObservation.of(each, embedder, new=False) for each in waiting)
        )
        if modulations:
            pairs.change_outlook(db, pair_id)
        run.counts.update(step.value for step, _ in steps)
        weights = {each.id: round(each.weight, 4) for each in modulations}
        run.log(
            log.Kind.DB_WRITE,
            observed=self.observed,
            waiting=len(waiting),
            steps=steps,
            modulations=weights,
        )


def _observe(db: Db, run: Run, message_id: int, shift: Shift, by: str) -> Observation | None:
    return observed(db, run.pair, run.services.encoder.name, message_id, shift, by)


def _requested(db: Db, run: Run, fresh: range) -> Iterator[Observation | None]:
    for message in messages.signalling(db, run.pair, REQUESTS, fresh.start - 1, MOST_WAITING):
        if message.id in fresh and message.labels:
            yield _observe(db, run, message.id, combined(message.labels.signals), "user")


def _favoured(
    db: Db, run: Run, said: Sequence[Message], formed: Sequence[Resolution]
) -> Iterator[Observation | None]:
    """A preference in length cites the short replies, whether they went down well or badly."""
    for each in formed:
        if (each.force, each.dimension) == (Force.FEEDBACK, Dimension.LENGTH):
            shift = Shift(depth=-FAVOURED if each.baseline.level > 0 else FAVOURED)
            for key in _answered(said, set(map(int, each.message_ids)))[-FEEDBACK_CASES:]:
                yield _observe(db, run, key, shift, "feedback")


def _answered(said: Sequence[Message], replies: set[int]) -> list[int]:
    asked: dict[str, int] = {}
    found = []
    for message in said:
        if message.role is Role.USER:
            asked[message.conversation] = message.id
        elif message.id in replies and message.conversation in asked:
            found.append(asked.pop(message.conversation))
    return found


def _observation(db: Db, run: Run, stored: StoredObservation) -> Observation | None:
    """One of another embedding model is taken anew from its messages."""
    if stored.embedder == run.services.encoder.name:
        return stored.seen
    again = _observe(db, run, stored.message_id, stored.shift, stored.id)
    return again and replace(again, id=stored.id)


def _modulation(db: Db, run: Run, stored: StoredModulation) -> Modulation:
    """After a change of the embedding model, its examples give it a new trigger."""
    learnt = stored.learnt
    if stored.embedder == run.services.encoder.name:
        return learnt
    seen = (_observe(db, run, key, stored.shift, stored.id) for key in learnt.examples)
    return replace(learnt, trigger=unit(np.stack([e.situation for e in seen if e]).sum(axis=0)))
