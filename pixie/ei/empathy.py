"""How the user's emotion enters the character's."""

from typing import NamedTuple

from pixie.ei.history import UNFELT, Felt, History, blend
from pixie.ei.vocabulary import Feeling
from pixie.ei.wheel import OPPOSITE, clamp, distance

FAINTEST = 0.05
CONFLICT_AROUSAL = 0.4

# By distance on the wheel: the further apart the two are, the more the character gives way.
_SHARE: dict[int | None, float] = {None: 0.30, 0: 0.10, 1: 0.15, 2: 0.35, 3: 0.70, 4: 0.85}


class Empathy(NamedTuple):
    history: History
    conflict: bool  # the two feel opposite things, both strongly


def empathise(base: History, user_emotion: str, user_arousal: float) -> Empathy:
    arousal = clamp(user_arousal)
    apart = distance(base[0].emotion, user_emotion) if base else None
    conflict = apart == OPPOSITE and min(arousal, base[0].arousal) >= CONFLICT_AROUSAL
    taken = _SHARE[apart] * arousal
    if user_emotion in UNFELT or taken <= FAINTEST:
        return Empathy(base, conflict)
    return Empathy(blend(base, [Felt(Feeling.canonical(user_emotion), taken, taken)]), conflict)
