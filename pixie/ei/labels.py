"""What is perceived in one utterance."""

from dataclasses import dataclass

from pixie.ei.vocabulary import Dynamic, Feeling, Intent, Mode, Style, Tone


@dataclass(frozen=True, slots=True)
class Labels:
    """Canonical names from `vocabulary`. A name that only the host knows is kept as given."""

    emotion: str = Feeling.NEUTRAL
    arousal: float = 0.2
    mode: str = Mode.EVERYDAY
    language_style: str = Style.NEUTRAL
    relationship_dynamic: str = Dynamic.NEUTRAL
    tone: str = Tone.FACTUAL
    intent: str = Intent.SMALLTALK
    speech_acts: tuple[str, ...] = ()
    signals: tuple[str, ...] = ()
    strategy: str | None = None  # replies only; None when perception is unsure
    emotion_sure: bool = True  # an unsure emotion is left out of a reflection's shares
