"""Messages, verbatim, with what was perceived in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy.exc import DatabaseError, OperationalError

from pixie.ei.given import GivenLabels
from pixie.ei.labels import Labels
from pixie.ei.register import Register
from pixie.ei.turn import Emotion
from pixie.ei.vocabulary import Cluster, Role, Strategy
from pixie.memory.statement import Utterance
from pixie.regulation.planning import Plan
from pixie.store import log, pairs, work
from pixie.store.database import Db, Record, sql, sql_many, to_json
from pixie.store.jobs import Job
from pixie.store.pairs import Pair
from pixie.store.readings import pack, unpack
from pixie.text.reading import Reading

PAGE = 5000
_NO_ID = 2**63 - 1  # after all that there are


@dataclass(frozen=True, slots=True)
class Stance:
    """Where the character stood at a live message, and what it had planned."""

    emotion: Emotion
    register: Register
    cluster: Cluster
    strategy: Strategy
    shaped_by: tuple[str, ...]
    question_allowed: bool
    modulations: tuple[str, ...] = ()  # those that fired
    asked: str | None = None  # the topic that this turn raised
    handoff: str | None = None  # the checkpoint with which it began

    @property
    def plan(self) -> Plan:
        """The plan without its wording, which may quote messages and so is never stored."""
        return Plan(self.cluster, self.strategy, {}, self.shaped_by, {}, (), self.question_allowed)


LABELS = TypeAdapter(Labels)
_STANCE = TypeAdapter(Stance)


@dataclass(frozen=True, slots=True, eq=False)
class Message:
    external_id: str
    conversation: str
    role: Role
    text: str
    said_at: datetime
    felt_at: datetime
    dated: bool = True
    impulse: bool = False
    turn_id: str | None = None
    given: GivenLabels = field(default_factory=dict)
    labels: Labels | None = None
    stance: Stance | None = None
    reading: Reading | None = None
    id: int = 0  # grows in the order of storing

    @property
    def utterance(self) -> Utterance:
        if self.reading is None or self.labels is None:
            raise ValueError("This message has not been perceived.")
        return Utterance(self.id, self.role, self.said_at, self.reading, self.labels)


_FIELDS = "external_id, conversation, role, text, said_at, felt_at, dated, impulse, turn_id, given"
_SELECT = f"""
    SELECT {_FIELDS}, CAST(labels AS text), CAST(stance AS text), packed, id
    FROM messages m LEFT JOIN readings r ON r.message_id = m.id AND r.embedder = :embedder
    WHERE pair_id = :pair
"""


def _select(
    db: Db, pair: Pair, embedder: str | None, which: str, **values: object
) -> list[Message]:
    """Without an embedder, messages come without their readings."""
    rows = sql(db, f"{_SELECT} {which}", pair=pair.id, embedder=embedder, **values)
    return [_message(row, pair) for row in rows.all()]


def _message(row: Record, pair: Pair) -> Message:
    external_id, conversation, role, text, said_at, *rest, given, labels, stance, packed, key = row
    felt_at, dated, impulse, turn_id = rest
    return Message(
        external_id,
        conversation,
        Role(role),
        text,
        said_at.astimezone(pair.zone),
        felt_at,
        dated,
        impulse,
        turn_id,
        given or {},
        LABELS.validate_json(labels) if labels else None,
        _STANCE.validate_json(stance) if stance else None,
        unpack(text, packed) if packed else None,
        key,
    )


def in_pages(db: Db, pair: Pair, embedder: str | None) -> Iterator[list[Message]]:
    """Yield all of a pair's messages in order, without holding all their vectors at once."""
    after = 0
    which = "AND id > :after ORDER BY id LIMIT :limit"
    while page := _select(db, pair, embedder, which, after=after, limit=PAGE):
        yield page
        after = page[-1].id


def changed(db: Db, pair: Pair, embedder: str, since: int, first: int = _NO_ID) -> list[Message]:
    """Return those with a later revision, and all from the id `first` on."""
    which = """AND id IN (
        SELECT id FROM messages WHERE pair_id = :pair AND revision > :since UNION
        SELECT id FROM messages WHERE pair_id = :pair AND id >= :first) ORDER BY id"""
    return _select(db, pair, embedder, which, since=since, first=first)


def latest(
    db: Db, pair: Pair, limit: int, embedder: str | None = None, before: int = _NO_ID
) -> list[Message]:
    """Return the newest perceived messages, oldest first."""
    which = "AND labels IS NOT NULL AND NOT parked AND id < :before ORDER BY id DESC LIMIT :limit"
    return _select(db, pair, embedder, which, limit=limit, before=before)[::-1]


