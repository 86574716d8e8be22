"""Look for regularities across conversations, and score those found before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from pixie.adaptation.patterns import History, Moment, Verdict, mine
from pixie.adaptation.patterns.history import WINDOW
from pixie.agents.retelling import retold, said_since
from pixie.agents.run import Run
from pixie.store import log, messages
from pixie.store.adaptation import EVENTS, PATTERNS
from pixie.store.messages import Message

EVERY = timedelta(weeks=1)


def patterns(run: Run) -> None:
    """History ends with its last event, so silence changes nothing and needs no further run."""
    with run.read() as db:
        events = [each for each in EVENTS.load(db, run.pair.id) if each.due_at <= run.now]
        last = messages.last_dated(db, run.pair.id, run.now)
        end = max(filter(None, (last, *(each.due_at for each in events))), default=run.now)
        said = said_since(db, run, end - WINDOW)
        known = PATTERNS.load(db, run.pair.id)
    history = History(_moments(run, said), events, zone=run.pair.zone, now=end)
    mined = mine(history, known)
    with run.write() as db:
        PATTERNS.replace(db, run.pair.id, mined.patterns)
        verdicts = Counter(each.verdict for each in mined.patterns)
        run.counts.update({verdict.value: verdicts[verdict] for verdict in Verdict})
        run.counts.update(days=len(history.days), tested=mined.tested)
        tallies = [[each.kind, each.evidence, each.score] for each in mined.patterns]
        run.log(log.Kind.CALCULATION, **run.counts, too_few=not mined.tested, patterns=tallies)


def _moments(run: Run, said: Sequence[Message]) -> Iterator[Moment]:
    for message, statements, reply in retold(run, said):
        strategy = reply.utterance.labels.strategy if reply else None
        emotion = message.utterance.labels.emotion
        yield Moment(message.id, message.said_at, emotion, statements, strategy)
