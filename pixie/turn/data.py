"""The user owns the data: exporting it, correcting it and erasing it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from pixie.store import erasure, pairs, results
from pixie.store.database import Db
from pixie.store.erasure import Forgotten
from pixie.store.pairs import Pair
from pixie.turn.inputs import checked_id
from pixie.turn.part import Part
from pixie.turn.path import LONGEST_REPLY_ID


class Data(Part):
    def forget_messages(self, ids: Iterable[str]) -> Forgotten:
        """Erase messages and all that was derived from them. Ids that are not stored are skipped."""
        given = [ids] if isinstance(ids, str) else ids
        names = [checked_id(each, "message's id", LONGEST_REPLY_ID) for each in given]
        with self._erasing() as (db, pair):
            found = erasure.named(db, pair, names)
            return erasure.erase_messages(db, pair, found, datetime.now(UTC))

    @contextmanager
    def _erasing(self) -> Iterator[tuple[Db, Pair]]:
        services = self.path.services
        with services.database.connect() as db:
            pair = pairs.load(db, pairs.require(db, self.key))
        with (
            results.clearing(services.home.redis_url, services.database, pair),
            services.database.transaction() as db,
        ):
            erasure.hold(db, pair)
            yield db, pair
