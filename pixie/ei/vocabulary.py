"""Every closed set of labels, with the German names and synonyms accepted as input."""

from enum import StrEnum
from typing import Self


class Term(StrEnum):
    """A vocabulary. A member is its canonical name, followed by its other spellings."""

    aliases: tuple[str, ...]

    def __new__(cls, name: str, aliases: str = "") -> Self:
        member = str.__new__(cls, name)
        member._value_ = name
        member.aliases = tuple(aliases.split())
        for alias in member.aliases:
            cls._value2member_map_[alias] = member
        return member

    @classmethod
    def lookup(cls, name: str | None) -> Self | None:
        """Return the member with this name or alias, if there is one."""
        member = cls._value2member_map_.get(name)
        return member if isinstance(member, cls) else None

    @classmethod
    def canonical(cls, name: str) -> str:
        """Return the canonical form of a name. An unknown name stays as it is."""
        return cls.lookup(name) or name


class Role(Term):
    USER = "user"
    ASSISTANT = "assistant"

    @property
    def other(self) -> "Role":
        return Role.ASSISTANT if self is Role.USER else Role.USER


class Feeling(Term):
    """The named emotions."""

    ENTHUSIASM = "enthusiasm", "begeisterung euphoria ecstasy euphorie ekstase"
    JOY = (
        "joy",
        "freude happiness cheerfulness pride triumph gratification confidence self_assurance "
        "glueck heiterkeit stolz genugtuung selbstvertrauen selbstsicherheit",
    )
    GRATITUDE = "gratitude", "dankbarkeit"
    CONTENTMENT = (
        "contentment",
        "zufriedenheit relief serenity security trust "
        "erleichterung gelassenheit geborgenheit vertrauen",
    )
    STRESS = "stress", "anxiety fear panic tension angst furcht panik anspannung"
    UNCERTAINTY = (
        "uncertainty",
        "unsicherheit worry nervousness unease sorge nervositaet beklemmung",
    )
    SURPRISE = (
        "surprise",
        "ueberrascht shock amazement stunned speechless schock ueberraschung fassungslos baff",
    )
    WONDER = "wonder", "verwundert baffled perplexed verbluefft perplex"
    DESPAIR = "despair", "verzweiflung grief kummer"
    SADNESS = (
        "sadness",
        "traurigkeit resignation loneliness melancholy dejection pensive emptiness "
        "einsamkeit melancholie niedergeschlagenheit nachdenklich leere",
    )
    FRUSTRATION = (
        "frustration",
        "frustrated bitterness loathing disgust contempt "
        "frust verbitterung abscheu ekel verachtung",
    )
    DISAPPOINTMENT = (
        "disappointment",
        "enttaeuschung sobering disillusionment boredom rejection disinterest indifference "
        "ernuechterung desillusionierung langeweile ablehnung desinteresse gleichgueltigkeit",
    )
    RAGE = "rage", "wut wrath aggression outrage hate zorn empoerung hass"
    ANGER = "anger", "aerger irritated annoyed resentment gereizt genervt groll"
    HOPE = "hope", "hoffnung expectation anticipation erwartung vorfreude"
    CURIOSITY = (
        "curiosity",
        "neugierig curious inquisitiveness interest eager neugier neugierde interesse gespannt",
    )
    NEUTRAL = "neutral"


class MoodVector(Term):
    CRASH = "crash", "absturz"
    DOWNTURN = "downturn", "einbruch"
    SPIRAL = "spiral", "spirale"
    STABILIZATION = "stabilization", "stabilisierung"
    RECOVERY = "recovery", "erholung"
    BLOSSOMING = "blossoming", "aufbluehen"
    ESCALATION = "escalation", "eskalation"
    COOLING = "cooling", "abkuehlung"
    PLATEAU = "plateau"


class Basis(Term):
    MEASURED = "measured", "gemessen"
    TIE = "tie", "gleichstand"
    TOO_FEW_TURNS = "too_few_turns", "zu_wenig_turns"


class Mode(Term):
    PHILOSOPHICAL = "philosophical", "philosophischer_austausch"
    EXPERT = "expert", "fachgespraech"
    EMOTIONAL = "emotional"
    LEARNING = "learning", "lernmodus"
    WORK = "work", "arbeitsmodus"
    ADVISORY = "advisory", "beratend"
    CREATIVE = "creative", "kreativ"
    PLAYFUL = "playful", "spielerisch"
    REPORTING = "reporting", "berichtend"
    EVERYDAY = "everyday", "alltag"


