"""The shifts that a user can ask for in so many words."""

from collections.abc import Iterable

from pixie.adaptation.axes import Shift
from pixie.ei.vocabulary import Signal

REQUESTS: dict[str, Shift] = {
    Signal.SHORTER: Shift(depth=-0.6),
    Signal.DEEPER: Shift(depth=0.6, persistence=0.2),
    Signal.JUST_DECIDE: Shift(autonomy=0.4, confidence=0.6),
}


def combined(signals: Iterable[str]) -> Shift:
    """Return all that a message asks for."""
    return Shift(*map(sum, zip(*(REQUESTS[s] for s in signals if s in REQUESTS), strict=True)))
