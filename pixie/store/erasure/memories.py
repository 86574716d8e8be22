"""Taking messages out of short- and long-term memory."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import update

from pixie.language.embedder import BUILT_IN
from pixie.memory import short_term, weights
from pixie.memory.node import RULES, Content
from pixie.memory.weights import Weight
from pixie.store import contents, messages, tables
from pixie.store.database import Db, Record, sql
from pixie.store.erasure.wording import Wording
from pixie.store.messages import Message
from pixie.store.pairs import Pair

DRAWS_ON = 4  # how many messages before its own a model sees when it words a statement

# What is not in its message word for word may hold words of those before it: of the very last
# one if rules joined an answer to its question, and of several if a model wrote it.
_QUOTING = """
    SELECT DISTINCT x.id, x.message_id FROM messages gone, LATERAL (
        SELECT id, text, row_number() OVER (ORDER BY id) AS distance FROM (
            SELECT id, text, conversation FROM messages
            WHERE pair_id = gone.pair_id AND id > gone.id ORDER BY id LIMIT :reach) following
        WHERE conversation = gone.conversation) later, LATERAL (
        SELECT id, message_id, text, written_by FROM entries WHERE message_id = later.id UNION ALL
        SELECT id, message_id, text, written_by FROM nodes WHERE message_id = later.id) x
    WHERE gone.id = ANY(:gone) AND later.id <> ALL(:gone) AND strpos(later.text, x.text) = 0
        AND (later.distance = 1 OR x.written_by <> :rules)
