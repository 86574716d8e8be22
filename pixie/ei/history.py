"""Which emotions are still in the air, and how strongly."""

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from pixie.ei.past import PastTurn
from pixie.ei.vocabulary import Feeling
from pixie.ei.wheel import clamp, default_arousal, distance, fade_rate

MAXIMUM = 4.0
ECHO_SHARE = 0.15
MINIMUM_WEIGHT = 0.04
TURNS = 100

UNFELT = frozenset({None, "", Feeling.NEUTRAL})
# By distance from the dominant emotion: its neighbours are lifted and its opposites damped.
_CONTRAST: dict[int | None, float] = {None: 1.0, 0: 1.0, 1: 0.7, 2: 1.0, 3: 1.2, 4: 1.4}
_LOG_OF_AGE = [math.log10(1 + age) for age in range(TURNS + 1)]
_CANONICAL: dict[str, str] = {alias: feeling for feeling in Feeling for alias in feeling.aliases}


class Felt(NamedTuple):
    emotion: str
    weight: float
    arousal: float


History = tuple[Felt, ...]  # heaviest first; the first entry is the leader


def emotion_history(
    turns: Sequence[PastTurn], role: str, current: PastTurn | None = None
) -> History:
    """Weigh a role's emotions: the newest strikes, and the earlier ones echo."""
    felt = [turn for turn in turns if turn.role == role and turn.emotion not in UNFELT][-TURNS:]
    if current and current.emotion not in UNFELT:
        felt.append(current)
    entries = [_weigh(emotion, moments) for emotion, moments in _by_emotion(felt).items()]
    return ranked(
        Felt(emotion, round(weight, 2), round(arousal, 2))
        for emotion, weight, arousal in _contrasted(entries)
        if weight >= MINIMUM_WEIGHT
    )


def blend(history: History, arriving: Iterable[Felt]) -> History:
    """Add emotions to a history, in order, and rank it once at the end."""
    entries = {entry.emotion: entry for entry in history}
    for emotion, weight, arousal in arriving:
        _, had, was = entries.get(emotion, (emotion, 0.0, 0.0))
        entries[emotion] = Felt(
            emotion, round(min(1.0, had + weight), 2), round(max(was, arousal), 2)
        )
    return ranked(entries.values())


def ranked(entries: Iterable[Felt]) -> History:
    return tuple(sorted(entries, key=attrgetter("weight"), reverse=True))


def _by_emotion(turns: list[PastTurn]) -> dict[str, list[tuple[int, float]]]:
    """Return each emotion's ages and arousals, newest first."""
    moments: dict[str, list[tuple[int, float]]] = {}
    for age, turn in enumerate(reversed(turns)):
        name = turn.emotion or ""
        arousal = default_arousal(name) if turn.arousal is None else clamp(turn.arousal)
        moments.setdefault(_CANONICAL.get(name, name), []).append((age, arousal))
    return moments


def _weigh(emotion: str, moments: list[tuple[int, float]]) -> Felt:
    rate = fade_rate(emotion)
    raw = peak = 0.0
    for age, arousal in moments:
        if age:
            raw += 1 / (1 + 0.8 * (1 - arousal * 0.6) * _LOG_OF_AGE[age]) * ECHO_SHARE
        else:
            raw += MAXIMUM * arousal**3
        if arousal > peak and (left := arousal * math.exp(-rate * age)) > peak:
            peak = left
    weight = 1.0 if raw >= MAXIMUM else math.sin(raw / MAXIMUM * math.pi / 2) ** 0.5
    return Felt(emotion, weight, peak)


def _contrasted(entries: list[Felt]) -> Iterable[tuple[str, float, float]]:
    """Let the dominant emotion bend the weights of the others, as far as it is aroused."""
    if not entries:
        return
    dominant = max(entries, key=lambda entry: entry.weight * entry.arousal**2)
    for emotion, weight, arousal in entries:
        contrast = _CONTRAST[distance(emotion, dominant.emotion)]
        yield emotion, weight ** (1 + (contrast - 1) * dominant.arousal), arousal
