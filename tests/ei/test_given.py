import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.ei.given import canonical_labels, overlay
from pixie.ei.labels import Labels
from pixie.errors import InvalidInput

PERCEIVED = Labels("joy", 0.9, "work", speech_acts=("humor",), emotion_sure=False)


def test_names_become_canonical_and_the_rest_is_dropped():
    labels = {"emotion": "angst", "mode": "duel", "tone": None, "intent": "", "colour": object()}
    assert canonical_labels(labels) == {"emotion": "stress", "mode": "duel"}


@pytest.mark.parametrize(("arousal", "kept"), [(-1, 0), (0, 0), (0.3, 0.3), (10**400, 1)])
def test_arousal_is_clamped(arousal, kept):
    assert canonical_labels({"arousal": arousal}) == {"arousal": kept}


@pytest.mark.parametrize(
    "labels",
    [
        ["joy"],
        *({"arousal": value} for value in (float("nan"), "0.5", True)),
        *({"emotion": value} for value in (3, ["joy"], "x" * 101, "a\x00", "a\nb", "\ud800")),
        *({"speech_acts": value} for value in ("humor", [1], [""], ["humor"] * 33)),
    ],
)
def test_malformed_labels_are_refused(labels):
    with pytest.raises(InvalidInput):
        canonical_labels(labels)


def test_a_given_emotion_is_sure_and_brings_its_own_arousal():
    labels = overlay(PERCEIVED, canonical_labels({"emotion": "traurigkeit"}))
    assert labels == Labels("sadness", 0.4, "work", speech_acts=("humor",))


def test_given_labels_survive_json():
    given = canonical_labels({"emotion": "joy", "arousal": 0, "speech_acts": ("hilferuf",)})
    labels = overlay(PERCEIVED, json.loads(json.dumps(given)))
    assert labels == Labels("joy", 0.0, "work", speech_acts=("cry_for_help",))


@given(st.dictionaries(st.sampled_from(["emotion", "tone"]), st.text("wut", max_size=3)))
def test_checking_twice_changes_nothing(labels):
    assert canonical_labels(canonical_labels(labels)) == canonical_labels(labels)
