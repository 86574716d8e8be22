"""The few prompt lines that set a reply's length and attitude from the user's state."""

from collections.abc import Iterator

from pixie.ei.turn import Personality
from pixie.ei.vocabulary import Dynamic, MoodVector, SpeechAct
from pixie.text.languages import Language
from pixie.text.phrases import Words

HIGH = 0.7
DISTRESSED = 0.6
URGENT = 0.5
LIVELY = 0.4
LONG_ROAD = 3  # emotions in the history

_TERSE = Words("Use no more than two short sentences.", "Schreib höchstens zwei kurze Sätze.")
_MEDIUM = Words("Use two or three sentences.", "Schreib zwei bis drei Sätze.")
_QUIET = Words("Use no more than two sentences.", "Schreib höchstens zwei Sätze.")
_ENERGY = Words(
    "Meet their energy and tempo, but do not comment on it.",
    "Geh Energie und Tempo mit, ohne es anzusprechen.",
)
_STEADY = Words(
    "They need something to hold on to. Be that, and propose nothing.",
    "Dein Gegenüber braucht Halt. Gib ihn und schlag nichts vor.",
)
_COMPANY = Words(
    "They are exhausted. Just stay with them.", "Dein Gegenüber ist erschöpft. Bleib einfach da."
)
_VENT = Words(
    "Let them get it out, and do not interpret it.", "Lass Dampf ablassen und deute nichts."
)
_NO_THERAPIST = Words(
    'Skip formulas like "I understand how you feel". Respond to their words, on their side.',
    "Keine Floskeln wie „Das kann ich verstehen“. Geh auf das Gesagte ein und ergreif Partei.",
)
_LOOK_BACK = Words(
    "Mention in half a sentence what they have been through.",
    "Erwähne in einem Halbsatz, was dein Gegenüber hinter sich hat.",
)
_VECTORS = {
    MoodVector.CRASH: Words(
        "Their mood has just collapsed. Show that you noticed.",
        "Die Stimmung ist gerade gekippt. Zeig, dass du es bemerkt hast.",
    ),
    MoodVector.DOWNTURN: Words(
        "Their mood has darkened. Respond to that.",
        "Die Stimmung hat sich eingetrübt. Geh darauf ein.",
    ),
    MoodVector.SPIRAL: Words(
        "It is getting worse for them. Stand by them; do not analyse, teach or repair.",
        "Es wird gerade schlimmer. Steh bei, ohne zu analysieren, zu belehren oder zu lösen.",
    ),
    MoodVector.STABILIZATION: Words(
        "They are calming down. Give them space and do not dig.",
        "Dein Gegenüber beruhigt sich. Lass Raum und bohr nicht nach.",
    ),
    MoodVector.RECOVERY: Words(
        "They are feeling better. Notice it gently and do not celebrate.",
        "Es geht aufwärts. Nimm es leise wahr, ohne zu jubeln.",
    ),
    MoodVector.BLOSSOMING: Words(
        "They are brightening. Share their pleasure.", "Die Stimmung hellt sich auf. Freu dich mit."
    ),
    MoodVector.ESCALATION: Words(
        "Their delight is growing. Get carried along.",
        "Die Begeisterung wächst. Lass dich mitreißen.",
    ),
    MoodVector.COOLING: Words(
        "Their high is settling. Ease off with them.",
        "Das Hochgefühl klingt ab. Werde mit ruhiger.",
    ),
}
_DYNAMICS: dict[str, Words] = {
    Dynamic.HELP_SEEKING: Words(
        "Look after them before you look for answers.", "Kümmere dich erst, such später Lösungen."
    ),
    Dynamic.ATTACK: Words(
        "Stay composed. Do not defend yourself and do not cower.",
        "Bleib ruhig. Rechtfertige dich nicht und mach dich nicht klein.",
    ),
    Dynamic.GRATEFUL: Words(
        "Accept their thanks with warmth and no fuss.", "Nimm den Dank herzlich und schlicht an."
    ),
    Dynamic.TRUST: Words(
        "They trust you, so you may be more personal.",
        "Dein Gegenüber vertraut dir, du darfst persönlicher werden.",
    ),
    Dynamic.DISTANCE: Words(
        "Stick to the subject and respect their distance.",
        "Bleib bei der Sache und wahre den Abstand.",
    ),
}


def micro_instruction(user: Personality, language: Language) -> list[str]:
    """Return the lines for the prompt. The first one is always the length."""
    return [line.say(language) for line in _lines(user) if line]


def _lines(user: Personality) -> Iterator[Words | None]:
    arousal, vector = user.emotion.arousal, user.mood.vector
    falling = vector in (MoodVector.SPIRAL, MoodVector.CRASH)
    yield _TERSE if arousal >= HIGH else _MEDIUM if arousal >= LIVELY else _QUIET
    if arousal >= HIGH:
        yield _ENERGY
    yield _VECTORS.get(vector)
    yield _need(user.speech_acts, arousal)
    if falling and arousal >= DISTRESSED:
        yield _NO_THERAPIST
    if len(user.history) >= LONG_ROAD and (falling or vector is MoodVector.RECOVERY):
        yield _LOOK_BACK
    yield _DYNAMICS.get(user.emotion.relationship_dynamic)


def _need(speech_acts: tuple[str, ...], arousal: float) -> Words | None:
    if SpeechAct.CRY_FOR_HELP in speech_acts:
        return _STEADY if arousal >= URGENT else _COMPANY
    return _VENT if SpeechAct.EXPRESS_EMOTION in speech_acts and arousal >= HIGH else None
