"""A character's self vector, and what a pair has taught it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pixie.adaptation.axes import Axes, Shift
from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput, NotFound
from pixie.store import characters, messages, work
from pixie.store.experience import MODULATIONS, OBSERVATIONS, StoredObservation
from pixie.store.jobs import Job
from pixie.turn.adapted import observed
from pixie.turn.inputs import checked_id
from pixie.turn.part import Part

OBSERVATIONS_TO_REFLECT = 5


@dataclass(frozen=True, slots=True)
class ModulationView:
    id: str
    shift: dict[str, float]  # the axes that it moves
    weight: float
    message_ids: list[str]  # the latest turns that taught it


@dataclass(frozen=True, slots=True)
class ExperienceView:
    modulations: list[ModulationView]  # the weightiest first
    waiting: int  # observations that have not become one


class SelfVector(Part):
    def axes(self) -> Axes:
        with self.path.services.database.connect() as db:
            return characters.load(db, self.key.character).axes

    def set_axes(self, **axes: float) -> Axes:
        """Set some of the axes for this character, whoever talks to it."""
        with self.path.services.database.transaction() as db:
            setup = characters.load(db, self.key.character, for_update=True)
            changed = replace(setup.axes, **_checked(axes))
            characters.save(db, self.key.character, replace(setup, axes=changed))
        return changed

    def observe(self, turn_id: str, **shift: float) -> bool:
        """Note that a turn called for a shift, such as `depth=-0.5`. A second call replaces it.

        Return False if the talk had no subject that the shift could be tied to.
        """
        moves, embedder = Shift(**_checked(shift)), self.path.services.encoder.name
        with self._changing_outlook() as (db, pair):
            found = messages.find(db, pair, checked_id(turn_id, "turn's id"))
            if not (turns := [m for m in found if m.role is Role.USER and m.labels]):
                raise NotFound("This pair has no turn with that id. Pass `turn.id` from `listen`.")
            if (seen := observed(db, pair, embedder, turns[-1].id, moves, "host")) is None:
                return False
            OBSERVATIONS.put(db, pair.id, [StoredObservation.of(seen, embedder, new=True)])
            if sum(o.new for o in OBSERVATIONS.load(db, pair.id)) >= OBSERVATIONS_TO_REFLECT:
                work.request(db, pair.id, {Job.REFLECT: datetime.now(UTC)})
        return True

    def experience(self) -> ExperienceView:
        with self._reading() as (db, pair):
            stored = sorted(MODULATIONS.load(db, pair.id), key=lambda each: -each.weight)
            cited = [example.message_id for each in stored for example in each.examples]
            ids = messages.external_ids(db, pair.id, cited)
            waiting = len(OBSERVATIONS.load(db, pair.id))
        views = [
            ModulationView(
                each.id,
                {axis: round(move, 4) for axis, move in each.shift._asdict().items() if move},
                round(each.weight, 4),
                [ids[example.message_id] for example in each.examples],
            )
            for each in stored
        ]
        return ExperienceView(views, waiting)

    def remove_modulation(self, modulation_id: str) -> None:
        with self._changing_outlook() as (db, pair):
            found = MODULATIONS.require(db, pair.id, checked_id(modulation_id, "id"))
            MODULATIONS.remove(db, pair.id, found.id)


def _checked(axes: Mapping[str, object]) -> dict[str, float]:
    if not axes or not axes.keys() <= set(Shift._fields):
        raise InvalidInput(f"Name one or more of the axes {', '.join(Shift._fields)}.")
    numbers = {
        axis: float(value)
        for axis, value in axes.items()
        if isinstance(value, int | float) and not isinstance(value, bool) and -1 <= value <= 1
    }
    if len(numbers) < len(axes):
        raise InvalidInput("An axis is a number from 0 to 1, and a shift one from -1 to 1.")
    return numbers
