"""Look for regularities across conversations, and score those found before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from pixie.adaptation.patterns import History, Moment, Pattern, Verdict, mine
from pixie.adaptation.patterns.history import WINDOW
from pixie.adaptation.patterns.warning import SOURCE, warning, warns
from pixie.agents.agenda import renew
from pixie.agents.retelling import retold, said_since
from pixie.agents.run import Run
from pixie.store import log, messages
from pixie.store.adaptation import EVENTS, PATTERNS
from pixie.store.database import Db
from pixie.store.messages import Message
from pixie.text.languages import Language, language_of

EVERY = timedelta(weeks=1)


def patterns(run: Run) -> None:
    """History ends with its last event, so silence changes nothing and needs no further run."""
    with run.read() as db:
        stored = EVENTS.load(db, run.pair.id)
        events = [each for each in stored if each.due_at <= run.now]
        last = messages.last_dated(db, run.pair.id, run.now)
        end = max(filter(None, (last, *(each.due_at for each in events))), default=run.now)
        said = said_since(db, run, end - WINDOW)
        known = PATTERNS.load(db, run.pair.id)
    history = History(_moments(run, said), events, zone=run.pair.zone, now=end)
    mined = mine(history, known)
    with run.write() as db:
        PATTERNS.replace(db, run.pair.id, mined.patterns)
        for each in events:
            if each.due_at < end - WINDOW:
                EVENTS.remove(db, run.pair.id, EVENTS.key(each))
        _warn(db, run, mined.patterns, language_of(" ".join(m.text[:200] for m in said[-100:])))
        verdicts = Counter(each.verdict for each in mined.patterns)
        run.counts.update({verdict.value: verdicts[verdict] for verdict in Verdict})
        run.counts.update(days=len(history.days), tested=mined.tested)
        tallies = [[each.kind, each.evidence, each.score] for each in mined.patterns]
        run.log(log.Kind.CALCULATION, **run.counts, too_few=not mined.tested, patterns=tallies)
    if coming := [each.due_at for each in stored if each.due_at > run.now]:
        run.again = max(min(coming), run.now + EVERY)


def _warn(db: Db, run: Run, found: Sequence[Pattern], language: Language) -> None:
    """A proven pattern is offered to the host once, and taken back if it stops holding."""
    due = [warning(each, language, run.pair.local(run.now)) for each in found if warns(each)]
    renew(db, run, {SOURCE}, due)


def _moments(run: Run, said: Sequence[Message]) -> Iterator[Moment]:
    for each in retold(run, said):
        message = each.message.utterance
        strategy = each.reply.utterance.labels.strategy if each.reply else None
        yield Moment(message.id, message.said_at, message.labels.emotion, each.quoted, strategy)
