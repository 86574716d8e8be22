"""What a host gets back."""

from dataclasses import dataclass

from pixie.adaptation.axes import Axes
from pixie.ei.labels import Labels
from pixie.ei.turn import InternalPersonality, Personality
from pixie.regulation.planning import Plan
from pixie.turn.hits import Hit


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    conversation: str
    prompt: str  # the two parts below, ready to be a system message
    stable_prompt: str  # the same, byte for byte, until a profile or a resolution changes
    changing_prompt: str
    labels: Labels  # as perceived or given, before the plausibility rules
    external: Personality  # the user
    internal: InternalPersonality  # the character
    plan: Plan
    memories: list[Hit]
    axes: Axes  # the character's self vector for this reply
    modulations: tuple[str, ...]  # the ids of those that shifted it
    drift: bool  # the subject keeps changing, and `chat.adaptation.split` may help


@dataclass(frozen=True, slots=True)
class Reply:
    id: str
    labels: Labels
