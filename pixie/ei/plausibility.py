"""Correcting a perceived mode or style that does not fit the emotion."""

from pixie.ei.scale import Scale
from pixie.ei.vocabulary import Dynamic, Intent, Mode, Style, Tone
from pixie.ei.wheel import Group, clamp, group, sector

_SADNESS_SECTOR = 5
_MOVING_ABOVE = {Group.NEGATIVE: 0.4, Group.POSITIVE: 0.7}

_DYNAMIC = Scale(
    "relationship_dynamic",
    {
        Dynamic.HELP_SEEKING: 1.5,
        Dynamic.ATTACK: 1.3,
        Dynamic.GRATEFUL: 1.2,
        Dynamic.TRUST: 1.1,
        Dynamic.NEUTRAL: 1.0,
        Dynamic.DISTANCE: 0.7,
    },
    otherwise=1.0,
)
_INTENT = Scale(
    "intent",
    {
        Intent.PERSONAL: 1.0,
        Intent.CREATIVE: 0.8,
        Intent.SMALLTALK: 0.5,
        Intent.TASK: 0.3,
        Intent.KNOWLEDGE: 0.3,
        Intent.META: 0.3,
    },
)
_TONE = Scale("tone", {Tone.EMPATHIC: 1.3, Tone.CREATIVE: 0.8, Tone.DIRECT: 0.5, Tone.FACTUAL: 0.3})


def ei_arousal(arousal: float, relationship_dynamic: str, intent: str, tone: str) -> float:
    """Return the arousal as it counts in its setting: less in a task, more in a plea."""
    setting = 0.40 * _DYNAMIC[relationship_dynamic] + 0.35 * _INTENT[intent] + 0.25 * _TONE[tone]
    return min(1.0, clamp(arousal) * setting)


def plausible_mode(emotion: str, ei_arousal: float, mode: str) -> str:
    mode = Mode.canonical(mode)
    if sector(emotion) is None:
        return Mode.EVERYDAY if mode == Mode.EMOTIONAL else mode
    if sector(emotion) == _SADNESS_SECTOR or _is_moved(emotion, ei_arousal):
        return Mode.EMOTIONAL
    return mode


def plausible_style(
    emotion: str, ei_arousal: float, tone: str, *, perceived: str, detected: Style
) -> str:
    """Choose between the style perceived in one message and the one detected over several."""
    perceived = Style.canonical(perceived)
    if _is_moved(emotion, ei_arousal):
        return perceived
    dispassionate = Tone.lookup(tone) is Tone.FACTUAL or sector(emotion) is None
    if perceived in ("", Style.NEUTRAL) or (perceived == Style.EMOTIONAL and dispassionate):
        return detected
    return perceived


def _is_moved(emotion: str, ei_arousal: float) -> bool:
    threshold = _MOVING_ABOVE.get(group(emotion))
    return threshold is not None and ei_arousal > threshold
