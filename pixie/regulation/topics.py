"""Topics: things to do once. Notes wait for their subject, and the rest for the host."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from hashlib import blake2b

from pixie.errors import InvalidInput
from pixie.text.languages import Language
from pixie.text.words import content_words, stem, words

KEPT_OPEN = 20
NOTES_IN_A_PROMPT = 2
LONGEST_TEXT = 1000
SELF_REFLECTION = "self_reflection"
REPORT_WITHIN = timedelta(days=1)
REMEMBERED_FOR = timedelta(days=30)  # until then, a closed topic is not raised again


class Kind(StrEnum):
    NOTE = "note"
    MESSAGE = "message"
    REMINDER = "reminder"
    QUESTION = "question"


class State(StrEnum):
    OPEN = "open"
    CLAIMED = "claimed"
    DONE = "done"
    IGNORED = "ignored"  # it was raised, and the user did not take it up
    FAILED = "failed"
    DISMISSED = "dismissed"  # by the user or the host
    SETTLED = "settled"  # before it was raised: the user has told, or it no longer holds
    EXPIRED = "expired"
    DISPLACED = "displaced"  # by more salient topics


OUTCOMES = (State.DONE, State.IGNORED, State.FAILED, State.DISMISSED)
_LIFETIMES = {
    Kind.NOTE: timedelta(days=90),
    Kind.MESSAGE: timedelta(days=3),
    Kind.REMINDER: timedelta(days=7),
    Kind.QUESTION: timedelta(days=14),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    id: str  # follows from kind and subject: storing a topic replaces an older one with its id
    kind: Kind
    subject: str  # a few words
    text: str
    salience: float
    source: str
    state: State = State.OPEN
    due_at: datetime
    expires_at: datetime
    changed_at: datetime
    message_ids: tuple[str, ...] = ()

    @property
    def live(self) -> bool:
        return self.state in (State.OPEN, State.CLAIMED)

    def moved(self, state: State, now: datetime) -> "Topic":
        return replace(self, state=state, changed_at=now)


def new_topic(
    kind: str,
    subject: str,
    text: str,
    salience: float,
    now: datetime,
    *,
    source: str = SELF_REFLECTION,
    due_at: datetime | None = None,
    message_ids: Iterable[str] = (),
) -> Topic:
    if kind not in tuple(Kind):
        raise InvalidInput(f"Nothing handles this kind of topic. Use one of {', '.join(Kind)}.")
    if not all(0 < len(part.strip()) <= LONGEST_TEXT for part in (subject, text)):
        raise InvalidInput(f"A topic's subject and text take 1 to {LONGEST_TEXT} characters.")
    if not 0 <= salience <= 1:
        raise InvalidInput("A topic's salience must be from 0 to 1.")
    identity = " ".join((kind, *sorted(_stems(subject)))).encode(errors="surrogatepass")
    return Topic(
        id=blake2b(identity, digest_size=5).hexdigest(),
        kind=Kind(kind),
        subject=subject.strip(),
        text=text.strip(),
        salience=salience,
        source=source,
        due_at=due_at or now,
        expires_at=max(due_at or now, now) + _LIFETIMES[Kind(kind)],
        changed_at=now,
        message_ids=tuple(message_ids),
    )


def admit(known: Sequence[Topic], raised: Iterable[Topic], now: datetime) -> tuple[Topic, ...]:
    """Expire, merge and keep the most salient. Return the topics that are new or have changed."""
    before = {topic.id: topic for topic in known}
    after = {topic.id: _aged(topic, now) for topic in known}
    for topic in raised:
        after[topic.id] = _merged(after.get(topic.id), topic, now)
    waiting = sorted((each for each in after.values() if each.state is State.OPEN), key=_rank)
    after |= {topic.id: topic.moved(State.DISPLACED, now) for topic in waiting[KEPT_OPEN:]}
    return tuple(topic for topic in after.values() if topic != before.get(topic.id))


def initiatives(topics: Iterable[Topic], now: datetime) -> list[Topic]:
    """Return what the host may take up now, most salient first."""
    return sorted((t for t in topics if t.kind is not Kind.NOTE and _waiting(t, now)), key=_rank)


def claim(topic: Topic, now: datetime) -> Topic:
    if not initiatives([topic], now):
        raise InvalidInput("This topic is not waiting to be claimed. List the initiatives again.")
    return replace(topic.moved(State.CLAIMED, now), expires_at=now + REPORT_WITHIN)


def report(topic: Topic, outcome: str, now: datetime) -> Topic:
    """Record what came of a claimed initiative. The same report may arrive twice, or late."""
    if outcome not in OUTCOMES:
        raise InvalidInput(f"The outcome is unknown. Use one of {', '.join(OUTCOMES)}.")
    if topic.state == outcome:
        return topic
    if topic.state not in (State.CLAIMED, State.EXPIRED):
        raise InvalidInput("Only a claimed initiative takes an outcome. Claim it first.")
    return topic.moved(State(outcome), now)


def notes_for(text: str, topics: Iterable[Topic], now: datetime) -> list[Topic]:
    """Return the notes to self whose subject comes up in a message."""
    notes = [topic for topic in topics if topic.kind is Kind.NOTE and _waiting(topic, now)]
    return sorted(mentioned(text, notes), key=_rank)[:NOTES_IN_A_PROMPT]


def mentioned(text: str, topics: Sequence[Topic]) -> list[Topic]:
    """Return the topics of whose subject a text has at least half the words."""
    if not topics:
        return []
    said = {stem(word, language) for word in set(words(text)) for language in Language}

    def comes_up(topic: Topic) -> bool:
        subject = content_words(topic.subject)
        hits = sum(any(stem(word, language) in said for language in Language) for word in subject)
        return hits > 0 and 2 * hits >= len(subject)

    return list(filter(comes_up, topics))


def _stems(subject: str) -> set[str]:
    # A few words do not tell their language, so one stemmer serves for all.
    telling = content_words(subject) or words(subject) or [subject.strip()]
    return {stem(word, Language.ENGLISH) for word in telling}


def _rank(topic: Topic) -> tuple[float, datetime, str]:
    return -topic.salience, topic.due_at, topic.id


def _waiting(topic: Topic, now: datetime) -> bool:
    return topic.state is State.OPEN and topic.due_at <= now < topic.expires_at


def _aged(topic: Topic, now: datetime) -> Topic:
    return topic.moved(State.EXPIRED, now) if topic.live and now >= topic.expires_at else topic


def _merged(known: Topic | None, raised: Topic, now: datetime) -> Topic:
    if known is None:
        return raised
    if known.live:
        evidence = tuple(dict.fromkeys((*known.message_ids, *raised.message_ids)))
        return replace(known, salience=max(known.salience, raised.salience), message_ids=evidence)
    # A reminder for a later date is a new errand, unless the user has asked to be left alone.
    again = raised.due_at > max(now, known.due_at) or now - known.changed_at > REMEMBERED_FOR
    return raised if again and known.state is not State.DISMISSED else known
