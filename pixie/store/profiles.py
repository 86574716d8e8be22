"""The ten profiles of a pair."""

from dataclasses import dataclass
from datetime import datetime

from pixie.ei.vocabulary import Role
from pixie.memory.profiles.material import Facet
from pixie.store.database import Db, sql
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class StoredProfile:
    observer: Role
    facet: Facet
    text: str
    written_by: str
    written_at: datetime
    message_ids: tuple[int, ...]
    fingerprint: tuple[str, ...]
    bad_answers: int = 0  # since a model was first asked to replace this text
    fallback: bool = False  # written by rules, because the model kept failing


PROFILES = Shelf(
    "profiles", StoredProfile, lambda p: f"{p.observer}:{p.facet}", lambda p: p.message_ids
)


def superseded_messages(db: Db, pair_id: int) -> set[int]:
    """Return the messages on which a profile must no longer rest."""
    query = "SELECT unnest(message_ids) FROM nodes WHERE pair_id = :pair AND state = 'superseded'"
    return set(sql(db, query, pair=pair_id).scalars())
