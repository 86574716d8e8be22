"""Erasing messages and pairs, with everything that was derived from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pixie.store import messages, pairs, work
from pixie.store.database import Db, sql
from pixie.store.erasure import memories, traces
from pixie.store.jobs import Job
from pixie.store.pairs import Pair


@dataclass(frozen=True, slots=True)
class Forgotten:
    message_ids: tuple[str, ...] = ()  # as the host or the import file gave them
    memories: int = 0
    documents: int = 0  # profiles, directives, resolutions and the like


def hold(db: Db, pair: Pair) -> None:
    """Keep the pair's jobs and turns from writing until the transaction ends."""
    pairs.lock_mind(db, pair.id)
    pairs.lock(db, pair.id)


def named(db: Db, pair: Pair, external_ids: Sequence[str]) -> list[int]:
    query = "SELECT id FROM messages WHERE pair_id = :pair AND external_id = ANY(:ids)"
    return list(sql(db, query, pair=pair.id, ids=list(external_ids)).scalars())


def erase_messages(db: Db, pair: Pair, ids: Sequence[int], now: datetime) -> Forgotten:
    """The caller holds the pair."""
    if not (gone := messages.by_ids(db, pair, ids)):
        return Forgotten()
    sql(db, "UPDATE pairs SET epoch = epoch + 1 WHERE id = :pair", pair=pair.id)
    work.revoke_leases(db, pair.id)
    withdrawn = memories.withdraw(db, pair, gone, pairs.mark_dirty(db, pair.id))
    profiles = traces.drop_profiles(db, pair, gone)
    documents = traces.drop_documents(db, pair, gone, withdrawn.reworded)
    traces.drop_log_rows(db, pair, gone)
    sql(db, "DELETE FROM messages WHERE id = ANY(:ids)", ids=[message.id for message in gone])
    if withdrawn.weakened:
        work.request(db, pair.id, {Job.DECAY: now})
    if profiles or documents:
        work.force(db, [Job.DISTILL], pair.id, now)
    names = tuple(dict.fromkeys(message.external_id for message in gone))
    return Forgotten(names, withdrawn.fallen, profiles + documents)


def erase_pair(db: Db, pair: Pair) -> int:
    """The caller holds the pair. Return how many messages it had."""
    count = sql(
        db, "SELECT count(*) FROM messages WHERE pair_id = :pair", pair=pair.id
    ).scalar_one()
    sql(db, "DELETE FROM pairs WHERE id = :pair", pair=pair.id)
    return int(count)
