"""The user's corrections, which act in the turn that states them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pixie.ei.vocabulary import Signal
from pixie.regulation import instructions
from pixie.regulation.directives import Directive, directive_in, displaced_by
from pixie.regulation.lifecycle import INCREMENT, bounded
from pixie.regulation.planning import Plan
from pixie.regulation.resolution import WEAKEST, Change, Force, Resolution, Step
from pixie.regulation.review import breaks
from pixie.regulation.topics import Kind, State, Topic, mentioned
from pixie.text.languages import Language
from pixie.text.words import words

OBJECTION = 0.3
# A message with none of these needs no call to `correct`.
CORRECTING = frozenset(
    {
        Signal.KEEP_DOING,
        Signal.STOP_DOING,
        Signal.DIRECTIVE,
        Signal.ODD_TODAY,
        Signal.STOP_REMINDING,
    }
)


@dataclass(frozen=True, slots=True)
class LastReply:
    text: str
    plan: Plan


@dataclass(frozen=True, slots=True)
class Correction:
    resolutions: tuple[Resolution, ...] = ()  # changed
    directive: Directive | None = None  # to store, replacing one with the same id
    dropped_directives: tuple[str, ...] = ()  # ids
    topics: tuple[Topic, ...] = ()  # closed
    reflect_now: bool = False
    lines: tuple[str, ...] = ()  # for this turn's prompt


def correct(
    message_id: str,
    text: str,
    signals: Collection[str],
    *,
    last: LastReply | None,
    reply_count: int,
    language: Language,
    now: datetime,
    resolutions: Sequence[Resolution] = (),
    directives: Sequence[Directive] = (),
    topics: Sequence[Topic] = (),
) -> Correction:
    """Return what a message changes. Apply it before planning the reply to that message."""
    result = Correction(reflect_now=Signal.ODD_TODAY in signals)
    if Signal.DIRECTIVE in signals and text.strip():
        directive = directive_in(text, message_id, now)
        dropped = tuple(old.id for old in displaced_by(directive, directives))
        result = replace(result, directive=directive, dropped_directives=dropped)
    if Signal.STOP_REMINDING in signals:
        closed = (topic.moved(State.DISMISSED, now) for topic in _reminders(text, last, topics))
        result = replace(result, topics=tuple(closed))
    shaping = list(_shaping(last, resolutions, message_id)) if last else []
    # A message that says what to stop is not an objection to everything else as well.
    if Signal.STOP_DOING in signals and not (result.directive or result.topics):
        changed = tuple(_objected(each, message_id, reply_count, now) for each in shaping)
        return replace(result, resolutions=changed, lines=(instructions.STOP_DOING.say(language),))
    if Signal.KEEP_DOING in signals:
        changed = tuple(_encouraged(each, message_id, now) for each in shaping)
        return replace(result, resolutions=changed, lines=(instructions.KEEP_DOING.say(language),))
    return result


def _shaping(
    last: LastReply, resolutions: Sequence[Resolution], message_id: str
) -> Iterator[Resolution]:
    """Yield what shaped the last reply, leaving out what this message has already changed.

    A resolution that the reply broke did not shape it, and a user who is tired of a tic must not
    weaken the cure. Health is not the user's to weaken.
    """
    said = words(last.text)
    for each in resolutions:
        if (
            each.active
            and each.id in last.plan.shaped_by
            and each.force is not Force.HEALTH
            and not breaks(each, last.plan, last.text, said)
            and all(change.message_id != message_id for change in each.history)
        ):
            yield each


def _encouraged(resolution: Resolution, message_id: str, now: datetime) -> Resolution:
    strength = bounded(resolution.strength_at(now) + INCREMENT)
    return resolution.changed(Change(now, Step.ENCOURAGED, strength, message_id=message_id))


def _objected(
    resolution: Resolution, message_id: str, reply_count: int, now: datetime
) -> Resolution:
    strength = round(resolution.strength_at(now) - OBJECTION, 4)
    change = Change(now, Step.OBJECTED, bounded(strength), message_id=message_id)
    if strength < WEAKEST or any(past.step is Step.OBJECTED for past in resolution.history):
        return resolution.ended(replace(change, step=Step.REJECTED), reply_count)
    return resolution.changed(change)


def _reminders(text: str, last: LastReply | None, topics: Sequence[Topic]) -> list[Topic]:
    """Return what the user names, else what the last reply was about, else the latest reminder."""
    raised = [t for t in topics if t.kind is not Kind.NOTE and t.state is not State.DISMISSED]
    reminders = [topic for topic in raised if topic.kind is Kind.REMINDER]
    taken = (State.CLAIMED, State.DONE, State.IGNORED)
    latest = sorted(reminders, key=lambda topic: (topic.state in taken, topic.changed_at))[-1:]
    # A reminder that nobody has sent yet is meant only if there is no other.
    meant = [topic for topic in latest if topic.state in taken or len(reminders) == 1]
    return mentioned(text, raised) or mentioned(last.text if last else "", raised) or meant
