from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from pixie.ei.history import Felt
from pixie.ei.labels import Labels
from pixie.ei.turn import InternalPersonality
from pixie.ei.vocabulary import Cluster, Feeling, MoodVector, Strategy
from pixie.errors import InvalidInput
from pixie.regulation.clusters import REPERTOIRE, Situation
from pixie.regulation.gravitation import Trait
from pixie.regulation.planning import Plan, plan, shifted
from pixie.text.languages import Language
from tests.regulation.talk import NOW, SAD, Talk, habit, too_much_impulse

PILLOW_FIGHT = Situation("joy", 0.7)
RAIN = Situation("sadness", 0.3, depth=0.7)
IMPULSE = too_much_impulse().formed("strategy")
SITUATIONS = st.builds(
    Situation,
    st.sampled_from(Feeling),
    st.floats(0, 1),
    st.sampled_from(MoodVector),
    st.floats(0, 1),
    st.floats(0, 1),
)


def planned(*resolutions, turn="t", situation=PILLOW_FIGHT, language=Language.ENGLISH, **options):
    return plan(turn, situation, resolutions, language=language, now=NOW, **options)


@pytest.mark.parametrize(
    ("arousal", "vector", "expected"),
    [
        (0.49, "plateau", "fog fog waiting_room foyer sulking rain beer embers"),
        (0.49, "recovery", "paradox paradox waiting_room foyer paradox paradox beer embers"),
        (
            0.5,
            "spiral",
            "battlefield battlefield paradox battlefield "
            "thunderstorm thunderstorm pillow_fight confession",
        ),
        (
            0.5,
            "blossoming",
            "paradox battlefield workshop workshop paradox thunderstorm pillow_fight fireworks",
        ),
    ],
)
def test_six_facts_choose_the_cluster(arousal, vector, expected):
    clusters = [
        Situation(emotion, arousal, vector, depth, closeness).cluster
        for closeness in (0.49, 0.5)
        for emotion in ("anger", "neutral")
        for depth in (0.49, 0.5)
    ]
    assert clusters == expected.split()


def test_a_character_that_has_felt_nothing_yet_is_not_energetic():
    assert Situation.of(InternalPersonality()).cluster is Cluster.BEER


def test_a_resolution_against_impulse_lowers_it_and_lifts_the_rest():
    expected = dict.fromkeys(Strategy, 0.2408) | {"impulse": 0.796, "affirmation": 0.7224}
    assert planned(IMPULSE).weights == pytest.approx(expected)


@given(SITUATIONS, st.lists(st.sampled_from(Strategy), max_size=8), st.text(), st.floats(0, 1))
def test_the_caps_hold_and_an_unsuitable_strategy_is_never_drawn(situation, against, turn, explore):
    many = [
        replace(IMPULSE, id=str(i), value=name, strength=0.95) for i, name in enumerate(against)
    ]
    result = planned(*many, turn=turn, situation=situation, exploration=explore)
    base = REPERTOIRE[result.cluster]
    assert all(abs(result.weights[each] - base[each]) <= 0.3001 * base[each] for each in Strategy)
    assert base[result.strategy] > 0
    assert len(result.shaped_by) <= 5


def test_the_draw_depends_on_the_turn_id_alone():
    drawn = " ".join(planned(turn=f"turn-{number}").strategy for number in range(4))
    assert drawn == "impulse presence impulse affirmation"


def test_draws_follow_the_weights_and_exploration_favours_rare_ones():
    def share(exploration):
        drawn = Counter(planned(turn=str(n), exploration=exploration).strategy for n in range(2000))
        return drawn["impulse"] / 2000

    assert share(0.5) == pytest.approx(1 / 2.6, abs=0.03)
    assert share(1) < 0.3
    assert share(0) > 0.55


def test_the_host_may_name_any_known_strategy():
    assert planned(situation=RAIN, strategy="Impuls").strategy is Strategy.IMPULSE
    with pytest.raises(InvalidInput):
        planned(strategy="sulk")


def test_a_request_is_answered_whatever_the_strategy():
    assert "question" in planned(user=Labels(intent="knowledge"), strategy="presence").lines[0]


def test_nothing_holds_back_comfort_from_a_user_who_hurts():
    presence = Talk().add(50, strategy="presence").formed("strategy")
    assert planned(presence, situation=RAIN).shaped_by
    assert planned(presence, situation=RAIN, user=SAD).weights == REPERTOIRE[Cluster.RAIN]


def test_a_cheerful_character_plans_no_banter_for_a_user_in_pain():
    assert planned(user=SAD).cluster is Cluster.RAIN
    assert planned(user=Labels(emotion="stress")).weights["impulse"] == 0


def test_most_turns_but_not_all_are_asked_to_end_without_a_question():
    asking = habit("{}?", "closing_question")
    plans = [planned(asking, turn=str(number)) for number in range(200)]
    assert 25 < sum(each.question_allowed for each in plans) < 75
    assert all(("full stop" in each.lines[-1]) != each.question_allowed for each in plans)


def test_the_instructions_are_in_the_language_of_the_conversation():
    opening = habit("Das ist ja {}", "opening")
    result = planned(opening, language=Language.GERMAN)
    assert opening.text == "Ich will jede Antwort anders beginnen."
    assert result.lines[1].startswith("Beginne")
    assert "„Das ist ja“" in result.lines[2]


def test_an_overused_emotion_gives_way_for_one_turn():
    shift = planned(Talk().add(50, emotion="joy").formed("emotion")).emotion_shift
    assert shift == pytest.approx({"joy": -0.1425, "enthusiasm": -0.1425})
    character = InternalPersonality(history=(Felt("joy", 0.5, 0.6), Felt("hope", 0.4, 0.3)))
    assert shifted(character, shift).emotion.emotion == "hope"


def test_gravitation_lifts_what_the_core_would_do_and_feel():
    pull = Talk().add(50).formed("core", core={Trait.PLAYFUL})
    result = planned(pull)
    assert result.weights["impulse"] > 1
    assert shifted(InternalPersonality(), result.emotion_shift).emotion.emotion == "joy"


def test_health_acts_even_beside_five_stronger_resolutions():
    health = Talk().add(2, signals=("isolating",)).formed("isolation")
    stronger = [replace(IMPULSE, id=str(number), strength=0.9) for number in range(5)]
    assert health.id in planned(*stronger, health).shaped_by


def test_a_plan_survives_json():
    adapter = TypeAdapter(Plan)
    assert adapter.validate_json(adapter.dump_json(planned(IMPULSE))) == planned(IMPULSE)
