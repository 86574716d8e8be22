"""Erasing messages and pairs, with everything that was derived from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pixie.store import messages, pairs, work
from pixie.store.database import Db, sql
from pixie.store.erasure import memories, traces
from pixie.store.jobs import Job
from pixie.store.messages import Message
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


def outdate_caches(db: Db, pair: Pair) -> None:
    """Make every process, and every job that is running, read the pair afresh."""
    sql(db, "UPDATE pairs SET epoch = epoch + 1 WHERE id = :pair", pair=pair.id)
    work.revoke_leases(db, pair.id)


def erase_messages(db: Db, pair: Pair, ids: Sequence[int], now: datetime) -> Forgotten:
    """The caller holds the pair, here and below."""
    if not (gone := messages.by_ids(db, pair, ids)):
        return Forgotten()
    outdate_caches(db, pair)
    pairs.note_erasure(db, pair.id, gone[0].id)
    withdrawn = memories.withdraw(db, pair, gone, pairs.mark_dirty(db, pair.id))
    if withdrawn.changed_nodes:
        work.request(db, pair.id, {Job.DECAY: now})
    documents = traces.drop_documents(db, pair, gone, withdrawn.reworded)
    documents += traces.drop_profiles(db, pair, gone)
    traces.drop_log_rows(db, pair, gone)
    traces.drop_staged_vectors(db, withdrawn.reworded)
    sql(db, "DELETE FROM messages WHERE id = ANY(:ids)", ids=[message.id for message in gone])
    if documents:
        work.force(db, [Job.DISTILL], pair.id, now)
    names = tuple(dict.fromkeys(message.external_id for message in gone))
    return Forgotten(names, withdrawn.fallen, documents)


def erase_memories(
    db: Db, pair: Pair, ids: Sequence[int], cited: Sequence[Message], now: datetime
) -> Forgotten:
    """Erase memories and whatever may quote them, but not the messages that they cite."""
    outdate_caches(db, pair)
    fallen = memories.remove(db, pair, ids, pairs.mark_dirty(db, pair.id))
    reworded = {message.id for message in cited}
    traces.drop_staged_vectors(db, reworded)
    documents = traces.drop_documents(db, pair, (), reworded)
    documents += traces.drop_profiles(db, pair, cited)
    traces.drop_log_rows(db, pair, cited)
    work.request(db, pair.id, {Job.DECAY: now})
    work.force(db, [Job.DISTILL], pair.id, now)
    return Forgotten((), fallen, documents)


def erase_pair(db: Db, pair: Pair) -> int:
    """Return how many messages it had."""
    counted = "SELECT count(*) FROM messages WHERE pair_id = :pair"
    count = sql(db, counted, pair=pair.id).scalar_one()
    work.revoke_leases(db, pair.id)  # so that deleting waits for no lock out of order
    sql(db, "DELETE FROM pairs WHERE id = :pair", pair=pair.id)
    return int(count)