class Dynamic(Term):
    HELP_SEEKING = "help_seeking", "hilfesuchend"
    ATTACK = "attack", "angriff"
    GRATEFUL = "grateful", "dankbar"
    TRUST = "trust", "vertrauen"
    NEUTRAL = "neutral"
    DISTANCE = "distance", "distanz"


class Intent(Term):
    PERSONAL = "personal"
    CREATIVE = "creative"
    SMALLTALK = "smalltalk"
    TASK = "task"
    KNOWLEDGE = "knowledge"
    META = "meta"


class Tone(Term):
    EMPATHIC = "empathic", "empathisch"
    CREATIVE = "creative", "kreativ"
    DIRECT = "direct", "direkt"
    FACTUAL = "factual", "sachlich"


class SpeechAct(Term):
    EXPRESS_EMOTION = "express_emotion", "emotionaler_ausdruck"
    CRY_FOR_HELP = "cry_for_help", "hilferuf"
    SHARE_INFORMATION = "share_information", "information_teilen"
    ASK_INFORMATION = "ask_information", "information_erfragen"
    DEEPEN_RESEARCH = "deepen_research", "recherche_vertiefen"
    EXPLORE_TOGETHER = "explore_together", "gemeinsam_eruieren"
    REFLECTION = "reflection", "reflexion"
    GIVE_FEEDBACK = "give_feedback", "feedback_geben"
    ASK_FEEDBACK = "ask_feedback", "feedback_erfragen"
    PLANNING = "planning", "planung"
    INSTRUCTION = "instruction", "anweisung"
    AGREEMENT = "agreement", "bestaetigung"
    OBJECTION = "objection", "widerspruch"
    CLOSING = "closing", "abschluss"
    SMALLTALK = "smalltalk"
    HUMOR = "humor"


class Style(Term):
    CASUAL = "casual", "locker"
    FORMAL = "formal", "formell"
    TECHNICAL = "technical", "fachlich"
    EMOTIONAL = "emotional"
    YOUTHFUL = "youthful", "jugendlich"
    NEUTRAL = "neutral"


class Strategy(Term):
    CONTRIBUTION = "contribution", "Sachbeitrag sachbeitrag"
    SELF_DISCLOSURE = "self_disclosure", "Selbstoffenbarung selbstoffenbarung"
    MIRRORING = "mirroring", "Spiegelung spiegelung"
    IMPULSE = "impulse", "Impuls impuls"
    REFRAMING = "reframing", "Perspektivwechsel perspektivwechsel"
    AFFIRMATION = "affirmation", "Bestaetigung bestaetigung"
    PRESENCE = "presence", "Praesenz praesenz"


class Cluster(Term):
    FIREWORKS = "fireworks", "feuerwerk"
    PILLOW_FIGHT = "pillow_fight", "kissenschlacht"
    WORKSHOP = "workshop", "werkstatt"
    EMBERS = "embers", "glut"
    BEER = "beer", "bier"
    FOYER = "foyer"
    WAITING_ROOM = "waiting_room", "wartezimmer"
    CONFESSION = "confession", "beichte"
    RAIN = "rain", "regen"
    SULKING = "sulking", "schmollen"
    FOG = "fog", "nebel"
    THUNDERSTORM = "thunderstorm", "gewitter"
    BATTLEFIELD = "battlefield", "schlachtfeld"
    PARADOX = "paradox"


class Signal(Term):
    """What a message says about the character's conduct, or a reply about other people."""

    KEEP_DOING = "keep_doing"  # "Keep doing that!"
    PRAISE = "praise"  # "That was good"
    STOP_DOING = "stop_doing"  # "Don't do that any more"
    DIRECTIVE = "directive"  # "Stop calling me darling"
    ODD_TODAY = "odd_today"  # "You're odd today"
    STOP_REMINDING = "stop_reminding"
    SHORTER = "shorter"
    DEEPER = "deeper"
    JUST_DECIDE = "just_decide"
    ISOLATING = "isolating"  # a reply that claims the user for the character alone
    CONNECTING = "connecting"  # a reply that encourages contact with other people
