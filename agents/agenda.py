"""Keeping the topics of one agent in step with what it has found."""

from collections.abc import Collection, Sequence

from pixie.agents.run import Run
from pixie.regulation.topics import State, Topic, admit
from pixie.store import pairs
from pixie.store.database import Db
from pixie.store.regulation import TOPICS

MOST_NEW = 5


def renew(db: Db, run: Run, sources: Collection[str], found: Sequence[Topic]) -> None:
    """Raise the first few that never were, and settle the open ones that are no longer found."""
    pairs.lock(db, run.pair.id)
    known = {topic.id: topic for topic in TOPICS.load(db, run.pair.id)}
    current = {topic.id: topic for topic in found}
    settled = {
        key: topic.moved(State.SETTLED, run.now)
        for key, topic in known.items()
        if topic.source in sources and topic.state is State.OPEN and key not in current
    }
    new = [topic for key, topic in current.items() if key not in known][:MOST_NEW]
    if changed := [*settled.values(), *admit(list((known | settled).values()), new, run.now)]:
        TOPICS.put(db, run.pair.id, changed)
        pairs.change_outlook(db, run.pair.id)
    run.counts.update(raised=len(new), settled=len(settled))
