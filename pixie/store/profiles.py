"""The ten profiles of a pair."""

from dataclasses import dataclass
from datetime import datetime

from pixie.ei.vocabulary import Role
from pixie.memory.profiles.material import Facet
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


PROFILES = Shelf(
    "profiles", StoredProfile, lambda p: f"{p.observer}:{p.facet}", lambda p: p.message_ids
)
