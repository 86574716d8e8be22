"""What must hold once the faults are over and the work is done."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pixie.store import backlog
from pixie.store.database import Db, sql
from pixie.store.pairs import PairKey
from pixie.turn.chat import Chat

# Each job logs what it did in the transaction that does it, so an effect that happened twice is
# in the log twice.
_BREACHES = {
    "messages not digested": "SELECT count(*) FROM messages WHERE digested_by IS NULL",
    "entries not promoted": """
        SELECT count(*) FROM entries WHERE due_at IS NOT NULL AND NOT promoted
    """,
    "messages digested twice": """
        SELECT sum(CAST(content -> 'messages' AS bigint))
            - (SELECT count(*) FROM messages WHERE digested_by IS NOT NULL)
        FROM pipeline_log WHERE node = 'digest' AND kind = 'db_write'
    """,
    "entries promoted twice": """
        SELECT greatest(0, count(*) - (SELECT count(*) FROM entries WHERE promoted AND pair_id IN (
            SELECT pair_id FROM messages WHERE stance IS NOT NULL)))
        FROM pipeline_log, jsonb_path_query(content, '$.*[*]')
        WHERE node = 'promote' AND kind = 'db_write'
            AND pair_id IN (SELECT pair_id FROM messages WHERE stance IS NOT NULL)
    """,
}


def breaches(db: Db, acknowledged: Mapping[PairKey, Sequence[str]]) -> dict[str, int]:
    query = """
        SELECT user_id, character_id, external_id FROM messages JOIN pairs ON pairs.id = pair_id
    """
    stored = Counter(map(tuple, sql(db, query)))
    promised = {(*key, each) for key, ids in acknowledged.items() for each in ids}
    return {
        "acknowledged messages lost": len(promised - stored.keys()),
        "messages stored twice": stored.total() - len(stored),
        **{name: int(sql(db, query).scalar_one()) for name, query in _BREACHES.items()},
        "work parked": len(backlog.parked(db)),
    }


def memories(chat: Chat) -> list[tuple[object, ...]]:
    """Return a pair's memories without what differs between two imports: ids and times."""
    return sorted(
        (each.text, each.observer, each.state, each.count, each.message_ids)
        for each in chat.views.memories()
    )
