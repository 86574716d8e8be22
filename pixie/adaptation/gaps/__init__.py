"""What the character should ask about, because memory cannot answer it."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter

from pixie.adaptation.gaps.contradictions import Contradiction, unsettled
from pixie.adaptation.gaps.events import without_news
from pixie.adaptation.gaps.gap import Gap, GapKind, Told
from pixie.adaptation.gaps.people import unexplained
from pixie.adaptation.gaps.plans import vague
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.languages import Language

__all__ = ["Contradiction", "Gap", "GapKind", "Told", "find_gaps"]


def find_gaps(
    told: Sequence[Told],
    contradictions: Sequence[Contradiction] = (),
    *,
    now: datetime,
    language: Language,
    thresholds: Thresholds = BUILT_IN,
) -> list[Gap]:
    """Return the gaps, most salient first. One that a later call omits has been answered.

    `told` is what the user has said, faded memories included.
    """
    told = sorted(told, key=attrgetter("said_at"))
    gaps = (
        *without_news(told, now, language, thresholds),
        *unexplained(told, now, language),
        *vague(told, now, language, thresholds),
        *unsettled(contradictions, told, language, thresholds),
    )
    return sorted(gaps, key=attrgetter("salience"), reverse=True)
