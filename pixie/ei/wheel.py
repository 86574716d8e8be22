"""Where each emotion lies on Plutchik's wheel, and how it behaves over time."""

from dataclasses import dataclass
from enum import StrEnum

from pixie.ei.vocabulary import Feeling

SECTORS = 8
OPPOSITE = SECTORS // 2


class Group(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"


@dataclass(frozen=True, slots=True)
class _Traits:
    sector: int | None
    arousal: float
    fade_rate: float


_UNKNOWN = _Traits(None, 0.5, 0.05)
_CANONICAL = {
    Feeling.ENTHUSIASM: _Traits(1, 0.7, 0.15),
    Feeling.JOY: _Traits(1, 0.5, 0.10),
    Feeling.GRATITUDE: _Traits(2, 0.5, 0.08),
    Feeling.CONTENTMENT: _Traits(2, 0.3, 0.05),
    Feeling.STRESS: _Traits(3, 0.6, 0.04),
    Feeling.UNCERTAINTY: _Traits(3, 0.4, 0.05),
    Feeling.SURPRISE: _Traits(4, 0.7, 0.20),
    Feeling.WONDER: _Traits(4, 0.4, 0.15),
    Feeling.DESPAIR: _Traits(5, 0.8, 0.02),
    Feeling.SADNESS: _Traits(5, 0.4, 0.03),
    Feeling.FRUSTRATION: _Traits(6, 0.6, 0.04),
    Feeling.DISAPPOINTMENT: _Traits(6, 0.5, 0.05),
    Feeling.RAGE: _Traits(7, 0.8, 0.08),
    Feeling.ANGER: _Traits(7, 0.5, 0.06),
    Feeling.HOPE: _Traits(8, 0.5, 0.08),
    Feeling.CURIOSITY: _Traits(8, 0.4, 0.12),
    Feeling.NEUTRAL: _Traits(None, 0.2, _UNKNOWN.fade_rate),
}
_TRAITS: dict[str, _Traits] = {
    name: traits for feeling, traits in _CANONICAL.items() for name in (feeling, *feeling.aliases)
}
_GROUPS: dict[int | None, Group] = {
    **dict.fromkeys((1, 2, 8), Group.POSITIVE),
    **dict.fromkeys((3, 5, 6, 7), Group.NEGATIVE),
    **dict.fromkeys((4, None), Group.NEUTRAL),
}


def sector(emotion: str) -> int | None:
    """Return 1 (joy) to 8 (anticipation), or None for `neutral` and for an unknown name."""
    return _TRAITS.get(emotion, _UNKNOWN).sector


def distance(a: str, b: str) -> int | None:
    """Return the steps round the wheel, 0 to 4, or None if either emotion has no sector."""
    first, second = sector(a), sector(b)
    if first is None or second is None:
        return None
    return min(abs(first - second), SECTORS - abs(first - second))


def group(emotion: str) -> Group:
    return _GROUPS[sector(emotion)]


def default_arousal(emotion: str) -> float:
    """Return the arousal to assume where none was perceived."""
    return _TRAITS.get(emotion, _UNKNOWN).arousal


def fade_rate(emotion: str) -> float:
    """Return the exponential loss of arousal per emotional turn."""
    return _TRAITS.get(emotion, _UNKNOWN).fade_rate


def clamp(value: float) -> float:
    """Bring a value into the range from 0 to 1."""
    return 0.0 if value < 0.0 else 1.0 if value > 1.0 else value
