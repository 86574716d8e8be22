from dataclasses import astuple

import numpy as np
import pytest

from pixie.errors import InvalidInput
from pixie.memory.thresholds import BUILT_IN, calibrate
from pixie.text.reading import unit


def test_the_built_in_thresholds_are_what_calibration_gives(encoder):
    assert astuple(calibrate(encoder.embed)) == pytest.approx(astuple(BUILT_IN), abs=0.02)


def test_unrelated_texts_do_not_match_and_paraphrases_do(encoder):
    texts = encoder.embed(["I own a small boat.", "Mein Zahn tut weh.", "The rent is too high."])
    again = encoder.embed(
        ["I have a little boat.", "Ich habe Zahnschmerzen.", "Rent costs too much."]
    )
    cosines = texts @ again.T
    assert cosines.diagonal().min() > BUILT_IN.edge
    assert cosines[~np.eye(3, dtype=bool)].max() < BUILT_IN.anchor


def test_an_encoder_with_a_high_floor_gets_the_same_thresholds_in_closeness(encoder):
    def crowded(texts):
        return unit(np.hstack([encoder.embed(texts), np.full((len(texts), 1), 2, np.float32)]))

    found = calibrate(crowded)
    assert found.unrelated > 0.8
    assert found.closeness(found.edge) == pytest.approx(BUILT_IN.closeness(BUILT_IN.edge), abs=0.03)
    assert found.gravitation(found.edge) == BUILT_IN.gravitation(BUILT_IN.edge) == 0.55


def test_an_encoder_that_knows_no_meaning_is_refused():
    chance = np.random.default_rng(0)
    with pytest.raises(InvalidInput, match="paraphrases"):
        calibrate(lambda texts: unit(chance.standard_normal((len(texts), 64), dtype=np.float32)))
