"""The user owns the data: exporting it, correcting it and erasing it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from pixie.errors import InvalidInput, NotFound
from pixie.store import archive, erasure, messages, pairs, results
from pixie.store.database import Db
from pixie.store.erasure import Forgotten, correcting
from pixie.store.erasure.correcting import Corrected
from pixie.store.pairs import Pair, PairKey
from pixie.turn.inputs import checked_id, checked_text
from pixie.turn.part import Part
from pixie.turn.path import LONGEST_REPLY_ID
from pixie.turn.services import Services

LONGEST_CORRECTION = 1000


class Data(Part):
    def export(self) -> Iterator[str]:
        """Yield everything about the pair, as of one moment, as lines of JSON."""
        with self._reading() as (db, pair):
            yield from archive.lines(db, pair, datetime.now(UTC))

    def forget_messages(self, ids: Iterable[str]) -> Forgotten:
        """Erase messages and all that was derived from them. Unknown ids are skipped."""
        given = [ids] if isinstance(ids, str) else ids
        names = [checked_id(each, "message's id", LONGEST_REPLY_ID) for each in given]
        with _erasing(self.path.services, self.key) as (db, pair):
            found = erasure.named(db, pair, names)
            return erasure.erase_messages(db, pair, found, datetime.now(UTC))

    def forget_memory(self, id: int) -> Forgotten:
        """Erase a memory with the messages that said it, which recall would otherwise quote.

        Nobody said an inference, so it goes alone.
        """
        now = datetime.now(UTC)
        with _erasing(self.path.services, self.key) as (db, pair):
            memory = correcting.memory(db, pair, _checked_memory(id))
            if not memory.sources:
                return erasure.erase_messages(db, pair, memory.message_ids, now)
            cited = messages.by_ids(db, pair, [memory.message_id, *memory.message_ids])
            return erasure.erase_memories(db, pair, [id], cited, now)

    def correct_memory(self, id: int, text: str) -> Corrected:
        """Put the user's wording in place of a memory, and of the sentences that it came from."""
        wording = checked_text(text, "correction", LONGEST_CORRECTION).strip()
        services, now = self.path.services, datetime.now(UTC)
        built_in = services.encoder  # loaded before the pair is held
        with _erasing(services, self.key) as (db, pair):
            own = services.embedders.encoder(pair.embedder)
            encoders = {built_in.name: built_in, own.name: own}
            return correcting.correct(db, pair, _checked_memory(id), wording, encoders, now)

    def forget_all(self) -> int:
        """Erase the pair, and return how many messages it had."""
        count = _forget_pair(self.path.services, self.key)
        with self.path.minds.open(self.key):  # which lets go of this process's copy
            return count


def forget_user(services: Services, user: str) -> dict[str, int]:
    """Erase all of a user's pairs. Return how many messages there were with each character."""
    user = checked_id(user, "user's id")
    with services.database.connect() as db:
        own = [key for key in pairs.keys(db) if key.user == user]
    counts = {}
    for key in own:
        with suppress(NotFound):  # somebody else was quicker
            counts[key.character] = _forget_pair(services, key)
    return counts


def _forget_pair(services: Services, key: PairKey) -> int:
    with _erasing(services, key) as (db, pair):
        count = erasure.erase_pair(db, pair)
    services.markers.turn_ended(key)
    return count


@contextmanager
def _erasing(services: Services, key: PairKey) -> Iterator[tuple[Db, Pair]]:
    with services.database.connect() as db:
        pair = pairs.load(db, pairs.require(db, key))
    with (
        results.clearing(services.home.redis_url, services.database, pair),
        services.database.transaction() as db,
    ):
        erasure.hold(db, pair)
        yield db, pairs.load(db, pair.id)  # its embedder may have changed before it was held


def _checked_memory(id: object) -> int:
    if type(id) is not int or not 0 < id < 2**63:
        raise InvalidInput("A memory's id is a positive whole number. `pixie memories` lists them.")
    return id
