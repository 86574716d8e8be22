"""Labels that the host supplies, which win over what Pixie perceives."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import (
    Dynamic,
    Feeling,
    Intent,
    Mode,
    Signal,
    SpeechAct,
    Strategy,
    Style,
    Term,
    Tone,
)
from pixie.ei.wheel import clamp, default_arousal
from pixie.errors import InvalidInput

LONGEST_NAME = 100
LONGEST_LIST = 32

GivenLabels = dict[str, Any]  # some of the fields of `Labels`; survives a trip through JSON

_NAMES: dict[str, type[Term]] = {
    "emotion": Feeling,
    "mode": Mode,
    "language_style": Style,
    "relationship_dynamic": Dynamic,
    "tone": Tone,
    "intent": Intent,
    "strategy": Strategy,
}
_LISTS: dict[str, type[Term]] = {"speech_acts": SpeechAct, "signals": Signal}


def canonical_labels(labels: object) -> GivenLabels:
    """Check a host's labels and spell them canonically.

    Unknown keys are ignored, an unknown name is kept, and None or "" means not given.
    """
    if labels is None:
        return {}
    if not isinstance(labels, Mapping):
        raise InvalidInput('Labels must be a mapping, such as {"emotion": "joy"}.')
    return {
        field: _canonical(field, value)
        for field in (*_NAMES, *_LISTS, "arousal")
        if (value := labels.get(field)) is not None and not (isinstance(value, str) and not value)
    }


def overlay(perceived: Labels, given: GivenLabels) -> Labels:
    """Lay the result of `canonical_labels` over the perceived labels."""
    changes: GivenLabels = given | {
        field: tuple(given[field]) for field in _LISTS if field in given
    }
    if "emotion" in given:
        # The perceived arousal belongs to the perceived emotion, which may be another.
        changes = {"arousal": default_arousal(given["emotion"]), "emotion_sure": True} | changes
    return replace(perceived, **changes)


def _canonical(field: str, value: object) -> object:
    if field in _NAMES:
        return _name(field, value, _NAMES[field])
    if field in _LISTS:
        return _names(field, value, _LISTS[field])
    # NaN is the one number that differs from itself; `isnan` would overflow on a huge integer.
    if isinstance(value, bool) or not isinstance(value, Real) or value != value:
        raise InvalidInput("The label 'arousal' must be a number from 0 to 1.")
    return float(clamp(value))  # type: ignore[arg-type]


def _name(field: str, value: object, vocabulary: type[Term]) -> str:
    if not (isinstance(value, str) and 0 < len(value) <= LONGEST_NAME and value.isprintable()):
        raise InvalidInput(
            f"The label '{field}' takes names of 1 to {LONGEST_NAME} printable characters."
        )
    return str(vocabulary.canonical(value))


def _names(field: str, values: object, vocabulary: type[Term]) -> list[str]:
    if not isinstance(values, list | tuple) or len(values) > LONGEST_LIST:
        raise InvalidInput(f"The label '{field}' must be a list of at most {LONGEST_LIST} names.")
    return list(dict.fromkeys(_name(field, value, vocabulary) for value in values))
