"""Turn what memory leaves open into questions that the character may ask."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from hashlib import blake2b

from pixie.adaptation.gaps import Gap, Told, find_gaps
from pixie.adaptation.gaps.people import RECENT
from pixie.agents.retelling import retold, said_since
from pixie.agents.run import Run
from pixie.regulation import topics
from pixie.regulation.topics import Topic
from pixie.store import log, nodes, pairs
from pixie.store.messages import Message
from pixie.store.regulation import TOPICS
from pixie.text.languages import language_of

EVERY = timedelta(weeks=1)


def gaps(run: Run) -> None:
    with run.read() as db:
        said = said_since(db, run, run.now - RECENT)
        older = nodes.told_before(db, run.pair, said[0].id if said else None)
        raised = {topic.id for topic in TOPICS.load(db, run.pair.id)}
    told = [Told(n.content.statement, n.content.said_at, v) for n, v in older] + _told(run, said)
    language = language_of(" ".join(each.statement.text for each in told[-100:]))
    thresholds = run.services.thresholds
    found = find_gaps(told, now=run.now, language=language, raised=raised, thresholds=thresholds)
    with run.write() as db:
        pairs.lock(db, run.pair.id)
        new = [_topic(gap, run) for gap in found]
        if changed := topics.admit(TOPICS.load(db, run.pair.id), new, run.now):
            TOPICS.put(db, run.pair.id, changed)
            pairs.change_outlook(db, run.pair.id)
        run.counts.update(statements=len(told), raised=len(new))
        run.log(log.Kind.CALCULATION, **run.counts, too_few=not told)


def _told(run: Run, said: Sequence[Message]) -> list[Told]:
    return [
        Told(one, m.said_at, m.utterance.reading.vector if one.vector is None else one.vector)
        for m, statements, _ in retold(run, said)
        for one in statements
    ]


def _topic(gap: Gap, run: Run) -> Topic:
    cited = map(str, gap.message_ids)
    new = topics.new_topic(
        "question", gap.kind, gap.text, gap.salience, run.now, source="gaps", message_ids=cited
    )
    return replace(new, id=blake2b(gap.key.encode(), digest_size=5).hexdigest())
