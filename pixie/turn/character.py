"""What the user decides about a pair: the seed character, names, pronouns and the time zone."""

from datetime import UTC, datetime

from pixie.errors import InvalidInput, NotFound
from pixie.store import pairs, seeds, work
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.seeds import Seed
from pixie.turn.inputs import checked_id, checked_text, checked_zone
from pixie.turn.part import Part

USUAL_SEEDS = 3
MOST_SEEDS = 20
LONGEST_SEED = 8000


class CharacterSetup(Part):
    def seeds(self) -> list[Seed]:
        """Return the seed instructions, removed ones too."""
        with self._reading() as (db, pair):
            return seeds.load(db, pair.id)

    def add_seed(
        self, text: str, *, replace: int | None = None, beyond_limit: bool = False
    ) -> Seed:
        """Add an instruction about who the character is. Saying one again changes nothing."""
        text = checked_text(text, "seed instruction", LONGEST_SEED).strip()
        with self._changing_outlook(create=True) as (db, pair):
            if replace is not None:
                seeds.set_active(db, pair.id, _seed(db, pair.id, replace).id, False)
            active = [seed for seed in seeds.load(db, pair.id) if seed.active]
            if same := next((seed for seed in active if seed.text == text), None):
                return same
            _check_room(len(active), beyond_limit)
            return seeds.add(db, pair.id, text)

    def remove_seed(self, seed_id: int) -> None:
        with self._changing_outlook() as (db, pair):
            seeds.set_active(db, pair.id, _seed(db, pair.id, seed_id).id, False)

    def restore_seed(self, seed_id: int) -> None:
        with self._changing_outlook() as (db, pair):
            others = [s for s in seeds.load(db, pair.id) if s.active and s.id != seed_id]
            _check_room(len(others), beyond_limit=True)
            seeds.set_active(db, pair.id, _seed(db, pair.id, seed_id).id, True)

    def configure(
        self,
        *,
        user_name: str | None = None,
        character_name: str | None = None,
        user_pronouns: str | None = None,
        character_pronouns: str | None = None,
        timezone: str | None = None,
    ) -> None:
        """Set what is given, and leave the rest."""
        given = {
            "user_name": user_name,
            "character_name": character_name,
            "user_pronouns": user_pronouns,
            "character_pronouns": character_pronouns,
            "timezone": None if timezone is None else checked_zone(timezone).key,
        }
        values = {
            name: " ".join(checked_id(value, name.replace("_", " ")).split())
            for name, value in given.items()
            if value is not None
        }
        with self._changing_outlook(create=True) as (db, pair):
            if pairs.configure(db, pair.id, values):
                work.request(db, pair.id, {Job.DISTILL: datetime.now(UTC)})


def _seed(db: Db, pair_id: int, seed_id: int) -> Seed:
    if found := next((seed for seed in seeds.load(db, pair_id) if seed.id == seed_id), None):
        return found
    raise NotFound(f"This pair has no seed instruction {seed_id}. `pixie seed` lists them.")


def _check_room(active: int, beyond_limit: bool) -> None:
    if active >= MOST_SEEDS:
        raise InvalidInput(f"A character has at most {MOST_SEEDS} seed instructions. Remove one.")
    if active >= USUAL_SEEDS and not beyond_limit:
        raise InvalidInput(
            f"The character has {active} seed instructions, and more tend to blur it. Replace one "
            "(--replace ID), with a text that merges the two if you like, or add this one anyway "
            "(--beyond-limit)."
        )
