"""Pages, and the messages that fill most of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from pixie.ei.vocabulary import Role
from pixie.store import messages
from pixie.store.database import Db
from pixie.store.pairs import Pair
from pixie.turn.inputs import checked_count

PAGE_SIZE = 20
_LAST_PAGE = 1_000_000


@dataclass(frozen=True, slots=True)
class MessageView:
    id: str
    role: Role
    text: str
    said_at: datetime | None  # None where an imported file gave no time


@dataclass(frozen=True, slots=True)
class MessagePage:
    messages: list[MessageView]
    total: int
    pages: int


def places_on(page: int) -> range:
    """Pages count from 1."""
    end = checked_count(page, "The page", _LAST_PAGE) * PAGE_SIZE
    return range(end - PAGE_SIZE, end)


def pages_for(total: int) -> int:
    return -(-total // PAGE_SIZE)


def message_page(db: Db, pair: Pair, ids: Iterable[int], page: int) -> MessagePage:
    """These are the store's ids, since two imported files may both count from 1."""
    newest_first, places = sorted(set(ids), reverse=True), places_on(page)
    found = messages.by_ids(db, pair, newest_first[places.start : places.stop])
    views = [
        MessageView(m.external_id, m.role, m.text, m.said_at if m.dated else None)
        for m in reversed(found)
    ]
    return MessagePage(views, len(newest_first), pages_for(len(newest_first)))
