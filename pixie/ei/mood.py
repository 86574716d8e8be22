"""Which way a mood is moving."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from pixie.ei.past import PastTurn
from pixie.ei.vocabulary import Basis, Feeling, MoodVector
from pixie.ei.wheel import Group, clamp, group

TURNS = 5
RISE = 0.10

_CHANGES = {
    (Group.POSITIVE, Group.NEGATIVE): MoodVector.CRASH,
    (Group.NEUTRAL, Group.NEGATIVE): MoodVector.DOWNTURN,
    (Group.NEGATIVE, Group.NEUTRAL): MoodVector.STABILIZATION,
    (Group.NEGATIVE, Group.POSITIVE): MoodVector.RECOVERY,
    (Group.NEUTRAL, Group.POSITIVE): MoodVector.BLOSSOMING,
    (Group.POSITIVE, Group.NEUTRAL): MoodVector.COOLING,
}
_RISES = {Group.POSITIVE: MoodVector.ESCALATION, Group.NEGATIVE: MoodVector.SPIRAL}


class IntensitySource(StrEnum):
    AROUSAL = "arousal"
    NAMES = "names"
    NOT_APPLICABLE = "not_applicable"


@dataclass(frozen=True, slots=True)
class Mood:
    """`intensity` is the rise in arousal of a mood that stayed positive or negative."""

    vector: MoodVector = MoodVector.PLATEAU
    basis: Basis = Basis.TOO_FEW_TURNS
    intensity: float | None = None
    intensity_source: IntensitySource = IntensitySource.NOT_APPLICABLE


def mood_vector(turns: Sequence[PastTurn], role: str, current: PastTurn | None = None) -> Mood:
    """Compare the newest of a role's last five emotions with those before them."""
    newest_first = (turn for turn in reversed(turns) if turn.role == role and turn.emotion)
    recent = list(islice(newest_first, TURNS))[::-1]
    if current and current.emotion:
        recent = [*recent, current][-TURNS:]
    if len(recent) < 2:
        return Mood()
    cut = -1 if len(recent) < 4 else -2
    return _compare(_Part(recent[:cut]), _Part(recent[cut:]))


class _Part:
    """The older or the newer turns."""

    def __init__(self, turns: list[PastTurn]) -> None:
        self.emotions = [turn.emotion for turn in turns if turn.emotion]
        self.arousals = [clamp(turn.arousal) for turn in turns if turn.arousal is not None]
        groups = [group(emotion) for emotion in self.emotions]
        # Among three or fewer, a tie means that no group came twice.
        self.tied = len(set(groups)) == len(groups) > 1
        self.group = groups[-1] if self.tied else max(groups, key=groups.count)

    def mean_arousal(self) -> float:
        return sum(self.arousals) / len(self.arousals)

    def names(self) -> set[str]:
        return {Feeling.canonical(name) for name in self.emotions if group(name) is self.group}


def _compare(older: _Part, newer: _Part) -> Mood:
    basis = Basis.TIE if older.tied or newer.tied else Basis.MEASURED
    if older.group is not newer.group or newer.group not in _RISES:
        return Mood(_CHANGES.get((older.group, newer.group), MoodVector.PLATEAU), basis)
    if older.arousals and newer.arousals:
        intensity = round(newer.mean_arousal() - older.mean_arousal(), 3)
        vector = _RISES[newer.group] if intensity >= RISE else MoodVector.PLATEAU
        return Mood(vector, basis, intensity, IntensitySource.AROUSAL)
    vector = _RISES[newer.group] if newer.names() - older.names() else MoodVector.PLATEAU
    return Mood(vector, basis, None, IntensitySource.NAMES)
