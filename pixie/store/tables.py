"""The schema. Every row about a pair hangs on `pairs` and falls with it."""

from typing import Any

from pgvector.sqlalchemy import VECTOR
from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Sequence,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = MetaData()
Time = DateTime(timezone=True)
Json = JSONB(none_as_null=True)


def _id() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def _required(name: str, kind: Any, default: str | None = None) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=text(default) if default else None)


def _child_of(table: str, name: str, **options: bool) -> Column[int]:
    parent = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, BigInteger, parent, **({"nullable": False} | options))  # type: ignore[arg-type]


def _pair(**options: bool) -> Column[int]:
    return _child_of("pairs", "pair_id", **options)


def _counter(name: str) -> Column[int]:
    return _required(name, BigInteger, "0")


pairs = Table(
    "pairs",
    metadata,
    _id(),
    _required("user_id", Text),
    _required("character_id", Text),
    Column("user_name", Text),
    Column("character_name", Text),
    Column("user_pronouns", Text),
    Column("character_pronouns", Text),
    _required("timezone", Text),
    Column("embedder", Json),  # of all its memory vectors; null for the built-in encoder
    # What caches compare. Each is raised under this row's lock, so in commit order.
    _counter("revision"),  # messages
    _counter("outlook"),  # profiles, resolutions and the other small things that shape a prompt
    _counter("epoch"),  # erasures, and all else after which a cache must start afresh
    # The last epoch that only erased messages, and the first of them. What came before stands.
    _counter("erased_in"),
    _counter("erased_from"),
    UniqueConstraint("user_id", "character_id"),
    CheckConstraint("user_id <> '' AND character_id <> ''", name="whole_pair"),
)

# Apart from `pairs`, so that a job can hold this row's lock without making a turn wait.
minds = Table(
    "minds",
    metadata,
    _pair(primary_key=True),
    _counter("revision"),  # entries, nodes and edges
    _counter("hash_dirty"),
    _counter("distilled"),
    _counter("reflected_to"),  # the newest message that a reflection has seen
    _counter("replies"),  # up to that message
)

messages = Table(
    "messages",
    metadata,
    _id(),
    _pair(),
    _required("external_id", Text),
    _required("conversation", Text),
    _required("role", Text),
    _required("text", Text),
    _required("said_at", Time),
    _required("felt_at", Time),  # the time from which it ages; later than said_at if imported
    _required("dated", Boolean, "true"),
    _required("impulse", Boolean, "false"),
    Column("turn_id", Text),  # the external id of the message that a live reply answers
    Column("given", Json),
    Column("labels", Json),  # null until perceived
    Column("stance", Json),
    Column("digested_by", Text),
    _counter("attempts"),
    _required("parked", Boolean, "false"),
    _counter("revision"),
    # Two files may both count from 1, so an id is a repetition only with the same words.
    Index("messages_once", "pair_id", "external_id", text("md5(text)"), unique=True),
    Index("messages_in_order", "pair_id", "id"),
    Index("messages_changed", "pair_id", "revision"),
    Index("messages_unperceived", "pair_id", "id", postgresql_where="labels IS NULL"),
    Index("messages_undigested", "pair_id", "id", postgresql_where="digested_by IS NULL"),
    Index("messages_parked", "pair_id", postgresql_where="parked"),
)

readings = Table(
    "readings",
    metadata,
    _child_of("messages", "message_id", primary_key=True),
    Column("embedder", Text, primary_key=True),
    _required("packed", LargeBinary),
)

# Memories' vectors from the embedder that a pair is changing to, until all are there.
staged_vectors = Table(
    "staged_vectors",
    metadata,
    _child_of("messages", "message_id", primary_key=True),
    Column("embedder", Text, primary_key=True),
    Column("digest", Text, primary_key=True),  # of the memory's text, which an erasure may change
    _required("vector", VECTOR()),
)

memory_ids = Sequence("memory_ids", metadata=metadata)


