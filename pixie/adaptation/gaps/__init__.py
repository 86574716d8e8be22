"""What the character should ask about, because memory cannot answer it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from heapq import nlargest
from operator import attrgetter

from pixie.adaptation.gaps.contradictions import Contradiction, unsettled
from pixie.adaptation.gaps.events import without_news
from pixie.adaptation.gaps.gap import Gap, GapKind, Told
from pixie.adaptation.gaps.people import unexplained
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.languages import Language

__all__ = ["Contradiction", "Gap", "GapKind", "Told", "find_gaps"]

MOST = 5


def find_gaps(
    told: Sequence[Told],
    contradictions: Sequence[Contradiction] = (),
    *,
    now: datetime,
    language: Language,
    raised: Collection[str] = (),
    thresholds: Thresholds = BUILT_IN,
) -> list[Gap]:
    """Return the most salient gaps, leaving out those whose key is among the `raised`.

    `told` is what the user has said, faded memories included. Call this again before a gap is
    voiced, with what was said since: a gap that is gone has been answered.
    """
    told = sorted(told, key=attrgetter("said_at"))
    gaps = (
        *without_news(told, now, language, thresholds),
        *unexplained(told, now, language),
        *unsettled(contradictions, told, language, thresholds),
    )
    fresh = (gap for gap in gaps if gap.key not in raised)
    return nlargest(MOST, fresh, attrgetter("salience"))
