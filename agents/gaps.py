"""Turn what memory leaves open into questions that the character may ask."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from pixie.adaptation.axes import Knobs
from pixie.adaptation.gaps import Contradiction, Gap, Told, find_gaps
from pixie.adaptation.gaps.contradictions import evident
from pixie.adaptation.gaps.events import next_end, period_of
from pixie.adaptation.gaps.gap import SOURCES
from pixie.adaptation.gaps.people import RECENT
from pixie.agents.agenda import renew
from pixie.agents.retelling import Retold, retold, said_since
from pixie.agents.run import Run
from pixie.memory.node import Node, State
from pixie.regulation.topics import Kind, Topic, new_topic
from pixie.store import characters, entries, log, nodes
from pixie.store.database import Db
from pixie.text.languages import language_of
from pixie.text.reading import Vectors

EVERY = timedelta(weeks=1)

Remembered = Sequence[tuple[Node, Vectors]]


def next_event_over(db: Db, run: Run) -> datetime | None:
    """ "How did it go?" cannot wait for the weekly run."""
    ends = (period_of(event).end for event in entries.announced(db, run.pair))
    return min((end for end in ends if end > run.now), default=None)


def gaps(run: Run) -> None:
    with run.read() as db:
        said = said_since(db, run, run.now - RECENT)
        remembered = nodes.told(db, run.pair)
        unjudged = set(nodes.unjudged(db, run.pair.id))
        knobs = Knobs(characters.load(db, run.pair.key.character).axes)
    recent = list(retold(run, said))
    if not run.pair.embedder.is_built_in:  # they are compared with messages as they were perceived
        vectors = run.services.encoder.embed([n.content.statement.text for n, _ in remembered])
        remembered = [(node, new) for (node, _), new in zip(remembered, vectors, strict=True)]
    told = list(_told(remembered, recent))
    found = find_gaps(
        told,
        _contradictions(remembered, unjudged, run.now),
        now=run.now,
        language=language_of(" ".join(each.statement.text for each in told[-100:])),
        thresholds=run.services.thresholds,
    )
    with run.write() as db:
        renew(db, run, SOURCES, [_topic(gap, knobs, run.now) for gap in _cited(found, recent)])
        run.counts.update(statements=len(told), gaps=len(found))
        run.log(log.Kind.CALCULATION, **run.counts, too_few=not told)
    run.again = next_end(told, run.now)


def _told(remembered: Remembered, recent: Sequence[Retold]) -> Iterator[Told]:
    """Recent talk is read again, as news of an event is often too slight to become a memory."""
    read_again = {each.message.id for each in recent}
    for node, vector in remembered:
        if node.content.statement.message_id not in read_again:
            yield Told(node.content.statement, node.content.said_at, vector)
    for message, statements, *_ in recent:
        whole = message.utterance.reading.vector
        for one in statements:
            yield Told(one, message.said_at, whole if one.vector is None else one.vector)


def _contradictions(
    remembered: Remembered, unjudged: Collection[int], now: datetime
) -> list[Contradiction]:
    """What a model has let stand side by side is no contradiction."""
    standing = {
        Told(node.content.statement, node.last_said_at, vector): node.id
        for node, vector in remembered
        if node.state is not State.SUPERSEDED
    }
    return [
        each
        for each in evident(standing)
        if now - each.newer.said_at <= RECENT and any(standing[side] in unjudged for side in each)
    ]


def _cited(found: Sequence[Gap], recent: Sequence[Retold]) -> Iterator[Gap]:
    """An answer that was joined to its question falls with that question too."""
    joined = {r.message.id: r.before.id for r in recent if r.before and r.quoted != r.statements}
    for gap in found:
        questions = (joined[key] for key in gap.message_ids if key in joined)
        yield replace(gap, message_ids=tuple(sorted({*gap.message_ids, *questions})))


def _topic(gap: Gap, knobs: Knobs, now: datetime) -> Topic:
    topic = new_topic(
        Kind.QUESTION,
        gap.subject,
        gap.text,
        gap.salience,
        now,
        source=gap.kind.source,
        due_at=gap.open_since,
        message_ids=map(str, gap.message_ids),
    )
    lasts = timedelta(seconds=knobs.topic_lifetime((topic.expires_at - now).total_seconds()))
    return replace(topic, id=gap.id, expires_at=now + lasts)
