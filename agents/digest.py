"""Turn messages into short-term entries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pixie.agents.distill import next_distillation
from pixie.agents.run import Run, night_after
from pixie.ei.vocabulary import Role
from pixie.memory.extraction import extract
from pixie.memory.node import RULES, Content, Entry
from pixie.memory.short_term import KEEP_FROM, ShortTerm, character_rating
from pixie.memory.statement import Statement
from pixie.store import contents, entries, log, messages, pairs
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.text.reading import Vectors

BATCH = 256
CONTEXT = 4  # messages before the one at hand
# The context of the context is read too, so that no result depends on where a batch begins.
LOOK_BACK = 2 * CONTEXT


@dataclass(frozen=True, slots=True)
class Condensed:
    message: Message
    statements: Sequence[Statement]
    written_by: str = RULES


def digest(run: Run) -> None:
    embedder = run.services.encoder.name
    with run.read() as db:
        batch = messages.undigested(db, run.pair, embedder, run.batch(BATCH))
        if not batch:
            return
        earlier = messages.latest(db, run.pair, LOOK_BACK, embedder, before=batch[0].id)
    condensed = list(_rated(_by_rules(run, [*earlier, *batch])))[len(earlier) :]
    with run.write() as db:
        _remember(db, run, condensed)
    run.go_on_if_full(len(batch), BATCH)


def _before(said: Sequence[Message], place: int) -> list[Message]:
    nearby = said[max(0, place - CONTEXT) : place]
    return [other for other in nearby if other.conversation == said[place].conversation]


def _by_rules(run: Run, said: Sequence[Message]) -> list[Condensed]:
    return [
        Condensed(m, extract(m.utterance, [o.utterance for o in _before(said, at)], run.pair.names))
        for at, m in enumerate(said)
    ]


def _rated(condensed: Sequence[Condensed]) -> Iterator[Condensed]:
    """Weigh the character's statements by its arousal, and by what the user had said."""
    said = [each.message for each in condensed]
    best: dict[int, float] = defaultdict(float)
    for place, each in enumerate(condensed):
        message = each.message
        if message.role is Role.USER:
            best[message.id] = max((one.rating for one in each.statements), default=0.0)
            yield each
            continue
        users = [other.id for other in _before(said, place) if other.role is Role.USER]
        answered = None if message.impulse or not users else best[users[-1]]
        arousal = message.utterance.labels.arousal
        # Small talk does not become memorable by being an answer to something that is.
        worth = [one for one in each.statements if one.rating >= KEEP_FROM]
        rerated = [
            replace(one, rating=character_rating(one.rating, arousal=arousal, user_rating=answered))
            for one in worth
        ]
        yield replace(each, statements=rerated)


def _remember(db: Db, run: Run, condensed: Sequence[Condensed]) -> None:
    topics = {topic for each in condensed for one in each.statements for topic in one.topics}
    start = min(each.message.felt_at for each in condensed)
    known = entries.growing(db, run.pair.id, topics, start)
    memory = ShortTerm(known)
    new = list(_admitted(db, memory, condensed))
    reinforced = {known[standing]: standing for standing in memory.reinforced if standing in known}
    for writer in {each.written_by for each in condensed}:
        done = [each.message.id for each in condensed if each.written_by == writer]
        messages.mark_digested(db, done, writer)
    run.counts.update(messages=len(condensed), stored=len(new), reinforced=len(memory.reinforced))
    run.log(log.Kind.DB_WRITE, **run.counts, ratings=_ratings(new))
    run.wake(Job.DISTILL, next_distillation(db, run))
    revision = pairs.mark_dirty(db, run.pair.id)
    if new:
        vectors = _vectors(run, [entry.content.statement for entry in new])
        embedder = run.services.encoder.name
        entries.add(db, run.pair.id, list(zip(new, vectors, strict=True)), embedder, revision)
        entries.save_standings(db, reinforced, revision)
        run.wake(Job.PROMOTE)
        run.wake(Job.DECAY, night_after(min(entry.standing.expires_at for entry in new)))


def _admitted(db: Db, memory: ShortTerm, condensed: Sequence[Condensed]) -> Iterator[Entry]:
    ids = iter(contents.new_ids(db, sum(len(each.statements) for each in condensed)))
    for each in condensed:
        message = each.message
        for statement in each.statements:
            if standing := memory.add(statement.rating, statement.topics, message.felt_at):
                labels = message.utterance.labels
                content = Content(
                    statement,
                    message.role,
                    message.said_at,
                    labels,
                    each.written_by,
                    message.impulse,
                )
                yield Entry(next(ids), content, message.felt_at, standing)


def _vectors(run: Run, statements: Sequence[Statement]) -> list[Vectors]:
    """A quotation has its vector already; only what was reworded is embedded."""
    reworded = [one.text for one in statements if one.vector is None]
    embedded = iter(run.services.encoder.embed(reworded) if reworded else ())
    return [next(embedded) if one.vector is None else one.vector for one in statements]


def _ratings(new: Sequence[Entry]) -> dict[int, float]:
    return {entry.id: entry.standing.rating for entry in new}
