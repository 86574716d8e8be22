"""How a character is set up, whoever talks to it."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from pixie.adaptation.axes import Axes
from pixie.regulation.resolution import Force
from pixie.store.database import Db, sql, to_json


@dataclass(frozen=True, slots=True)
class Setup:
    switched_off: frozenset[Force] = frozenset()
    axes: Axes = field(default_factory=Axes)


_SETUP = TypeAdapter(Setup)


def load(db: Db, character: str, *, for_update: bool = False) -> Setup:
    if for_update:
        sql(
            db, "SELECT pg_advisory_xact_lock(hashtextextended(:character, 0))", character=character
        )
    query = "SELECT setup FROM characters WHERE character_id = :character"
    return _SETUP.validate_python(sql(db, query, character=character).scalar() or {})


def save(db: Db, character: str, setup: Setup) -> None:
    saved = """
        INSERT INTO characters VALUES (:character, CAST(:setup AS jsonb))
        ON CONFLICT (character_id) DO UPDATE SET setup = excluded.setup
    """
    sql(db, saved, character=character, setup=to_json(setup))
    outdated = """
        UPDATE pairs SET outlook = outlook + 1 WHERE id IN (
            SELECT id FROM pairs WHERE character_id = :character ORDER BY id FOR NO KEY UPDATE)
    """
    sql(db, outdated, character=character)
