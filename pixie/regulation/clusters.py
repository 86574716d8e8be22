"""The cluster that a situation falls into, and the strategies that suit it."""

from dataclasses import dataclass
from typing import Self

from pixie.ei.labels import Labels
from pixie.ei.turn import InternalPersonality
from pixie.ei.vocabulary import Cluster, Dynamic, Feeling, MoodVector, SpeechAct, Strategy
from pixie.ei.wheel import sector

ENERGETIC = 0.5
_RISING = (MoodVector.BLOSSOMING, MoodVector.ESCALATION, MoodVector.RECOVERY)
_POSITIVE_SECTORS = (1, 2, 8, None)
_HURTING_SECTORS = (3, 5, 6)

# (energetic, rising) -> distant negative, distant positive, close negative, close positive.
# A cell with two names reads shallow/deep.
_CELLS = {
    (False, False): "fog waiting_room/foyer sulking/rain beer/embers",
    (False, True): "paradox waiting_room/foyer paradox beer/embers",
    (True, False): "battlefield paradox/battlefield thunderstorm pillow_fight/confession",
    (True, True): "paradox/battlefield workshop paradox/thunderstorm pillow_fight/fireworks",
}
_TABLE = {
    row: [[Cluster(name) for name in cell.split("/")] for cell in cells.split()]
    for row, cells in _CELLS.items()
}

CORE, FITS, RARE = 1.0, 0.6, 0.2
COMFORTING = (Strategy.PRESENCE, Strategy.MIRRORING, Strategy.AFFIRMATION)

# Core and fitting strategies. In these clusters every other strategy is rare.
_EASY = {
    Cluster.FIREWORKS: ("impulse", "self_disclosure affirmation"),
    Cluster.PILLOW_FIGHT: ("impulse", "affirmation"),
    Cluster.WORKSHOP: ("contribution", "impulse reframing"),
    Cluster.EMBERS: ("self_disclosure presence", "mirroring affirmation"),
    Cluster.BEER: ("affirmation", "impulse"),
    Cluster.FOYER: ("contribution", ""),
    Cluster.WAITING_ROOM: ("affirmation", "contribution"),
}
# Core, fitting and rare strategies. In these clusters every other one is unsuitable.
DELICATE = {
    Cluster.CONFESSION: ("mirroring", "self_disclosure presence", "affirmation"),
    Cluster.RAIN: ("mirroring presence", "affirmation", "self_disclosure"),
    Cluster.SULKING: ("affirmation", "presence", "mirroring"),
    Cluster.FOG: ("presence", "mirroring", "affirmation"),
    Cluster.THUNDERSTORM: ("mirroring", "affirmation presence", "self_disclosure reframing"),
    Cluster.BATTLEFIELD: ("contribution", "reframing", "mirroring affirmation"),
    Cluster.PARADOX: ("", "mirroring affirmation", "presence"),
}


def _weights(tiers: tuple[str, ...], unlisted: float) -> dict[Strategy, float]:
    ranked = zip(tiers, (CORE, FITS, RARE), strict=False)
    listed = {name: weight for names, weight in ranked for name in names.split()}
    return {strategy: listed.get(strategy, unlisted) for strategy in Strategy}


REPERTOIRE = {cluster: _weights(tiers, RARE) for cluster, tiers in _EASY.items()} | {
    cluster: _weights(tiers, 0.0) for cluster, tiers in DELICATE.items()
}


def usual(cluster: Cluster, strategy: Strategy | None) -> bool:
    """Whether a strategy is one of the cluster's favourites."""
    return strategy is not None and REPERTOIRE[cluster][strategy] >= FITS


@dataclass(frozen=True, slots=True)
class Situation:
    """The character's state before a reply: its emotion, mood vector and register."""

    emotion: str = Feeling.NEUTRAL
    arousal: float = 0.2
    vector: str = MoodVector.PLATEAU
    depth: float = 0.3
    closeness: float = 0.5

    @classmethod
    def of(cls, character: InternalPersonality) -> Self:
        """Return the situation of a character that has heard the user and is about to reply."""
        felt, register = character.emotion, character.register
        # With no emotion in the air, the arousal is a default or a leftover, and no energy.
        arousal = felt.arousal if character.history else 0.0
        return cls(felt.emotion, arousal, felt.emotions_vector, register.depth, register.closeness)

    @property
    def cluster(self) -> Cluster:
        row = _TABLE[self.arousal >= ENERGETIC, self.vector in _RISING]
        cell = row[2 * (self.closeness >= 0.5) + (sector(self.emotion) in _POSITIVE_SECTORS)]
        return cell[-1] if self.depth >= 0.5 else cell[0]

    def cluster_with(self, user: Labels | None) -> Cluster:
        """Return the cluster for answering this message.

        After many happy turns one sad message cannot outweigh the character's own mood, which
        would then plan banter for somebody in grief.
        """
        cluster = self.cluster
        return Cluster.RAIN if cluster not in DELICATE and user and _grieving(user) else cluster


def _grieving(user: Labels) -> bool:
    sad = user.emotion_sure and sector(user.emotion) == sector(Feeling.SADNESS)
    return sad or SpeechAct.CRY_FOR_HELP in user.speech_acts


def hurting(user: Labels | None) -> bool:
    """Whether the user needs comfort, in which case comforting is no habit to be broken."""
    return user is not None and (
        (user.emotion_sure and sector(user.emotion) in _HURTING_SECTORS)
        or user.relationship_dynamic == Dynamic.HELP_SEEKING
        or SpeechAct.CRY_FOR_HELP in user.speech_acts
    )


def comforts(emotion_sector: int | None) -> bool:
    """Whether a reply in this sector is a natural answer to pain: sympathy, calm or hope."""
    return emotion_sector in (*_HURTING_SECTORS, 2, 8)
