"""The answer to "You're odd today": today's replies against those before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from pixie.regulation import names
from pixie.regulation.replies import Reply, ids
from pixie.regulation.resolution import Dimension
from pixie.regulation.surface import ends_in_question
from pixie.text.languages import Language
from pixie.text.phrases import Words

TODAY = timedelta(hours=16)  # back from the last reply; it needs no time zone
EARLIER = 100
FEWEST_TODAY = 3
FEWEST_EARLIER = 10
NOTABLE = 0.35
MOST = 3

_SHARE = Words(
    "Replies with {name}: {today}% today, {before}% before.",
    "Antworten mit {name}: heute {today} %, sonst {before} %.",
)
_LENGTH = Words(
    "Words in a reply: about {today} today, {before} before.",
    "Wörter je Antwort: heute etwa {today}, sonst {before}.",
)
_ASKED = Words("a closing question", "einer Frage am Ende")


@dataclass(frozen=True, slots=True)
class Difference:
    dimension: Dimension
    today: float  # a share, or for length a number of words
    before: float
    text: str
    message_ids: tuple[str, ...]


def differences(replies: Sequence[Reply], language: Language) -> tuple[Difference, ...] | None:
    """Return the largest changes, or None if there is too little to compare."""
    today = [reply for reply in replies if replies[-1].said_at - reply.said_at < TODAY]
    earlier = [reply for reply in replies if replies[-1].said_at - reply.said_at >= TODAY]
    if len(today) < FEWEST_TODAY or len(earlier) < FEWEST_EARLIER:
        return None
    found = list(_shares(today, earlier[-EARLIER:], language))
    found.sort(key=lambda difference: -abs(difference.today - difference.before))
    return (*_length(today, earlier[-EARLIER:], language), *found)[:MOST]


def _traits() -> Iterator[tuple[Dimension, Callable[[Reply], object], object, Words]]:
    for strategy, name in names.STRATEGIES.items():
        yield Dimension.STRATEGY, lambda reply: reply.strategy, strategy, name
    for sector, name in names.SECTORS.items():
        yield Dimension.EMOTION, lambda reply: reply.sector, sector, name
    yield Dimension.CLOSING_QUESTION, lambda reply: ends_in_question(reply.text), True, _ASKED


def _shares(
    today: Sequence[Reply], earlier: Sequence[Reply], language: Language
) -> Iterator[Difference]:
    for dimension, label, value, name in _traits():
        new, old = ([x for x in map(label, part) if x is not None] for part in (today, earlier))
        if len(new) < FEWEST_TODAY or len(old) < FEWEST_EARLIER:
            continue
        now, then = new.count(value) / len(new), old.count(value) / len(old)
        if abs(now - then) >= NOTABLE:
            text = _SHARE.say(language, name=name, today=round(100 * now), before=round(100 * then))
            yield Difference(dimension, now, then, text, tuple(ids(today)))


def _length(
    today: Sequence[Reply], earlier: Sequence[Reply], language: Language
) -> Iterator[Difference]:
    now, then = (round(median(reply.length for reply in part)) for part in (today, earlier))
    if max(now, then) >= 2 * min(now, then) + 3:
        text = _LENGTH.say(language, today=now, before=then)
        yield Difference(Dimension.LENGTH, now, then, text, tuple(ids(today)))
