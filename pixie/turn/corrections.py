"""Acting on a user's correction, in the transaction that stores it."""

from datetime import datetime

from pixie.regulation.corrections import Correction, LastReply, correct
from pixie.store import outlook, pairs, replies, work
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.store.outlook import Outlook
from pixie.store.regulation import DIRECTIVES, RESOLUTIONS, TOPICS
from pixie.text.languages import Language
from pixie.turn.mind import Mind


def apply_correction(
    db: Db, mind: Mind, message: Message, language: Language, now: datetime
) -> tuple[Correction, Outlook]:
    """Return what the message changes, and the outlook after it. `message` has its id."""
    pair = mind.pair
    before = outlook.load(db, pair)
    reply = mind.recent.last_reply(message.conversation)
    correction = correct(
        str(message.id),
        message.text,
        message.utterance.labels.signals,
        last=LastReply(reply.text, reply.stance.plan) if reply and reply.stance else None,
        reply_count=replies.count(db, pair.id).total,
        language=language,
        now=now,
        resolutions=before.resolutions,
        directives=before.directives,
        topics=before.topics,
    )
    RESOLUTIONS.put(db, pair.id, correction.resolutions)
    TOPICS.put(db, pair.id, correction.topics)
    DIRECTIVES.put(db, pair.id, filter(None, [correction.directive]))
    for dropped in correction.dropped_directives:
        DIRECTIVES.remove(db, pair.id, dropped)
    if correction.reflect_now:
        work.request(db, pair.id, {Job.REFLECT: now})
    pairs.change_outlook(db, pair.id)
    return correction, outlook.load(db, pair)
