"""What messages leave behind outside memory: profiles, other documents and log rows."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from pixie.store.amendments import AMENDMENTS
from pixie.store.database import Db, sql, to_json
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.store.profiles import PROFILES
from pixie.store.references import MESSAGE_FIELDS
from pixie.store.regulation import DIRECTIVES
from pixie.store.shelf import Shelf

# A distillation notes the time a moment before it reads, and perhaps on another machine's clock.
SLACK = timedelta(seconds=5)

_QUOTE_NO_MEMORY: tuple[Shelf[Any], ...] = (DIRECTIVES, AMENDMENTS)
_CITES = " || ".join(
    ["@ == $names[*]", *(f"@.{field} == $ids[*]" for field in sorted(MESSAGE_FIELDS))]
)
# Rows that a host adds to a turn come after its message, and may quote its prompt or its reply.
_DROP_ROWS = """
    WITH since AS (SELECT min(felt_at) AS at FROM messages WHERE pair_id = :pair AND id >= :first),
    citing AS (
        SELECT id, turn_id FROM pipeline_log
        WHERE pair_id = :pair AND at >= (SELECT at FROM since) AND (turn_id = ANY(:names)
            OR jsonb_path_exists(content, CAST(:cites AS jsonpath), CAST(:known AS jsonb)))),
    turns AS (
        SELECT external_id, felt_at FROM messages WHERE pair_id = :pair
            AND external_id = ANY(ARRAY(SELECT turn_id FROM citing) || CAST(:answered AS text[])))
    DELETE FROM pipeline_log WHERE id IN (
        SELECT id FROM citing UNION ALL
        SELECT row.id FROM pipeline_log row JOIN turns
            ON row.turn_id = turns.external_id AND row.at > turns.felt_at
        WHERE row.pair_id = :pair AND row.at > (SELECT min(felt_at) FROM turns))
"""


def drop_profiles(db: Db, pair: Pair, gone: Sequence[Message]) -> int:
    """A profile counts and sums up more than it cites, so all go that can have seen a message."""
    if len(gone) == 1 and gone[0].turn_id:
        # Front ends replace replies all the time. One reply that no profile cites has left no
        # word in any, and those that cite it fall with the other documents.
        return 0
    earliest = min(message.felt_at for message in gone) - SLACK
    exposed = [each for each in PROFILES.load(db, pair.id) if each.written_at >= earliest]
    return sum(PROFILES.remove(db, pair.id, PROFILES.key(each)) for each in exposed)


def drop_documents(db: Db, pair: Pair, gone: Sequence[Message], reworded: Collection[int]) -> int:
    ids = {message.id for message in gone}
    spared = [
        (shelf, [each for each in shelf.load(db, pair.id) if int(each.message_id) in reworded])
        for shelf in (_QUOTE_NO_MEMORY if reworded else ())
    ]
    dropped = """
        DELETE FROM documents WHERE pair_id = :pair AND message_ids && CAST(:ids AS bigint[])
    """
    count = sql(db, dropped, pair=pair.id, ids=[*ids, *reworded]).rowcount
    for shelf, documents in spared:
        shelf.put(db, pair.id, documents)
    return count - sum(len(documents) for _, documents in spared)


def drop_staged_vectors(db: Db, reworded: Collection[int]) -> None:
    sql(db, "DELETE FROM staged_vectors WHERE message_id = ANY(:ids)", ids=list(reworded))


def drop_log_rows(db: Db, pair: Pair, gone: Sequence[Message]) -> None:
    ids = [message.id for message in gone]
    names = [message.external_id for message in gone]
    sql(
        db,
        _DROP_ROWS,
        pair=pair.id,
        first=min(ids),
        names=names,
        answered=[message.turn_id for message in gone if message.turn_id],
        cites=f"lax $.** ? ({_CITES})",
        known=to_json({"names": names, "ids": ids}),
    )
