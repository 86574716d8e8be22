"""Pairs, and the counters by which caches and jobs learn what has changed."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

import tzlocal
from pydantic import TypeAdapter
from sqlalchemy import false, or_, update

from pixie.errors import NotFound
from pixie.language.embedder import BUILT_IN, Embedder
from pixie.memory.statement import Names
from pixie.store import tables
from pixie.store.database import Db, sql

ERASED = "This pair has been erased."
_EMBEDDER = TypeAdapter(Embedder)


class PairKey(NamedTuple):
    user: str
    character: str


class Version(NamedTuple):
    """Equal versions mean equal contents. A pair that was erased and begun anew has another id."""

    pair_id: int
    epoch: int
    messages: int
    memories: int
    outlook: int

    def continues(self, earlier: "Version") -> bool:
        """Whether things have only been added or changed since, and none removed."""
        grown = all(new >= old for new, old in zip(self, earlier, strict=True))
        return grown and (self.pair_id, self.epoch) == (earlier.pair_id, earlier.epoch)


@dataclass(frozen=True, slots=True)
class Pair:
    id: int
    key: PairKey
    names: Names
    user_pronouns: str | None
    character_pronouns: str | None
    zone: ZoneInfo
    embedder: Embedder

    def local(self, moment: datetime) -> datetime:
        """A time without a zone is taken to be the user's own."""
        return moment.astimezone(self.zone) if moment.tzinfo else moment.replace(tzinfo=self.zone)


_VERSION = """
    SELECT p.id, p.epoch, p.revision, m.revision, p.outlook
    FROM pairs p JOIN minds m ON m.pair_id = p.id
    WHERE p.user_id = :user AND p.character_id = :character
"""


def version(db: Db, key: PairKey) -> Version | None:
    row = sql(db, _VERSION, user=key.user, character=key.character).first()
    return Version(*row) if row else None


def note_erasure(db: Db, pair_id: int, first_message: int) -> None:
    noted = "UPDATE pairs SET erased_in = epoch, erased_from = :first WHERE id = :pair"
    sql(db, noted, pair=pair_id, first=first_message)


def first_erased(db: Db, earlier: Version, now: Version) -> int | None:
    """Return the first message that went, if one erasure of messages is all that went since."""
    if not now.continues(earlier._replace(epoch=earlier.epoch + 1)):
        return None
    query = "SELECT erased_from FROM pairs WHERE id = :pair AND erased_in = epoch"
    return sql(db, query, pair=now.pair_id).scalar()


def version_of(db: Db, pair: Pair) -> Version:
    found = version(db, pair.key)
    if found is None or found.pair_id != pair.id:
        raise NotFound(ERASED)
    return found


def require(db: Db, key: PairKey) -> int:
    if found := version(db, key):
        return found.pair_id
    raise NotFound(
        f"Nothing is stored for the user {key.user!r} and the character {key.character!r}. "
        "`pixie pairs` lists the pairs there are."
    )


def ensure(db: Db, key: PairKey) -> int:
    """A new pair lives in this machine's time zone until it is told otherwise."""
    sql(
        db,
        """
        WITH new AS (
            INSERT INTO pairs (user_id, character_id, timezone)
            VALUES (:user, :character, :timezone) ON CONFLICT DO NOTHING RETURNING id)
        INSERT INTO minds (pair_id) SELECT id FROM new
        """,
        user=key.user,
        character=key.character,
        timezone=tzlocal.get_localzone_name() or "UTC",
    )
    return require(db, key)


def load(db: Db, pair_id: int) -> Pair:
    row = sql(db, "SELECT * FROM pairs WHERE id = :id", id=pair_id).first()
    if row is None:
        raise NotFound(ERASED)
    return Pair(
        row.id,
        PairKey(row.user_id, row.character_id),
        Names(_name(row.user_name, row.user_id), _name(row.character_name, row.character_id)),
        row.user_pronouns,
        row.character_pronouns,
        ZoneInfo(row.timezone),
        _EMBEDDER.validate_python(row.embedder) if row.embedder else BUILT_IN,
    )


def _name(given: str | None, identifier: str) -> str:
    """A name stands in prompts, where a line break would let it pose as a heading."""
    plain = identifier.isalpha() and identifier.islower()
    return " ".join((given or (identifier.title() if plain else identifier)).split())


def keys(db: Db) -> list[PairKey]:
    return [
        PairKey(*row) for row in sql(db, "SELECT user_id, character_id FROM pairs ORDER BY 1, 2")
    ]


def configure(db: Db, pair_id: int, values: dict[str, str]) -> bool:
    """Say whether anything changed. Names and the zone are built into caches, which start anew."""
    pairs = tables.pairs
    differs = or_(
        false(), *(pairs.c[name].is_distinct_from(value) for name, value in values.items())
    )
    change = update(pairs).where(pairs.c.id == pair_id, differs)
    if changed := db.execute(change.values(epoch=pairs.c.epoch + 1, **values)).rowcount:
        mark_dirty(db, pair_id)
    return bool(changed)


def name_if_unnamed(db: Db, pair_id: int, user: str | None, character: str | None) -> None:
    sql(
        db,
        """
        UPDATE pairs SET epoch = epoch + 1, user_name = coalesce(user_name, :user),
            character_name = coalesce(character_name, :character)
        WHERE id = :id AND (user_name, character_name) IS DISTINCT FROM
            (coalesce(user_name, :user), coalesce(character_name, :character))
        """,
        id=pair_id,
        user=user,
        character=character,
    )


# Locks are always taken in this order: the mind, the pair, its rows of work.


def lock_mind(db: Db, pair_id: int) -> None:
    """Serialise background work on a pair. The lock ends with the transaction or its holder."""
    if not sql(db, "SELECT FROM minds WHERE pair_id = :id FOR UPDATE", id=pair_id).rowcount:
        raise NotFound(ERASED)


def lock(db: Db, pair_id: int) -> None:
    """Hold off the pair's turns until the transaction ends."""
    sql(db, "SELECT FROM pairs WHERE id = :id FOR NO KEY UPDATE", id=pair_id)


def next_revision(db: Db, pair_id: int) -> int:
    """Return the number with which this transaction stamps the messages it changes."""
    raised = "UPDATE pairs SET revision = revision + 1 WHERE id = :id RETURNING revision"
    if (revision := sql(db, raised, id=pair_id).scalar()) is None:
        raise NotFound(ERASED)
    return int(revision)


def change_outlook(db: Db, pair_id: int) -> None:
    sql(db, "UPDATE pairs SET outlook = outlook + 1 WHERE id = :id", id=pair_id)


def mark_dirty(db: Db, pair_id: int) -> int:
    """Note that the profiles' material changes; return the number to stamp memories with."""
    raised = """
        UPDATE minds SET revision = revision + 1, hash_dirty = hash_dirty + 1
        WHERE pair_id = :id RETURNING revision
    """
    return int(sql(db, raised, id=pair_id).scalar_one())


class Dirt(NamedTuple):
    hash_dirty: int
    distilled: int


def dirt(db: Db, pair_id: int) -> Dirt:
    query = "SELECT hash_dirty, distilled FROM minds WHERE pair_id = :id"
    return Dirt(*sql(db, query, id=pair_id).one())


def record_distilled(db: Db, pair_id: int, seen: int) -> None:
    """Clear only the marks that were there when the material was read."""
    sql(db, "UPDATE minds SET distilled = :seen WHERE pair_id = :id", id=pair_id, seen=seen)
