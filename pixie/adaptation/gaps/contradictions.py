"""Memories that disagree, where neither has given way."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pixie.adaptation.gaps.gap import Gap, GapKind, Told
from pixie.adaptation.rivals import claims, tells_a_change
from pixie.memory.thresholds import Thresholds
from pixie.text.languages import Language
from pixie.text.periods import word_date
from pixie.text.phrases import Words

_ASK = Words(
    "The user said “{older}” ({then}) and later “{newer}” ({since}). Ask what holds now.",
    "Dein Gegenüber sagte „{older}“ ({then}) und später „{newer}“ ({since}). Frag, was jetzt gilt.",
)


class Contradiction(NamedTuple):
    """Two statements that may not both be true, of which neither was superseded."""

    older: Told
    newer: Told


def evident(told: Iterable[Told]) -> Iterator[Contradiction]:
    """Yield the matters on which the last two statements disagree by their very wording.

    "I have moved to Kiel" disagrees with what came before, and leaves nothing to ask.
    """
    latest: dict[Hashable, list[tuple[Told, frozenset[str]]]] = defaultdict(list)
    for each in sorted(told, key=attrgetter("said_at")):
        for matter, value in claims(each.statement):
            latest[matter] = [*latest[matter][-1:], (each, value)]
    for (older, was), (newer, now) in (two for two in latest.values() if len(two) > 1):
        apart = older.statement.message_id != newer.statement.message_id
        if apart and was.isdisjoint(now) and not tells_a_change(newer.statement):
            yield Contradiction(older, newer)


def unsettled(
    contradictions: Iterable[Contradiction],
    told: Sequence[Told],
    language: Language,
    thresholds: Thresholds,
) -> Iterator[Gap]:
    for each in contradictions:
        if not any(_settles(later, each, thresholds) for later in told):
            yield _gap(each, language)


def _settles(later: Told, contradiction: Contradiction, thresholds: Thresholds) -> bool:
    """The user has come back to the matter, and the latest word stands."""
    return later.said_at > contradiction.newer.said_at and any(
        later.vector @ side.vector >= thresholds.edge
        and not set(later.statement.topics).isdisjoint(side.statement.topics)
        for side in contradiction
    )


def _gap(contradiction: Contradiction, language: Language) -> Gap:
    older, newer = contradiction
    ids = (older.statement.message_id, newer.statement.message_id)
    then, since = (word_date(side.said_at, language) for side in contradiction)
    return Gap(
        GapKind.CONTRADICTION,
        f"contradiction:{older.said_at.timestamp():.0f}:{newer.said_at.timestamp():.0f}",
        _ASK.say(language, older=older.quote, newer=newer.quote, then=then, since=since),
        0.4 + 0.4 * max(older.statement.rating, newer.statement.rating),
        ids,
        f"{older.subject} {newer.subject}",
        newer.said_at,
    )
