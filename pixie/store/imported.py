"""What an import needs to know of the imports before it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pixie.store.amendments import AMENDMENTS, fingerprint
from pixie.store.database import Db, Record, sql
from pixie.store.messages import Message
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Clock:
    """Kept until an import is complete, so that one that resumes ages its messages alike."""

    export: str  # a digest of its ids
    began: datetime
    last_said: datetime


CLOCKS = Shelf("imports", Clock, lambda clock: clock.export, lambda _: ())


@dataclass(slots=True)
class Sorted:
    new: list[Message] = field(default_factory=list)
    outdated: list[int] = field(default_factory=list)  # stored messages that new ones replace
    edited: int = 0
    beside: int = 0  # new ones whose id another message has too


def sort_out(db: Db, pair_id: int, batch: Sequence[Message], *, ids_are_global: bool) -> Sorted:
    """An app never gives an id twice, so there other words under a known id are an edit."""
    query = """
        SELECT id, external_id, conversation, role, text FROM messages
        WHERE pair_id = :pair AND external_id = ANY(:ids)
    """
    stored: dict[str, list[Record]] = defaultdict(list)
    for row in sql(db, query, pair=pair_id, ids=[message.external_id for message in batch]):
        stored[row.external_id].append(row)
    corrected = {(each.external_id, each.replaced) for each in AMENDMENTS.load(db, pair_id)}
    result = Sorted()
    for message in batch:
        others = stored[message.external_id]
        wording = fingerprint(message.text)
        known = any(fingerprint(row.text) == wording for row in others)
        if known or (message.external_id, wording) in corrected:
            continue
        place = message.conversation, message.role
        old = [row.id for row in others if ids_are_global and (row.conversation, row.role) == place]
        result.new.append(message)
        result.outdated += old
        result.edited += bool(old)
        result.beside += bool(others and not old)
    return result
