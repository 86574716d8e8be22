"""From the heads' scores to the labels of one utterance."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Dynamic, Feeling, Role, Signal, SpeechAct
from pixie.ei.wheel import sector
from pixie.errors import InvalidInput
from pixie.language.perception.features import Features
from pixie.language.perception.heads import (
    FEELINGS,
    MANNER,
    MANNER_COLUMNS,
    SIGNALS,
    manner_inputs,
)
from pixie.language.perception.network import Network, softmax
from pixie.text.reading import Reading, Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")
NEUTRAL_WEIGHT = 0.3
EMOTION_SURE = 0.4
STRATEGY_SURE = 0.4
SIGNAL_SURE = 0.6
FURTHER_ACT = 0.35  # of the likeliest act's probability
MOST_ACTS = 3
_SECTOR = np.array([sector(name) or 0 for name in FEELINGS])


class Perceiver:
    """Labels utterances. It keeps no state, so threads may share it."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._feeling = Network.unpack("feeling", weights)
        self._manner = Network.unpack("manner", weights)
        self._signals = {role: Network.unpack(role, weights) for role in Role}

    def perceive(self, reading: Reading, role: Role) -> Labels:
        """Label a text that the built-in encoder has read."""
        sentences = [Features.of(sentence) for sentence in reading.sentences]
        whole, vector = [Features.union(sentences)], reading.vector[None]
        feelings = softmax(self._feeling.scores(vector, whole))
        scores = self._manner.scores(manner_inputs(vector, feelings, role), whole)[0]
        manner = {head: softmax(scores[columns]) for head, columns in MANNER_COLUMNS.items()}
        found = _signals(softmax(self._signals[role].scores(reading.vectors, sentences)), role)
        emotion, certainty = _emotion(feelings[0])
        cries = SpeechAct.CRY_FOR_HELP in found
        acts = [SpeechAct.CRY_FOR_HELP] * cries + _acts(manner["speech_acts"])
        best = {head: MANNER[head][shares.argmax()] for head, shares in manner.items()}
        has_strategy = role is Role.ASSISTANT and manner["strategy"].max() >= STRATEGY_SURE
        return Labels(
            emotion=emotion,
            arousal=round(float(manner["arousal"][1]), 2),
            mode=best["mode"],
            language_style=best["language_style"],
            relationship_dynamic=Dynamic.HELP_SEEKING if cries else best["relationship_dynamic"],
            tone=best["tone"],
            intent=best["intent"],
            speech_acts=tuple(acts[:MOST_ACTS]),
            signals=tuple(name for name in found if isinstance(name, Signal)),
            strategy=best["strategy"] if has_strategy else None,
            emotion_sure=certainty >= EMOTION_SURE,
        )

    def signal_sentence(self, reading: Reading, signal: str) -> str:
        """Return the sentence that carries a signal most clearly, verbatim."""
        role = next((role for role in Role if signal in SIGNALS[role][1:]), None)
        if role is None:
            raise InvalidInput(f"There is no signal called {signal!r}.")
        sentences = [Features.of(sentence) for sentence in reading.sentences]
        shares = softmax(self._signals[role].scores(reading.vectors, sentences))
        return reading.sentences[shares[:, SIGNALS[role].index(signal)].argmax()]


@cache
def load_perceiver() -> Perceiver:
    """Return this process's perceiver, with the weights that ship in the package."""
    with np.load(WEIGHTS) as weights:
        return Perceiver(weights)


def _emotion(shares: Vectors) -> tuple[Feeling, float]:
    sectors = np.bincount(_SECTOR, shares)
    sectors[0] *= NEUTRAL_WEIGHT
    best = sectors.argmax()
    return FEELINGS[(shares * (best == _SECTOR)).argmax()], float(sectors[best] / sectors.sum())


def _signals(shares: Vectors, role: Role) -> Sequence[str]:
    """Return the likeliest signal of each sentence that surely has one, without repeats."""
    carriers = shares[shares[:, 0] <= 1 - SIGNAL_SURE, 1:]
    return list(dict.fromkeys(SIGNALS[role][1 + column] for column in carriers.argmax(axis=1)))


def _acts(shares: Vectors) -> list[str]:
    order = (-shares).argsort()[:MOST_ACTS]
    return [MANNER["speech_acts"][i] for i in order if shares[i] >= FURTHER_ACT * shares[order[0]]]
