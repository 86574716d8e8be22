"""How deep and how close the character speaks, and how that follows the other's lead."""

from dataclasses import dataclass

from pixie.ei.scale import Scale
from pixie.ei.vocabulary import Dynamic, Mode, Style
from pixie.ei.wheel import clamp

# Drawing back is quicker than drawing near, so that the character does not intrude.
RISING_SHARE = 0.35
FALLING_SHARE = 0.65
ARRIVED_WITHIN = 0.02

_DEPTH = Scale(
    "mode",
    {
        Mode.PHILOSOPHICAL: 0.9,
        Mode.EXPERT: 0.8,
        Mode.EMOTIONAL: 0.7,
        Mode.LEARNING: 0.7,
        Mode.WORK: 0.6,
        Mode.ADVISORY: 0.6,
        Mode.CREATIVE: 0.5,
        Mode.PLAYFUL: 0.4,
        Mode.REPORTING: 0.4,
        Mode.EVERYDAY: 0.3,
    },
    otherwise=0.3,
)
_DYNAMIC_CLOSENESS = Scale(
    "relationship_dynamic",
    {
        Dynamic.HELP_SEEKING: 0.6,
        Dynamic.ATTACK: 0.3,
        Dynamic.GRATEFUL: 0.8,
        Dynamic.TRUST: 1.0,
        Dynamic.NEUTRAL: 0.5,
        Dynamic.DISTANCE: 0.2,
    },
    otherwise=0.5,
)
_STYLE_CLOSENESS = Scale(
    "language_style",
    {
        Style.CASUAL: 0.9,
        Style.FORMAL: 0.2,
        Style.TECHNICAL: 0.4,
        Style.EMOTIONAL: 0.7,
        Style.YOUTHFUL: 0.85,
        Style.NEUTRAL: 0.5,
    },
    otherwise=0.5,
)


@dataclass(frozen=True, slots=True)
class Register:
    depth: float = 0.3
    closeness: float = 0.5

    @classmethod
    def of(cls, mode: str, relationship_dynamic: str, language_style: str) -> "Register":
        """Return the register in which someone with these labels speaks."""
        closeness = _DYNAMIC_CLOSENESS[relationship_dynamic] + _STYLE_CLOSENESS[language_style]
        return cls(_DEPTH[mode], round(closeness / 2, 2))

    def towards(self, target: "Register", factor: float = 1.0) -> "Register":
        """Take one turn's step. `factor` is how readily this character follows."""
        return Register(
            _step(self.depth, target.depth, factor), _step(self.closeness, target.closeness, factor)
        )


def _step(current: float, target: float, factor: float) -> float:
    rising = target > current
    share = clamp((RISING_SHARE if rising else FALLING_SHARE) * factor)
    new = round(current + share * (target - current), 2)
    passed = new > target if rising else new < target
    return target if passed or abs(target - new) < ARRIVED_WITHIN else new