def dated_since(db: Db, pair: Pair, embedder: str, since: datetime, limit: int) -> list[Message]:
    """Return the newest perceived messages that carry a date, in the order they were said."""
    which = """AND labels IS NOT NULL AND NOT parked AND dated AND said_at >= :since
        ORDER BY said_at DESC, id DESC LIMIT :limit"""
    return _select(db, pair, embedder, which, since=since, limit=limit)[::-1]


def last_dated(db: Db, pair_id: int, until: datetime) -> datetime | None:
    query = (
        "SELECT max(said_at) FROM messages WHERE pair_id = :pair AND dated AND said_at <= :until"
    )
    return sql(db, query, pair=pair_id, until=until).scalar()


def signalling(db: Db, pair: Pair, signals: Iterable[str], after: int, limit: int) -> list[Message]:
    """Return the user's newest messages with one of these signals, oldest first."""
    which = """AND id > :after AND role = 'user'
        AND labels -> 'signals' ?| CAST(:signals AS text[]) ORDER BY id DESC LIMIT :limit"""
    wanted = list(map(str, signals))
    return _select(db, pair, None, which, after=after, signals=wanted, limit=limit)[::-1]


def of_conversation(db: Db, pair: Pair, embedder: str, name: str, limit: int) -> list[Message]:
    which = "AND labels IS NOT NULL AND conversation = :name ORDER BY id DESC LIMIT :limit"
    return _select(db, pair, embedder, which, name=name, limit=limit)[::-1]


def by_ids(db: Db, pair: Pair, ids: Sequence[int], embedder: str | None = None) -> list[Message]:
    return _select(db, pair, embedder, "AND id = ANY(:ids) ORDER BY id", ids=list(ids))


def find(db: Db, pair: Pair, external_id: str) -> list[Message]:
    """There are several where two imported files used the same id."""
    return _select(db, pair, None, "AND external_id = :id ORDER BY id", id=external_id)


def unperceived(db: Db, pair: Pair, limit: int) -> list[Message]:
    which = "AND labels IS NULL AND NOT parked ORDER BY id LIMIT :limit"
    return _select(db, pair, None, which, limit=limit)


def undigested(db: Db, pair: Pair, embedder: str, limit: int) -> list[Message]:
    """Return the oldest undigested messages, up to the first that is still to be perceived."""
    which = "AND digested_by IS NULL AND NOT parked ORDER BY id LIMIT :limit"
    found = _select(db, pair, embedder, which, limit=limit)
    return found[: next((at for at, m in enumerate(found) if m.labels is None), len(found))]


def between(db: Db, pair: Pair, embedder: str, first: int, last: int) -> list[Message]:
    which = "AND labels IS NOT NULL AND NOT parked AND id BETWEEN :first AND :last ORDER BY id"
    return _select(db, pair, embedder, which, first=first, last=last)


def around(db: Db, pair: Pair, embedder: str, ids: Iterable[int], reach: int) -> list[Message]:
    """Return these messages, and the user's among so many on either side of each."""
    which = """AND labels IS NOT NULL AND id = ANY(ARRAY(
        SELECT near.id FROM unnest(CAST(:ids AS bigint[])) given (id), LATERAL (
            (SELECT id, role FROM messages WHERE pair_id = :pair AND id <= given.id
                ORDER BY id DESC LIMIT :reach + 1) UNION ALL
            (SELECT id, role FROM messages WHERE pair_id = :pair AND id > given.id
                ORDER BY id LIMIT :reach)) near
        WHERE near.role = 'user' OR near.id = given.id)) ORDER BY id"""
    return _select(db, pair, embedder, which, ids=list(set(ids)), reach=reach)


def count(db: Db, pair_id: int) -> int:
    query = "SELECT count(*) FROM messages WHERE pair_id = :pair"
    return int(sql(db, query, pair=pair_id).scalar_one())


def recalled_for(db: Db, pair: Pair, embedder: str, turn_id: str) -> list[Message]:
    """Return the messages that a turn's prompt quoted, as its log names them."""
    which = """AND external_id = ANY(ARRAY(
        SELECT jsonb_path_query(content, 'lax $.memories[*].id') #>> '{}' FROM pipeline_log
        WHERE pair_id = :pair AND turn_id = :turn AND kind = :kind))"""
    return _select(db, pair, embedder, which, turn=turn_id, kind=log.Kind.DB_READ.value)


def external_ids(db: Db, pair_id: int, ids: Sequence[int]) -> dict[int, str]:
    query = "SELECT id, external_id FROM messages WHERE pair_id = :pair AND id = ANY(:ids)"
    return {row.id: row.external_id for row in sql(db, query, pair=pair_id, ids=list(ids))}


def named(db: Db, pair_id: int, ids: Iterable[str]) -> dict[str, str]:
    """`external_ids`, for the rules that hold ids as strings."""
    found = external_ids(db, pair_id, list(map(int, ids)))
    return {str(key): external_id for key, external_id in found.items()}


