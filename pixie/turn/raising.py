"""What reaches the prompt once only: a question about a gap, or a checkpoint after a split.

The turn that raises one holds the pair's lock, and closes it in the same transaction.
"""

from dataclasses import replace
from itertools import dropwhile

from pixie.adaptation.axes import Knobs
from pixie.adaptation.gaps.gap import SOURCES
from pixie.adaptation.gaps.voicing import answered, askable
from pixie.ei.vocabulary import Role
from pixie.regulation.topics import State, Topic
from pixie.store import log, messages, pairs
from pixie.store.adaptation import HANDOFFS, PAST_HANDOFFS, Handoff
from pixie.store.database import Db
from pixie.store.messages import Stance
from pixie.store.pairs import Pair
from pixie.store.regulation import TOPICS
from pixie.turn import decisions
from pixie.turn.services import Services
from pixie.turn.thinking import Moment

READ_BACK = 500  # messages; the weekly run has seen what came before


def may_raise(moment: Moment) -> bool:
    return bool(_handoff(moment) or _askable(moment))


def with_question(db: Db, services: Services, pair: Pair, moment: Moment) -> Moment:
    if not _askable(moment):
        return moment
    current = replace(moment, outlook=replace(moment.outlook, topics=TOPICS.load(db, pair.id)))
    for gap in _askable(current):
        settled = is_answered(db, services, pair, gap)
        closed = gap.moved(State.SETTLED if settled else State.DONE, moment.message.felt_at)
        TOPICS.put(db, pair.id, [closed])
        log.write_if_possible(db, pair.id, [decisions.of_initiative(closed)])
        pairs.change_outlook(db, pair.id)
        if not settled:
            return replace(moment, question=gap)
    return moment


def with_handoff(db: Db, pair: Pair, moment: Moment) -> Moment:
    if not (handoff := _handoff(moment)) or not HANDOFFS.remove(db, pair.id, handoff.id):
        return moment
    PAST_HANDOFFS.put(db, pair.id, [handoff])
    pairs.change_outlook(db, pair.id)
    return replace(moment, handoff=handoff)


def as_raised(db: Db, pair: Pair, moment: Moment, stance: Stance) -> Moment:
    """Give a repeated call what the first one raised, unless that has been erased since."""
    question = TOPICS.get(db, pair.id, stance.asked) if stance.asked else None
    handoff = PAST_HANDOFFS.get(db, pair.id, stance.handoff) if stance.handoff else None
    return replace(moment, question=question, handoff=handoff)


def is_answered(db: Db, services: Services, pair: Pair, topic: Topic) -> bool:
    """Whether a topic is a gap that has been talked about since it opened."""
    if topic.source not in SOURCES:
        return False
    embedder = services.encoder.name
    cited = messages.by_ids(db, pair, list(map(int, topic.message_ids)), embedder)
    later = messages.dated_since(db, pair, embedder, topic.due_at, READ_BACK)
    # The reply to the message that opened the gap only takes up its words.
    since = dropwhile(lambda m: m.id <= cited[-1].id or m.role is Role.ASSISTANT, later)
    sources = [m.utterance for m in cited if m.reading]
    return answered(topic, sources, (m.utterance for m in since if m.reading), services.thresholds)


def _askable(moment: Moment) -> list[Topic]:
    message, knobs = moment.message, Knobs(moment.adapted.axes)
    return askable(moment.outlook.topics, message.utterance.labels, knobs, message.said_at)


def _handoff(moment: Moment) -> Handoff | None:
    begun = moment.message.conversation
    return next((each for each in moment.outlook.handoffs if each.conversation == begun), None)
