"""What each model's outputs stand for. Training and perception share this layout."""

from itertools import accumulate, pairwise

import numpy as np

from pixie.ei.vocabulary import (
    Dynamic,
    Feeling,
    Intent,
    Mode,
    Role,
    Signal,
    SpeechAct,
    Strategy,
    Style,
    Tone,
)
from pixie.text.reading import Vectors

FEELINGS = tuple(Feeling)
_FEELING_GAIN = 2  # beside a cue
_OF_REPLIES = (Signal.ISOLATING, Signal.CONNECTING)
# Judged sentence by sentence. A cry for help is among them so that a long message cannot bury it.
SIGNALS: dict[Role, tuple[str, ...]] = {
    Role.USER: (SpeechAct.CRY_FOR_HELP, *(s for s in Signal if s not in _OF_REPLIES)),
    Role.ASSISTANT: _OF_REPLIES,
}
MANNER: dict[str, tuple[str, ...]] = {
    "arousal": ("level",),
    "mode": tuple(Mode),
    "intent": tuple(Intent),
    "tone": tuple(Tone),
    "relationship_dynamic": tuple(Dynamic),
    "language_style": tuple(Style),
    "speech_acts": tuple(act for act in SpeechAct if act is not SpeechAct.CRY_FOR_HELP),
    "strategy": tuple(Strategy),
}
_BOUNDS = pairwise(accumulate(map(len, MANNER.values()), initial=0))
MANNER_COLUMNS = {head: slice(*bounds) for head, bounds in zip(MANNER, _BOUNDS, strict=True)}


def manner_inputs(vectors: Vectors, feelings: Vectors, role: Role) -> Vectors:
    """The manner has few examples, so it builds on the emotion, which has many."""
    is_reply = np.full((len(vectors), 1), role is Role.ASSISTANT, dtype=np.float32)
    return np.concatenate((vectors, _FEELING_GAIN * feelings, is_reply), axis=1)
