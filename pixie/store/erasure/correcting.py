"""Correcting a memory.

Recall quotes messages and memories are made from them, so the correction is made there: the
user's wording takes the place of the wrong sentences in the message that the memory came from,
and other messages that repeated them lose them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from pixie.errors import InvalidInput, NotFound
from pixie.memory.extraction import extract
from pixie.memory.node import Content, Entry
from pixie.memory.short_term import Standing
from pixie.memory.statement import Statement, Subject
from pixie.memory.thresholds import BUILT_IN
from pixie.store import contents, entries, erasure, messages, pairs, work
from pixie.store.amendments import AMENDMENTS, Amendment, fingerprint
from pixie.store.database import Db, Record, sql
from pixie.store.erasure.memories import closest
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.store.readings import pack
from pixie.store.regulation import DIRECTIVES
from pixie.text.reading import Reading, Vectors

if TYPE_CHECKING:
    from pixie.language.encoder import Encoder

USER = "user"  # `written_by` for a corrected memory
RATING = 0.9  # what a user troubles to correct is worth keeping

_FIELDS = "id, message_id, text, subject, embedder, vector_send(vector) AS vector"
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
    db: Db, pair: Pair, memory_id: int, text: str, encoder: "Encoder", now: datetime
) -> Corrected:
    """The caller holds the pair."""
    wrong = memory(db, pair, memory_id)
    if wrong.sources:
        raise InvalidInput("This memory is inferred. Forget it, or correct those that it rests on.")
    cited = messages.by_ids(db, pair, wrong.message_ids, wrong.embedder)
    cited.sort(key=lambda message: message.id != wrong.message_id)
    origin, meaning = cited[0], contents.vector(wrong)
    spans = {message: _span(message, pair, wrong.text, meaning) for message in cited}
    repeated = [key for message in cited[1:] for key in _closest_entry(db, message, meaning)]
    erasure.erase_memories(db, pair, [memory_id, *repeated], cited, now)
    for message, (start, end) in spans.items():
        parts = message.text[:start], text if message is origin else "", message.text[end:]
        if amended := " ".join(filter(None, map(str.strip, parts))):
            _rewrite(db, pair, message, encoder.name, encoder.read([amended])[0])
        else:
            erasure.erase_messages(db, pair, [message.id], now)
    marks = [Amendment(origin.id, fingerprint(each.external_id, each.text)) for each in cited]
    AMENDMENTS.put(db, pair.id, marks)
    wording = replace(origin, reading=encoder.read([text])[0])
    _remember(db, pair, wrong, wording, encoder.name, now)
    return Corrected(memory_id, tuple(message.external_id for message in cited))


def _span(message: Message, pair: Pair, text: str, meaning: Vectors) -> tuple[int, int]:
    """Return where the whole sentences that a memory was made from begin and end."""
    reading = message.utterance.reading
    if text not in message.text:
        said = closest(message, (), pair, meaning)
        text = said.text if said else reading.sentences[int((reading.vectors @ meaning).argmax())]
    first = message.text.index(text)
    bounds, end = [first, first + len(text)], 0
    for sentence in reading.sentences:
        start = message.text.index(sentence, end)
        end = start + len(sentence)
        if start < first + len(text) and end > first:
            bounds += (start, end)
    return min(bounds), max(bounds)


def _closest_entry(db: Db, message: Message, meaning: Vectors) -> Sequence[int]:
    """The entry that reinforced a node is still there if its message is recent."""
    query = "SELECT id, vector_send(vector) AS vector FROM entries WHERE message_id = :id"
    rows = sql(db, query, id=message.id)
    return [row.id for row in rows if contents.vector(row) @ meaning >= BUILT_IN.same_fact]


def _rewrite(db: Db, pair: Pair, message: Message, embedder: str, reading: Reading) -> None:
    rewritten = "UPDATE messages SET text = :text WHERE id = :id"
    sql(db, rewritten, id=message.id, text=reading.text)
    sql(db, "DELETE FROM readings WHERE message_id = :id", id=message.id)
    stored = "INSERT INTO readings VALUES (:id, :embedder, :packed)"
    sql(db, stored, id=message.id, embedder=embedder, packed=pack(reading))
    left = " ".join(reading.text.split())
    for directive in DIRECTIVES.load(db, pair.id):
        if int(directive.message_id) == message.id and directive.text not in left:
            DIRECTIVES.remove(db, pair.id, directive.id)


def _remember(
    db: Db, pair: Pair, wrong: Record, wording: Message, embedder: str, now: datetime
) -> None:
    """Enter the wording as a memory that is due, so that promotion gives it its own edges."""
    said = wording.utterance
    plain = Statement(said.id, said.reading.text, Subject(wrong.subject), RATING)
    best = max(extract(said, (), pair.names), key=lambda each: each.rating, default=plain)
    statement = replace(best, text=plain.text, rating=RATING)
    content = Content(statement, said.role, said.said_at, said.labels, USER, wording.impulse)
    entry = Entry(wrong.id, content, now, Standing.new(RATING, statement.topics, now))
    revision = pairs.mark_dirty(db, pair.id)
    entries.add(db, pair.id, [(entry, said.reading.vector)], embedder, revision)
    work.request(db, pair.id, {Job.PROMOTE: now})
