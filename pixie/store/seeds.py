"""The seed character: instructions that only the user writes."""

from dataclasses import dataclass

from pixie.store.database import Db, sql


@dataclass(frozen=True, slots=True)
class Seed:
    id: int
    text: str
    active: bool


def load(db: Db, pair_id: int) -> list[Seed]:
    query = "SELECT id, text, active FROM seeds WHERE pair_id = :pair ORDER BY id"
    return [Seed(*row) for row in sql(db, query, pair=pair_id)]


def add(db: Db, pair_id: int, text: str) -> Seed:
    added = "INSERT INTO seeds (pair_id, text) VALUES (:pair, :text) RETURNING id, text, active"
    return Seed(*sql(db, added, pair=pair_id, text=text).one())


def set_active(db: Db, pair_id: int, seed_id: int, active: bool) -> None:
    switched = "UPDATE seeds SET active = :active WHERE pair_id = :pair AND id = :id"
    sql(db, switched, pair=pair_id, id=seed_id, active=active)
