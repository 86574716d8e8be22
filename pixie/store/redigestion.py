"""Dropping what was derived from a pair's messages, so that it is derived again."""

from datetime import datetime

from pixie.store import erasure, pairs, work
from pixie.store.adaptation import RETURNS
from pixie.store.database import Db, sql
from pixie.store.erasure.correcting import USER
from pixie.store.gate import REINSTATED, RULINGS
from pixie.store.jobs import AFTER_AN_IMPORT
from pixie.store.pairs import Pair
from pixie.store.reactions import REACTIONS


def start_over(db: Db, pair: Pair, now: datetime) -> int:
    """Return how many messages there are to digest. `db` must be a transaction.

    What the user has corrected or reinstated stays. Profiles stay until new ones replace them.
    """
    erasure.hold(db, pair)
    erasure.outdate_caches(db, pair)
    values = {"pair": pair.id, "user": USER, "revision": pairs.mark_dirty(db, pair.id)}
    values["kept"] = [each.node_id for each in REINSTATED.load(db, pair.id)]
    for statement in (
        "DELETE FROM entries WHERE pair_id = :pair AND written_by <> :user",
        "DELETE FROM nodes WHERE pair_id = :pair AND written_by <> :user AND id <> ALL(:kept)",
        "UPDATE edges SET targets = '{}', revision = :revision WHERE pair_id = :pair",
        """UPDATE nodes SET state = 'active', superseded_by = NULL, revision = :revision
            WHERE pair_id = :pair AND state = 'superseded'""",
    ):
        sql(db, statement, **values)
    for shelf in (RETURNS, RULINGS, REACTIONS):
        shelf.replace(db, pair.id, ())
    waiting = """
        UPDATE messages SET digested_by = NULL, attempts = 0, parked = false WHERE pair_id = :pair
    """
    count = sql(db, waiting, pair=pair.id).rowcount
    work.force(db, AFTER_AN_IMPORT, pair.id, now)
    return count
