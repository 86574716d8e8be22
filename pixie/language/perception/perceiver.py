"""From the heads' scores to the labels of one utterance."""

from collections.abc import Sequence
from functools import cache
from math import log
from pathlib import Path

import numpy as np

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Dynamic, Feeling, Role, Signal, SpeechAct
from pixie.ei.wheel import Group, group, sector
from pixie.errors import InvalidInput
from pixie.language.perception.features import Features
from pixie.language.perception.heads import (
    FEELINGS,
    MANNER,
    MANNER_COLUMNS,
    SIGNALS,
    manner_inputs,
)
from pixie.language.perception.likeness import Likeness
from pixie.language.perception.network import Network, softmax
from pixie.language.perception.packing import Arrays
from pixie.text.reading import Reading, Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")
# Neutral is one class against eight sectors that split the vote, so it has to win clearly.
NEUTRAL_WEIGHT = 0.45
EMOTION_SURE = 0.4
STRATEGY_SURE = 0.33
FURTHER_ACT = 0.2
MOST_ACTS = 3
# Regression pulls towards the middle, and the rules need the ends of the range.
AROUSAL_MIDDLE, AROUSAL_STRETCH = 0.48, 1.45
# Every further sentence is one more chance of a false alarm, so the bar rises, up to a point.
CAUTION, CAUTIOUS_UP_TO = 0.06, 5
_CORRECTIONS = [name for name in SIGNALS[Role.USER] if isinstance(name, Signal)]
# Signals of one family pool their scores: a plain correction of unclear kind is still one.
_FAMILIES: dict[Role, list[tuple[Sequence[str], float]]] = {
    Role.USER: [([SpeechAct.CRY_FOR_HELP], 0.36), (_CORRECTIONS, 0.43)],
    Role.ASSISTANT: [([Signal.ISOLATING], 0.26), ([Signal.CONNECTING], 0.3)],
}
LEAST_OWN_SCORE = 0.2  # a faint likeness to every kind at once is no signal
_SECTORS = np.array([sector(name) or 0 for name in FEELINGS])


class Perceiver:
    """Labels utterances. It keeps no state, so threads may share it."""

    def __init__(self, weights: Arrays) -> None:
        self._feeling = Network.unpack("feeling", weights)
        self._manner = Likeness.unpack("manner", weights)
        self._signals = {role: Likeness.unpack(role, weights) for role in Role}

    def perceive(self, reading: Reading, role: Role) -> Labels:
        """Label a text that the built-in encoder has read."""
        sentences = [Features.of(sentence) for sentence in reading.sentences]
        whole, vector = [Features.union(sentences)], reading.vector[None]
        feelings = softmax(self._feeling.scores(vector, whole))
        scores = self._manner.scores(manner_inputs(vector, feelings, role), whole)[0]
        manner = {head: scores[columns] for head, columns in MANNER_COLUMNS.items()}
        best = {head: MANNER[head][manner[head].argmax()] for head in MANNER}
        found = _signals(self._signals[role].scores(reading.vectors, sentences), role)
        emotion, sure = _emotion(feelings[0])
        acts = _acts(manner["speech_acts"])
        if SpeechAct.CRY_FOR_HELP in found:
            acts.insert(0, SpeechAct.CRY_FOR_HELP)
            best["relationship_dynamic"] = Dynamic.HELP_SEEKING
            # A quiet cry often has no emotional word in it, and must not be met with cheer.
            emotion = emotion if group(emotion) is Group.NEGATIVE else Feeling.SADNESS
        has_strategy = role is Role.ASSISTANT and manner["strategy"].max() >= STRATEGY_SURE
        return Labels(
            emotion=emotion,
            arousal=_arousal(float(manner["arousal"][0])),
            mode=best["mode"],
            language_style=best["language_style"],
            relationship_dynamic=best["relationship_dynamic"],
            tone=best["tone"],
            intent=best["intent"],
            speech_acts=tuple(acts[:MOST_ACTS]),
            signals=tuple(name for name in found if isinstance(name, Signal)),
            strategy=best["strategy"] if has_strategy else None,
            emotion_sure=sure,
        )

    def signal_sentence(self, reading: Reading, signal: str) -> str:
        """Return the sentence that carries a signal most clearly, verbatim."""
        role = next((role for role in Role if signal in SIGNALS[role]), None)
        if role is None:
            raise InvalidInput(f"There is no signal called {signal!r}.")
        sentences = [Features.of(sentence) for sentence in reading.sentences]
        scores = self._signals[role].scores(reading.vectors, sentences)
        return reading.sentences[int(scores[:, SIGNALS[role].index(signal)].argmax())]


@cache
def load_perceiver() -> Perceiver:
    """Return this process's perceiver, with the weights that ship in the package."""
    with np.load(WEIGHTS) as weights:
        return Perceiver(weights)


def _emotion(shares: Vectors) -> tuple[Feeling, bool]:
    """Choose the sector first, so that two shades of one feeling do not lose to a third."""
    sectors = np.bincount(_SECTORS, shares)
    sectors[0] *= NEUTRAL_WEIGHT
    best = sectors.argmax()
    emotion = FEELINGS[int((shares * (best == _SECTORS)).argmax())]
    return emotion, bool(sectors[best] >= EMOTION_SURE * sectors.sum())


def _arousal(score: float) -> float:
    stretched = AROUSAL_MIDDLE + AROUSAL_STRETCH * (score - AROUSAL_MIDDLE)
    return round(min(max(stretched, 0.1), 1.0), 2)


def _signals(scores: Vectors, role: Role) -> list[str]:
    """Return each family's likeliest signal in each sentence that has one, without repeats."""
    caution = CAUTION * log(min(len(scores), CAUTIOUS_UP_TO))
    sentences = [dict(zip(SIGNALS[role], row, strict=True)) for row in scores.tolist()]
    found = (
        max(family, key=sentence.__getitem__)
        for sentence in sentences
        for family, bar in _FAMILIES[role]
        if sum(sentence[name] for name in family) >= bar + caution
        and max(sentence[name] for name in family) >= LEAST_OWN_SCORE
    )
    return list(dict.fromkeys(found))


def _acts(scores: Vectors) -> list[str]:
    first, *others = (-scores).argsort()[:MOST_ACTS]
    likely = [i for i in others if scores[i] >= FURTHER_ACT]
    return [MANNER["speech_acts"][i] for i in (first, *likely)]
