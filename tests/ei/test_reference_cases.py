"""Runs a file of cases: `pytest -k reference_cases --emotion-cases=FILE`."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from pixie.ei.empathy import empathise
from pixie.ei.history import Felt, emotion_history
from pixie.ei.mood import mood_vector
from pixie.ei.past import PastTurn
from pixie.ei.plausibility import ei_arousal, plausible_mode
from pixie.ei.register import Register
from pixie.ei.turn import Emotion, EventSource, InternalPersonality, before_reply
from pixie.ei.vocabulary import Feeling
from pixie.ei.wheel import clamp


def pytest_generate_tests(metafunc):
    path = metafunc.config.getoption("--emotion-cases") or Path(__file__).with_name("cases.jsonl")
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    cases = {number: json.loads(line) for number, line in enumerate(lines, 1) if line.strip()}
    assert cases, f"{path} holds no cases"
    ids = [f"{number}-{case['function']}" for number, case in cases.items()]
    metafunc.parametrize("case", cases.values(), ids=ids)


def past(turns):
    return [PastTurn(turn["role"], turn.get("emotion"), turn.get("arousal")) for turn in turns]


def window(turns, role, inject_current, current_emotion=None, current_arousal=None):
    current = PastTurn(role, current_emotion, current_arousal) if inject_current else None
    return past(turns), role, current


def plain(history):
    return [entry._asdict() for entry in history]


def empathy(history, user_emotion, user_arousal):
    base = tuple(
        Felt(Feeling.canonical(entry["emotion"]), entry["weight"], clamp(entry["arousal"]))
        for entry in history
    )
    result = empathise(base, user_emotion, user_arousal)
    return {"history": plain(result.history), "conflict": result.conflict}


def character_emotion(turns, user_emotion, user_arousal, previous, event_source="user"):
    internal = before_reply(
        InternalPersonality(emotion=Emotion(**previous)),
        Emotion(user_emotion, user_arousal),
        past(turns),
        EventSource(event_source),
    )
    return {
        "history": plain(internal.history),
        "conflict": internal.conflict,
        "emotion": internal.emotion.emotion,
        "arousal": internal.emotion.arousal,
        "vector": internal.emotion.emotions_vector,
        "basis": internal.emotion.vector_basis,
    }


def register_pull(depth, closeness, character_factor=1.0, **labels):
    return asdict(Register(depth, closeness).towards(Register.of(**labels), character_factor))


FUNCTIONS = {
    "emotion_history": lambda **given: plain(emotion_history(*window(**given))),
    "mood_vector": lambda **given: asdict(mood_vector(*window(**given))),
    "ei_arousal": ei_arousal,
    "mode_plausibility": plausible_mode,
    "empathy": empathy,
    "character_emotion": character_emotion,
    "register_pull": register_pull,
}


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item) for item in value]
    return pytest.approx(value, rel=0, abs=1e-9) if isinstance(value, float) else value


def test_reference_cases_give_their_expected_results(case):
    assert FUNCTIONS[case["function"]](**case["input"]) == approximately(case["expected"])