def _memory() -> list[Column[Any]]:
    return [
        Column("id", BigInteger, primary_key=True, autoincrement=False),
        _pair(),
        _child_of("messages", "message_id", index=True),
        _required("text", Text),
        Column("quote", Text),
        _required("subject", Text),
        _required("kind", Text),
        _required("dimension", Text),
        _required("rating", Double),
        _required("topics", ARRAY(Text)),
        _required("entities", ARRAY(Text)),
        Column("event_at", Time),
        Column("event_precision", Text),
        _required("written_by", Text),
        _required("embedder", Text),
        _required("vector", VECTOR()),
        _required("count", Integer),
        _counter("revision"),
    ]


entries = Table(
    "entries",
    metadata,
    *_memory(),
    _required("expires_at", Time),
    Column("due_at", Time),
    Column("due_salience", Double),
    _required("promoted", Boolean, "false"),
    _required("parked", Boolean, "false"),
    _required("scanned", Boolean, "false"),
    Index("entries_expiring", "pair_id", "expires_at"),
    Index("entries_changed", "pair_id", "revision"),
    Index(
        "entries_due",
        "pair_id",
        "due_at",
        "id",
        postgresql_where="due_at IS NOT NULL AND NOT promoted",
    ),
    Index("entries_parked", "pair_id", postgresql_where="parked"),
)

nodes = Table(
    "nodes",
    metadata,
    *_memory(),
    _required("state", Text),
    _required("raw", Double),
    _required("base", Double),
    _required("since", Time),
    _required("cold_at", Time),
    _required("message_ids", ARRAY(BigInteger)),
    _required("last_said_at", Time),
    Column("superseded_by", BigInteger),
    _required("sources", ARRAY(BigInteger), "'{}'"),
    _required("judged", Boolean, "false"),  # compared with its neighbours for contradictions
    Index("nodes_changed", "pair_id", "revision"),
    Index("nodes_cooling", "pair_id", "cold_at", postgresql_where="state = 'active'"),
)

# A node's outgoing edges are bounded and always read together, so they share a row.
edges = Table(
    "edges",
    metadata,
    _child_of("nodes", "node_id", primary_key=True),
    _pair(),
    _required("targets", Json),
    _counter("revision"),
    Index("edges_changed", "pair_id", "revision"),
)

seeds = Table(
    "seeds",
    metadata,
    _id(),
    _pair(index=True),
    _required("text", Text),
    _required("active", Boolean, "true"),
)

# Profiles, resolutions and the other small things that are read and written whole.
documents = Table(
    "documents",
    metadata,
    _pair(primary_key=True),
    Column("shelf", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    _required("document", Json),
    _required("message_ids", ARRAY(BigInteger)),  # what it rests on, and falls with
)

# How a character is set up, whoever talks to it.
characters = Table(
    "characters",
    metadata,
    Column("character_id", Text, primary_key=True),
    _required("setup", Json),
)

pipeline_log = Table(
    "pipeline_log",
    metadata,
    _id(),
    _pair(),
    _required("at", Time),
    _required("turn_id", Text),
    Column("span_id", Text),
    _required("node", Text),
    _required("kind", Text),
    _required("source", Text),
    _required("content", Json),
    Index("pipeline_log_by_time", "pair_id", "at"),
    Index("pipeline_log_by_turn", "pair_id", "turn_id"),
)

work = Table(
    "work",
    metadata,
    _pair(primary_key=True),
    Column("job", Text, primary_key=True),
    _required("due_at", Time),
    Column("next_at", Time),  # asked for while it was running
    _required("forced", Boolean, "false"),
    Column("woken_at", Time),
    Column("lease", Uuid),
    Column("leased_until", Time),
    _counter("attempts"),
    # How many more runs take one item each, to single out a bad one. Below 0: parked in a row.
    _counter("careful"),
    _required("parked", Boolean, "false"),
    Column("error", Text),
    Index("work_leased", "job", postgresql_where="lease IS NOT NULL"),
    Index("work_due", "due_at", postgresql_where="NOT parked"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("job", Text, primary_key=True),
    _required("paused", Boolean, "false"),
    Column("last_run", Time),
    _counter("runs"),
    _counter("calls"),
    _counter("prompt_tokens"),
    _counter("answer_tokens"),
)
