"""The self vector: six axes that say how a character works, and what each of them changes."""

from dataclasses import dataclass
from typing import NamedTuple

from pixie.ei.wheel import clamp
from pixie.errors import InvalidInput
from pixie.memory.association import FAN_OUT
from pixie.text.languages import Language
from pixie.text.phrases import Words

MIDDLE = 0.5
NOTICEABLE = 0.15  # how far from the middle an axis has to be to earn a line in the prompt

_LENGTH = (
    Words("Keep it brief: one or two sentences.", "Fass dich kurz: ein bis zwei Sätze."),
    Words("Take the room to go into depth.", "Nimm dir den Raum, in die Tiefe zu gehen."),
)
_PERSISTENCE = (
    Words(
        "Let a subject go as soon as they move on.",
        "Lass ein Thema los, sobald dein Gegenüber weiterzieht.",
    ),
    Words(
        "Stay with the subject, and come back to what was left open.",
        "Bleib beim Thema und komm auf Offenes zurück.",
    ),
)
_CONFIDENCE = (
    Words(
        "Before you rely on a memory, ask whether it is still right.",
        "Frag nach, ob eine Erinnerung noch stimmt, bevor du dich auf sie stützt.",
    ),
    Words(
        "State what you remember without asking back, and commit to a recommendation.",
        "Sag ohne Rückfrage, woran du dich erinnerst, und leg dich auf eine Empfehlung fest.",
    ),
)


class Shift(NamedTuple):
    """A change of the axes, each from -1 to 1."""

    exploration: float = 0.0
    depth: float = 0.0
    autonomy: float = 0.0
    persistence: float = 0.0
    abstraction: float = 0.0
    confidence: float = 0.0


@dataclass(frozen=True, slots=True)
class Axes:
    """Each from 0 to 1. In the middle, an axis leaves everything as it would be without it."""

    exploration: float = MIDDLE  # also goes to the planner, which then draws rarer strategies
    depth: float = MIDDLE
    autonomy: float = MIDDLE
    persistence: float = MIDDLE
    abstraction: float = MIDDLE
    confidence: float = MIDDLE

    def __post_init__(self) -> None:
        for name in Shift._fields:
            value = getattr(self, name)
            if not (isinstance(value, int | float) and 0 <= value <= 1):
                raise InvalidInput(f"The axis '{name}' must be a number from 0 to 1.")

    def shifted(self, shift: Shift) -> "Axes":
        moves = zip(Shift._fields, shift, strict=True)
        return Axes(*(clamp(getattr(self, name) + move) for name, move in moves))


@dataclass(frozen=True, slots=True)
class Knobs:
    """What a setting of the axes changes. Each method takes the usual value."""

    axes: Axes

    def association_depth(self, usual: int) -> int:
        return min(len(FAN_OUT), max(0, usual + _leaning(self.axes.exploration)))

    def memories(self, usual: int) -> int:
        """Return how many memories the prompt may hold, or how much room they get."""
        return round(usual * _factor(self.axes.depth))

    def topic_salience(self, usual: float) -> float:
        """Return the salience from which the character raises an open topic."""
        return clamp(usual - 0.6 * (self.axes.autonomy - MIDDLE))

    def topic_lifetime(self, usual: float) -> float:
        """Return how long an open thread stays open, in the unit of `usual`."""
        return usual * _factor(self.axes.persistence)

    def statements(self, usual: int) -> int:
        """Return how many of those may be condensed or inferred, and not quotations."""
        return round(usual * _factor(self.axes.depth) * _factor(self.axes.abstraction))

    @property
    def statements_lead(self) -> bool:
        """Whether they come before the quotations, and stand in for those that they rest on."""
        return _leaning(self.axes.abstraction) > 0

    def length_line(self, language: Language) -> str | None:
        """Return a line to stand in for the usual one on length, unless the user is upset."""
        return _line(_LENGTH, self.axes.depth, language)

    def manner_lines(self, language: Language) -> list[str]:
        persistence = _line(_PERSISTENCE, self.axes.persistence, language)
        confidence = _line(_CONFIDENCE, self.axes.confidence, language)
        return [line for line in (persistence, confidence) if line]


def _leaning(axis: float) -> int:
    return (axis >= MIDDLE + NOTICEABLE) - (axis <= MIDDLE - NOTICEABLE)


def _factor(axis: float) -> float:
    """From a half to double."""
    return float(4 ** (axis - MIDDLE))


def _line(low_and_high: tuple[Words, Words], axis: float, language: Language) -> str | None:
    leaning = _leaning(axis)
    return low_and_high[leaning > 0].say(language) if leaning else None
