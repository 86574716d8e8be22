from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.adaptation.axes import Axes, Knobs, Shift
from pixie.adaptation.gist import Gist
from pixie.adaptation.learning import Observation, Step, fade, learn
from pixie.adaptation.modulations import Experience, Modulation, situation
from pixie.adaptation.requests import REQUESTS
from pixie.errors import InvalidInput
from pixie.text.languages import Language

PLACES = np.eye(200, dtype=np.float32)
WORK, BOOKS = PLACES[:2]
SHORTER, DEEPER = REQUESTS["shorter"], REQUESTS["deeper"]
BRIEF_AT_WORK = Modulation(1, WORK, SHORTER, 0.5)


def effects(axes, language=Language.ENGLISH):
    knobs = Knobs(axes)
    return (
        *(knobs.association_depth(1), knobs.memories(8), knobs.topic_salience(0.5)),
        *(knobs.topic_lifetime(14), knobs.statements(4) / 4),
        *(knobs.length_line(language), *knobs.manner_lines(language)),
    )


def seen(count, where=WORK, shift=SHORTER, conversations=2):
    return [Observation(n, n, str(n % conversations), where, shift) for n in range(10, 10 + count)]


def test_the_middle_changes_nothing():
    assert effects(Axes()) == (1, 8, 0.5, 14, 1, None)


@pytest.mark.parametrize("language", Language)
def test_each_axis_changes_something_of_its_own_in_each_direction(language):
    settings = [Axes(**{axis: value}) for axis in Shift._fields for value in (0.2, 0.8)]
    assert len({effects(axes, language) for axes in [Axes(), *settings]}) == 13


@pytest.mark.parametrize("value", [-0.1, 1.1, float("nan"), "high"])
def test_an_axis_outside_its_range_is_refused(value):
    with pytest.raises(InvalidInput):
        Axes(depth=value)


@pytest.mark.parametrize("depth", [0.0, 2.0, float("nan")])
def test_a_shift_that_is_none_or_too_large_is_refused(depth):
    with pytest.raises(InvalidInput):
        seen(1, shift=Shift(depth=depth))


def test_a_modulation_adds_its_weighted_shift_in_its_situation_only():
    core = Axes(exploration=0.7, depth=0.4, persistence=0.3)
    experience = Experience([Modulation(1, WORK, Shift(-0.1, 0.2, persistence=0.15), 0.73)])
    assert astuple(experience.apply(core, WORK).axes) == pytest.approx(
        (0.627, 0.546, 0.5, 0.4095, 0.5, 0.5)
    )
    assert experience.apply(core, BOOKS) == experience.apply(core, None) == (core, ())


@given(st.lists(st.builds(Shift, *[st.floats(-1, 1)] * 6), min_size=1, max_size=5))
def test_axes_stay_in_range_whatever_fires(shifts):
    experience = Experience(Modulation(n, WORK, shift, 1.0) for n, shift in enumerate(shifts))
    assert all(0 <= axis <= 1 for axis in astuple(experience.apply(Axes(), WORK).axes))


def test_a_request_outranks_what_was_learnt():
    experience = Experience([replace(BRIEF_AT_WORK, weight=1.0)])
    assert experience.apply(Axes(), WORK, ["deeper"]).axes.depth == 1


def test_the_situation_of_a_request_is_the_subject_before_it():
    request = Gist.of("Shorter, please, that was too much", BOOKS, ["shorter"])
    assert situation([Gist(WORK, 1.0), request]) @ WORK == pytest.approx(1)
    assert situation([request]) is None


@pytest.mark.parametrize(
    "observations",
    [
        seen(4),
        seen(5, conversations=1),
        seen(3) + seen(3, BOOKS),
        seen(3) + seen(3, shift=DEEPER),
    ],
)
def test_too_little_of_one_kind_keeps_waiting(observations):
    assert learn([], [], observations) == ([], observations, [])


def test_the_fifth_observation_crystallises_and_the_sixth_confirms():
    *first, fifth, sixth = seen(6)
    [modulation], waiting, _ = learn([], first, [fifth])
    assert (modulation.weight, modulation.examples, waiting) == (0.5, (10, 11, 12, 13, 14), [])
    assert learn([modulation], [], [sixth]).modulations[0].weight == 0.6


def test_a_contradiction_lowers_the_weight_once():
    modulations, waiting, steps = learn([BRIEF_AT_WORK], [], seen(1, shift=DEEPER))
    assert steps == [(Step.CONTRADICTED, 1)]
    assert learn(modulations, waiting, []).modulations[0].weight == 0.3


def test_fusing_needs_the_same_trigger_and_the_same_shift():
    twin = Modulation(2, WORK, Shift(depth=-0.3), 0.25)
    others = [Modulation(3, WORK, DEEPER, 0.5), Modulation(4, BOOKS, SHORTER, 0.5)]
    fused, *rest = learn([BRIEF_AT_WORK, twin, *others], [], []).modulations
    assert (fused.shift.depth, rest) == (pytest.approx(-0.5), others)


def test_the_weakest_gives_way_past_a_hundred_and_fifty():
    crowd = [Modulation(n, PLACES[n], SHORTER, 0.1 if n == 7 else 0.5) for n in range(151)]
    assert learn(crowd, [], []).steps == [(Step.DROPPED, 7)]


def test_only_unused_modulations_fade_and_never_to_nothing():
    modulations = [replace(BRIEF_AT_WORK, id=n, weight=w) for n, w in enumerate((0.5, 0.5, 0.05))]
    assert [each.weight for each in fade(modulations, used={0})] == [0.5, 0.49, 0.05]


def test_short_about_work_and_deep_about_books_are_learnt_and_given_unasked(encoder):
    def about(*texts):
        return situation([Gist.of(each.text, each.vector) for each in encoder.read(texts)])

    work = [
        "My boss wants the quarterly report by Friday.",
        "How should I run the team meeting tomorrow?",
        "A client is complaining about our project deadline.",
        "Meine Kollegin im Büro gibt mir zu viele Aufgaben.",
        "I have to prepare a presentation for the management.",
    ]
    books = [
        "I just finished reading Middlemarch last night.",
        "Why is the narrator of this novel so unreliable?",
        "Which book by Tolstoy should I read next?",
        "Der Roman von Thomas Mann hat mich sehr bewegt.",
        "I love how this author writes her characters.",
    ]
    asked = [(text, SHORTER) for text in work] + [(text, DEEPER) for text in books]
    observations = [
        Observation(n, n, str(n), about(t), shift) for n, (t, shift) in enumerate(asked)
    ]
    experience = Experience(learn([], [], observations).modulations)

    def length(*texts):
        return Knobs(experience.apply(Axes(), about(*texts)).axes).length_line(Language.ENGLISH)

    assert "brief" in length(books[0], "My manager moved our deadline at the office again.")
    assert "depth" in length(work[0], "What makes Kafka's stories worth reading?")
    assert length("It has been raining here for three days.") is None
