"""Correcting a memory.

Recall quotes messages and memories are made from them, so the correction is made there: the
user's wording takes the place of the wrong sentences in the message that the memory came from,
and other messages that repeated them lose them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pixie.errors import InvalidInput, NotFound
from pixie.language.embedder import BUILT_IN
from pixie.language.encoder import Encoder
from pixie.memory.extraction import extract
from pixie.memory.node import Content, Entry
from pixie.memory.short_term import Standing
from pixie.memory.statement import Statement, Subject
from pixie.store import contents, embedding, entries, erasure, pairs, work
from pixie.store.amendments import AMENDMENTS, Amendment, fingerprint
from pixie.store.database import Db, Record, sql
from pixie.store.erasure.wording import Wording
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.store.regulation import DIRECTIVES
from pixie.text.reading import Vectors

Encoders = Mapping[str, Encoder]  # by name: the built-in one, and that of the pair's memories

USER = "user"  # `written_by` for a corrected memory
RATING = 0.9  # what a user troubles to correct is worth keeping

_FIELDS = "id, message_id, text, subject, vector_send(vector) AS vector"
_MEMORY = f"""
    SELECT {_FIELDS}, message_ids, sources, true AS lasting FROM nodes
    WHERE pair_id = :pair AND id = :id UNION ALL
    SELECT {_FIELDS}, ARRAY[message_id], '{{}}', false FROM entries
    WHERE pair_id = :pair AND id = :id ORDER BY lasting DESC
"""


@dataclass(frozen=True, slots=True)
class Corrected:
    memory_id: int
    message_ids: tuple[str, ...]  # those that were changed, the one with the new wording first


def memory(db: Db, pair: Pair, memory_id: int) -> Record:
    """Return a node, or else the entry with this id."""
    if (found := sql(db, _MEMORY, pair=pair.id, id=memory_id).first()) is None:
        raise NotFound("This pair has no memory with that id. `pixie memories` lists them.")
    return found


def correct(
    db: Db, pair: Pair, memory_id: int, text: str, encoders: Encoders, now: datetime
) -> Corrected:
    """The caller holds the pair."""
    wrong = memory(db, pair, memory_id)
    if wrong.sources:
        raise InvalidInput("This memory is inferred. Forget it, or correct those that it rests on.")
    ids = dict.fromkeys((wrong.message_id, *wrong.message_ids))
    wordings, meaning = [Wording.of(db, pair, key) for key in ids], contents.vector(wrong)
    origin, *others = cited = [each.message for each in wordings]
    repeated = _repetitions(db, pair, others, meaning)
    erasure.erase_memories(db, pair, [memory_id, *repeated], cited, now)
    for wording, message in zip(wordings, cited, strict=True):
        start, end = wording.span(wrong.text, meaning)
        parts = message.text[:start], text if message is origin else "", message.text[end:]
        if amended := " ".join(filter(None, map(str.strip, parts))):
            _rewrite(db, pair, message.id, amended, encoders)
        else:
            erasure.erase_messages(db, pair, [message.id], now)
    marks = [Amendment(origin.id, each.external_id, fingerprint(each.text)) for each in cited]
    AMENDMENTS.put(db, pair.id, marks)
    said = replace(origin, reading=encoders[BUILT_IN.name].read([text])[0])
    (vector,) = encoders[pair.embedder.name].embed([text])
    _remember(db, pair, wrong, said, vector, now)
    return Corrected(memory_id, tuple(message.external_id for message in cited))


def _repetitions(db: Db, pair: Pair, said: Sequence[Message], meaning: Vectors) -> list[int]:
    """The entries that reinforced a node are still there if their messages are recent."""
    query = "SELECT id, vector_send(vector) AS vector FROM entries WHERE message_id = ANY(:ids)"
    rows, same = sql(db, query, ids=[each.id for each in said]), pair.embedder.thresholds.same_fact
    return [row.id for row in rows if contents.vector(row) @ meaning >= same]


def _rewrite(db: Db, pair: Pair, message_id: int, text: str, encoders: Encoders) -> None:
    sql(db, "UPDATE messages SET text = :text WHERE id = :id", id=message_id, text=text)
    sql(db, "DELETE FROM readings WHERE message_id = :id", id=message_id)
    for name, encoder in encoders.items():
        embedding.save_readings(db, name, {message_id: encoder.read([text])[0]})
    left = " ".join(text.split())
    for directive in DIRECTIVES.load(db, pair.id):
        if int(directive.message_id) == message_id and directive.text not in left:
            DIRECTIVES.remove(db, pair.id, directive.id)


def _remember(
    db: Db, pair: Pair, wrong: Record, wording: Message, vector: Vectors, now: datetime
) -> None:
    """Enter the wording as a memory that is due, so that promotion gives it its own edges."""
    said = wording.utterance
    plain = Statement(said.id, said.reading.text, Subject(wrong.subject), RATING)
    best = max(extract(said, (), pair.names), key=lambda each: each.rating, default=plain)
    statement = replace(best, text=plain.text, rating=RATING)
    content = Content(statement, said.role, said.said_at, said.labels, USER, wording.impulse)
    entry = Entry(wrong.id, content, now, Standing.new(RATING, statement.topics, now))
    revision = pairs.mark_dirty(db, pair.id)
    entries.add(db, pair.id, [(entry, vector)], pair.embedder.name, revision)
    work.request(db, pair.id, {Job.PROMOTE: now})