def _values(message: Message) -> dict[str, object]:
    values = {name: getattr(message, name) for name in _FIELDS.split(", ")}
    return values | {"role": message.role.value}


_ADD = f"""
    WITH pair AS (
        UPDATE pairs SET revision = revision + 1 WHERE id = :pair RETURNING id, revision),
    message AS (
        INSERT INTO messages (pair_id, revision, {_FIELDS}, labels, stance)
        SELECT id, revision, :external_id, :conversation, :role, :text, :said_at, :felt_at, :dated,
            :impulse, :turn_id, CAST(:given AS jsonb), CAST(:labels AS jsonb),
            CAST(:stance AS jsonb)
        FROM pair ON CONFLICT DO NOTHING RETURNING id, pair_id, revision),
    reading AS (INSERT INTO readings SELECT id, :embedder, :packed FROM message),
    due AS (
        INSERT INTO work (pair_id, job, due_at) SELECT pair_id, '{Job.PERCEIVE}', :now FROM message
        {work.ON_REQUEST}),
    logged AS ({log.insert_for("message")})
    SELECT id, revision FROM message
"""


def add(
    db: Db, pair_id: int, message: Message, embedder: str, rows: Sequence[log.Row], now: datetime
) -> tuple[Message, int] | None:
    """Store a live message with all that belongs to it, in one round trip.

    Return it with its id and revision, or None if its id is taken or the pair has been erased.
    """
    reading = message.utterance.reading
    values = _values(message) | {
        "pair": pair_id,
        "given": to_json(message.given),
        "labels": to_json(message.labels),
        "stance": message.stance and to_json(message.stance),
        "embedder": embedder,
        "packed": pack(reading),
        "now": now,
    }
    try:
        row = sql(db, _ADD, **values, rows=to_json(rows)).first()
    except OperationalError:
        raise
    except DatabaseError:
        if not rows:
            raise
        # The log explains a turn and must never cost one.
        return add(db, pair_id, message, embedder, (), now)
    return (replace(message, id=row.id), row.revision) if row else None


def set_stance(db: Db, message_id: int, stance: Stance) -> None:
    changed = "UPDATE messages SET stance = CAST(:stance AS jsonb) WHERE id = :id"
    sql(db, changed, id=message_id, stance=to_json(stance))


def add_imported(db: Db, pair_id: int, batch: Sequence[Message]) -> int:
    """Store those that are new, in order, and return how many they are."""
    added = f"""
        INSERT INTO messages (pair_id, revision, {_FIELDS})
        SELECT :pair, :revision, {_FIELDS}
        FROM jsonb_populate_recordset(NULL::messages, CAST(:batch AS jsonb)) WITH ORDINALITY
        ORDER BY ordinality ON CONFLICT DO NOTHING
    """
    rows = to_json([_values(message) for message in batch])
    revision = pairs.next_revision(db, pair_id)
    return sql(db, added, pair=pair_id, revision=revision, batch=rows).rowcount


def save_perceived(db: Db, pair_id: int, embedder: str, batch: Sequence[Utterance]) -> None:
    sql_many(
        db,
        "INSERT INTO readings VALUES (:id, :embedder, :packed)",
        [{"id": one.id, "embedder": embedder, "packed": pack(one.reading)} for one in batch],
    )
    perceived = """
        UPDATE messages SET labels = new.labels, revision = :revision
        FROM jsonb_to_recordset(CAST(:batch AS jsonb)) AS new (id bigint, labels jsonb)
        WHERE messages.id = new.id
    """
    rows = to_json([{"id": one.id, "labels": one.labels} for one in batch])
    sql(db, perceived, batch=rows, revision=pairs.next_revision(db, pair_id))


def mark_digested(db: Db, ids: Sequence[int], by: str) -> None:
    sql(db, "UPDATE messages SET digested_by = :by WHERE id = ANY(:ids)", ids=list(ids), by=by)


def bad_answers(db: Db, ids: Sequence[int]) -> dict[int, int]:
    """Return how often a model has failed each of these messages, if it has."""
    query = "SELECT id, attempts FROM messages WHERE id = ANY(:ids) AND attempts > 0"
    return {row.id: row.attempts for row in sql(db, query, ids=list(ids))}


def count_bad_answer(db: Db, ids: Sequence[int]) -> None:
    sql(db, "UPDATE messages SET attempts = attempts + 1 WHERE id = ANY(:ids)", ids=list(ids))


def park_first(db: Db, pair_id: int, *, perceived: bool) -> bool:
    """Set aside the oldest message that waits to be perceived, or to be digested."""
    parked = """
        UPDATE messages SET parked = true WHERE id = (
            SELECT min(id) FROM messages WHERE pair_id = :pair AND digested_by IS NULL
                AND NOT parked AND (labels IS NOT NULL) = :perceived)
    """
    return bool(sql(db, parked, pair=pair_id, perceived=perceived).rowcount)
