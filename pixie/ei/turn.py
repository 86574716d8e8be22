"""The two actors' states, and the four steps that take them through a turn.

Each step returns a new state for one actor and leaves the other's alone.
"""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice

from pixie.ei import style
from pixie.ei.empathy import empathise
from pixie.ei.gravitation import EmotionalMemory, Pull, strongest_pulls
from pixie.ei.history import History, blend, emotion_history
from pixie.ei.labels import Labels
from pixie.ei.mood import Mood, mood_vector
from pixie.ei.past import PastTurn
from pixie.ei.plausibility import ei_arousal, plausible_mode, plausible_style
from pixie.ei.register import Register
from pixie.ei.style import StyleScores
from pixie.ei.unknown import report_unknown
from pixie.ei.vocabulary import Dynamic, Feeling, Intent, Mode, Role, Style, Tone
from pixie.ei.wheel import clamp

log = logging.getLogger(__name__)


class EventSource(StrEnum):
    USER = "user"
    CHARACTER = "character"  # it speaks on its own impulse


@dataclass(frozen=True, slots=True)
class Emotion:
    """An actor's present state. Vector and basis are empty until they have been computed."""

    emotion: str = Feeling.NEUTRAL
    arousal: float = 0.5
    mode: str = Mode.EVERYDAY
    language_style: str = Style.NEUTRAL
    relationship_dynamic: str = Dynamic.NEUTRAL
    tone: str = Tone.FACTUAL
    intent: str = Intent.SMALLTALK
    prompt_topic: str = ""
    emotions_vector: str = ""
    vector_basis: str = ""


@dataclass(frozen=True, slots=True)
class Character:
    """An actor's five profile texts."""

    core: str = ""
    adaptive: str = ""
    intentions: str = ""  # how they communicate
    emotions: str = ""
    relationship: str = ""


@dataclass(frozen=True, slots=True)
class Directive:
    instruction: str
    context: str = ""


@dataclass(frozen=True, slots=True)
class Personality:
    character: Character = Character()
    emotion: Emotion = Emotion()
    history: History = ()
    mood: Mood = field(default_factory=Mood)
    speech_acts: tuple[str, ...] = ()
    style_scores: StyleScores | None = None  # of the latest message, for its `PastTurn`


@dataclass(frozen=True, slots=True)
class InternalPersonality(Personality):
    """The character. `emotion` and `register` are what has to be kept between turns."""

    identities: tuple[str, ...] = ()
    directives: tuple[Directive, ...] = ()
    register: Register = field(default_factory=Register)
    conflict: bool = False
    pulls: tuple[Pull, ...] = ()  # the memories that coloured this turn


def read_user(
    labels: Labels,
    text: str,
    turns: Sequence[PastTurn],
    profile: Character = Character(),
    topic: str = "",
) -> Personality:
    """Return the user's state after this message."""
    current = PastTurn(Role.USER, labels.emotion, labels.arousal)
    scores = style.style_scores(text)
    mood = mood_vector(turns, Role.USER, current)
    detected = _detected_style(turns, Role.USER, scores, profile)
    emotion = _checked(labels, detected, mood, topic)
    history = emotion_history(turns, Role.USER, current)
    return Personality(profile, emotion, history, mood, labels.speech_acts, scores)


def before_reply(
    internal: InternalPersonality,
    user: Emotion,
    turns: Sequence[PastTurn],
    source: EventSource = EventSource.USER,
    character_factor: float = 1.0,
) -> InternalPersonality:
    """Let the character feel with the user and follow their register."""
    base = emotion_history(turns, Role.ASSISTANT)
    mood = mood_vector(turns, Role.ASSISTANT)
    if source == EventSource.USER:
        history, conflict = empathise(base, user.emotion, user.arousal)
        register = internal.register.towards(_register_of(user), character_factor)
    else:
        history, conflict = base, False
        register = internal.register.towards(_register_of(internal.emotion))
    emotion = _led_by(history, internal.emotion)
    return replace(
        internal,
        emotion=replace(emotion, emotions_vector=mood.vector, vector_basis=mood.basis),
        history=history,
        mood=mood,
        register=register,
        conflict=conflict,
        pulls=(),
    )


def gravitate(
    internal: InternalPersonality, memories: Iterable[EmotionalMemory]
) -> InternalPersonality:
    """Let memories colour the character. Recall comes first, so that no mood feeds itself."""
    if not internal.history:
        log.debug("The character has no emotion yet that memories could colour.")
        return internal
    if not (pulls := strongest_pulls(memories)):
        return internal
    history = blend(internal.history, (pull.felt for pull in pulls))
    emotion = _led_by(history, internal.emotion)
    return replace(internal, emotion=emotion, history=history, pulls=pulls)


def after_reply(
    internal: InternalPersonality, labels: Labels, text: str, turns: Sequence[PastTurn]
) -> InternalPersonality:
    """Return the character's state as its reply showed it."""
    scores = style.style_scores(text)
    detected = _detected_style(turns, Role.ASSISTANT, scores, internal.character)
    emotion = _checked(labels, detected, internal.mood, internal.emotion.prompt_topic)
    return replace(internal, emotion=emotion, speech_acts=labels.speech_acts, style_scores=scores)


def _checked(labels: Labels, detected: Style, mood: Mood, topic: str) -> Emotion:
    if Feeling.lookup(labels.emotion) is None:
        report_unknown("emotion", labels.emotion)
    stirred = ei_arousal(labels.arousal, labels.relationship_dynamic, labels.intent, labels.tone)
    return Emotion(
        emotion=Feeling.canonical(labels.emotion),
        arousal=clamp(labels.arousal),
        mode=plausible_mode(labels.emotion, stirred, labels.mode),
        language_style=plausible_style(
            labels.emotion, stirred, labels.tone, perceived=labels.language_style, detected=detected
        ),
        relationship_dynamic=Dynamic.canonical(labels.relationship_dynamic),
        tone=Tone.canonical(labels.tone),
        intent=Intent.canonical(labels.intent),
        prompt_topic=topic,
        emotions_vector=mood.vector,
        vector_basis=mood.basis,
    )


def _detected_style(
    turns: Sequence[PastTurn], role: Role, current: StyleScores, profile: Character
) -> Style:
    """Count the message at hand among the five, so that a first message has a style too."""
    earlier = (turn.style for turn in reversed(turns) if turn.role == role and turn.style)
    scores = [current, *islice(earlier, style.TURNS - 1)]
    return style.detected_style(scores, f"{profile.intentions} {profile.core}")


def _register_of(speaker: Emotion) -> Register:
    return Register.of(speaker.mode, speaker.relationship_dynamic, speaker.language_style)


def _led_by(history: History, previous: Emotion) -> Emotion:
    if not history:
        log.debug("The character's history is empty; it keeps its previous emotion.")
        name, arousal = Feeling.canonical(previous.emotion), clamp(previous.arousal)
        return replace(previous, emotion=name, arousal=arousal)
    return replace(previous, emotion=history[0].emotion, arousal=history[0].arousal)
