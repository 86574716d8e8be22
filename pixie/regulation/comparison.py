"""The answer to "You're odd today": today's replies against those before."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from pixie.regulation import names, surface
from pixie.regulation.names import Words
from pixie.regulation.replies import Reply, ids
from pixie.regulation.resolution import Dimension
from pixie.text.languages import Language

TODAY = timedelta(hours=16)  # back from the last reply; it needs no time zone
EARLIER = 100
FEWEST_TODAY = 3
FEWEST_EARLIER = 10
NOTABLE = 0.35
MOST = 3

_SHARE = Words(
    "{today}% of today's replies {what}, against {before}% before.",
    "Heute {what} {today} % meiner Antworten, sonst {before} %.",
)
_LENGTH = Words(
    "Today's replies ran to about {today} words, against {before} before.",
    "Heute hatten meine Antworten etwa {today} Wörter, sonst {before}.",
)
_WITH = Words("answered with {name}", "antwortete ich mit {name} in")
_FELT = Words("were coloured by {name}", "prägte {name}")
_ASKED = Words("ended in a question", "beendete eine Frage")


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


def _traits(
    language: Language,
) -> Iterator[tuple[Dimension, Callable[[Reply], object], object, str]]:
    for strategy, name in names.STRATEGIES.items():
        yield Dimension.STRATEGY, lambda r: r.strategy, strategy, _WITH.say(language, name=name)
    for sector, name in names.SECTORS.items():
        yield Dimension.EMOTION, lambda r: r.sector, sector, _FELT.say(language, name=name)
    asked = _ASKED.say(language)
    yield Dimension.CLOSING_QUESTION, lambda r: surface.ends_in_question(r.text), True, asked


def _shares(
    today: Sequence[Reply], earlier: Sequence[Reply], language: Language
) -> Iterator[Difference]:
    for dimension, label, value, what in _traits(language):
        new, old = ([x for x in map(label, part) if x is not None] for part in (today, earlier))
        if len(new) < FEWEST_TODAY or len(old) < FEWEST_EARLIER:
            continue
        now, then = new.count(value) / len(new), old.count(value) / len(old)
        if abs(now - then) >= NOTABLE:
            text = _SHARE.say(language, what=what, today=round(100 * now), before=round(100 * then))
            yield Difference(dimension, now, then, text, tuple(ids(today)))


def _length(
    today: Sequence[Reply], earlier: Sequence[Reply], language: Language
) -> Iterator[Difference]:
    now, then = (round(median(reply.length for reply in part)) for part in (today, earlier))
    if max(now, then) >= 2 * min(now, then) + 3:
        text = _LENGTH.say(language, today=now, before=then)
        yield Difference(Dimension.LENGTH, now, then, text, tuple(ids(today)))