"""
_MEMORY = "id, message_id, vector_send(vector) AS vector"


@dataclass(frozen=True, slots=True)
class Withdrawn:
    fallen: int = 0
    changed_nodes: bool = False  # some may now go cold at another time
    reworded: Collection[int] = ()  # remaining messages whose memories may have quoted the others


def withdraw(db: Db, pair: Pair, gone: Sequence[Message], revision: int) -> Withdrawn:
    ids = [message.id for message in gone]
    found = sql(db, _QUOTING, gone=ids, reach=DRAWS_ON, rules=RULES)
    quoting = {row.id: row.message_id for row in found}
    digested = "SELECT FROM messages WHERE id = ANY(:ids) AND digested_by IS NOT NULL LIMIT 1"
    if not quoting and not sql(db, digested, ids=ids).rowcount:
        return Withdrawn()
    withdrawal = _Withdrawal(db, pair, ids, list(quoting), revision)
    withdrawal.from_entries()
    changed = withdrawal.from_nodes()
    return Withdrawn(len(withdrawal.fallen), changed, set(quoting.values()))


def remove(db: Db, pair: Pair, ids: Sequence[int], revision: int) -> int:
    """Remove entries and nodes by their ids, and return how many fell, inferences included."""
    withdrawal = _Withdrawal(db, pair, [], [], revision)
    dropped = "DELETE FROM entries WHERE pair_id = :pair AND id = ANY(:ids)"
    sql(db, dropped, pair=pair.id, ids=list(ids))
    withdrawal.drop(list(ids), unsaid=list(ids))
    return len(withdrawal.fallen.union(ids))


class _Withdrawal:
    def __init__(
        self, db: Db, pair: Pair, gone: list[int], quoting: list[int], revision: int
    ) -> None:
        self._db, self._pair, self._revision = db, pair, revision
        self._gone, self._quoting = set(gone), set(quoting)
        self._values = {"pair": pair.id, "gone": gone, "quoting": quoting, "revision": revision}
        self.fallen: set[int] = set()

    def _run(self, statement: str, **values: object) -> list[Record]:
        result = sql(self._db, statement, **self._values, **values)
        return list(result) if result.returns_rows else []

    def from_entries(self) -> None:
        # Otherwise every reply that was swiped away would push its subject towards promotion.
        unreinforced = """
            UPDATE entries SET count = greatest(count - lost.times, 1), revision = :revision FROM (
                SELECT kept.id, count(*) AS times
                FROM entries gone JOIN messages m ON m.id = gone.message_id JOIN entries kept
                    ON kept.pair_id = :pair AND kept.expires_at > m.felt_at AND kept.id < gone.id
                WHERE gone.message_id = ANY(:gone) AND kept.topics && gone.topics
                    AND kept.rating + :step * (kept.count - 1) < 1
                GROUP BY kept.id) lost
            WHERE entries.id = lost.id
        """
        self._run(unreinforced, step=short_term.REINFORCEMENT)
        quoting = self._run(f"SELECT {_MEMORY} FROM entries WHERE id = ANY(:quoting)")
        senseless = [row.id for row in quoting if not self._reword("entries", row, row.message_id)]
        dropped = "DELETE FROM entries WHERE message_id = ANY(:gone) OR id = ANY(:ids) RETURNING id"
        self.fallen.update(row.id for row in self._run(dropped, ids=senseless))

    def from_nodes(self) -> bool:
        """Say whether any node was affected."""
        affected = f"""
            SELECT {_MEMORY}, message_ids, sources, raw, count, base, since FROM nodes
            WHERE pair_id = :pair AND (message_ids && CAST(:gone AS bigint[])
                OR message_id = ANY(:gone) OR id = ANY(:quoting))
        """
        rows = self._run(affected)
        unsaid = self.fallen | self._quoting | {r.id for r in rows if r.message_id in self._gone}
        falling = [row.id for row in rows if row.sources or not self._stands(row)]
        if unsaid or falling:
            self.drop(falling, unsaid=[*unsaid, *falling])
        return bool(rows)

    def _stands(self, node: Record) -> bool:
        """A fact that was also said elsewhere lives on, in the words of that other message."""
        left = [key for key in node.message_ids if key not in self._gone]
        if node.message_id in self._gone or node.id in self._quoting:
            while left and not self._reword("nodes", node, left[0]):
                del left[0]
        if left and left != node.message_ids:
            self._weaken(node, messages.by_ids(self._db, self._pair, left))
        return bool(left)

    def _weaken(self, node: Record, support: Sequence[Message]) -> None:
        old = Weight(node.raw, node._mapping["count"], node.base, node.since)
        lost = min(len(node.message_ids) - len(support), old.count - 1)
        new = replace(old, raw=old.raw - weights.REINFORCEMENT * lost, count=old.count - lost)
        new = replace(new, base=new.absolute * old.base / old.absolute)
        if node.message_ids[-1] in self._gone:
            new = replace(new, since=min(old.since, max(each.felt_at for each in support)))
        self._change(
            "nodes",
            node.id,
            {name: getattr(new, name) for name in ("raw", "count", "base", "since", "cold_at")}
            | {
                "message_ids": [each.id for each in support],
                "last_said_at": max(each.said_at for each in support),
            },
        )

    def _reword(self, table: str, memory: Record, message_id: int) -> bool:
        """Replace a memory's words by what this message says to the same effect, if anything."""
        db, pair = self._db, self._pair
        wording = Wording.of(db, pair, message_id)
        message = wording.message
        before = [
            other
            for other in messages.latest(db, pair, 1, BUILT_IN.name, before=message_id)
            if other.id not in self._gone and other.conversation == message.conversation
        ]
        if (statement := wording.closest(contents.vector(memory), before)) is None:
            return False
        content = Content(statement, message.role, message.said_at, message.utterance.labels)
        values = contents.values(pair.id, memory.id, content, pair.embedder.name)
        del values["rating"]
        self._change(table, memory.id, values | {"vector": statement.vector})
        return True

    def _change(self, name: str, key: int, values: dict[str, object]) -> None:
        table = tables.metadata.tables[name]
        changed = update(table).where(table.c.id == key)
        self._db.execute(changed.values(revision=self._revision, **values))

    def drop(self, falling: list[int], unsaid: list[int]) -> None:
        """An inference falls as soon as one of its sources no longer says what it said."""
        dropped = """
            DELETE FROM nodes WHERE pair_id = :pair
                AND (id = ANY(:falling) OR sources && CAST(:unsaid AS bigint[]))
            RETURNING id, superseded_by
        """
        successors = {
            r.id: r.superseded_by for r in self._run(dropped, falling=falling, unsaid=unsaid)
        }
        if not successors:
            return
        self.fallen.update(successors)
        unlinked = """
            UPDATE edges SET targets = targets - CAST(:keys AS text[]), revision = :revision
            WHERE pair_id = :pair AND targets ?| CAST(:keys AS text[])
        """
        self._run(unlinked, keys=list(map(str, successors)))
        self._reinstate(successors)

    def _reinstate(self, successors: dict[int, int | None]) -> None:
        """What a fallen node had replaced is true again, unless that node was replaced in turn."""
        replaced = """
            SELECT id, superseded_by FROM nodes WHERE pair_id = :pair AND superseded_by = ANY(:ids)
        """
        for node in self._run(replaced, ids=list(successors)):
            heir, passed = node.superseded_by, {node.id}
            while heir in successors and heir not in passed:
                passed.add(heir)
                heir = successors[heir]
            true_again: dict[str, object] = {"superseded_by": None, "state": "active"}
            stands = heir is None or heir in passed
            self._change("nodes", node.id, true_again if stands else {"superseded_by": heir})
